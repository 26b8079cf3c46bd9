"""The digits that reading is checked on, and their reader. They load when this is imported."""

from course.data import digits
from course.data.digit_reader import digit_reader

IMAGES, READER = digits("test")[0], digit_reader()
