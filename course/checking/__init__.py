"""How an answer is judged and reported. Nothing here knows any particular exercise."""

from course.checking.attempt import Attempt
from course.checking.exercise import Exercise, Part
from course.checking.problem import Drill, Problem
from course.checking.questions import Version, by_hand, choice, own_numbers
from course.checking.values import brief, close, to_array, to_number
from course.checking.verdicts import KnownError, Mistake, NotAttempted, Wrong
from course.checking.withheld import Withheld

__all__ = [
    "Attempt",
    "Drill",
    "Exercise",
    "KnownError",
    "Mistake",
    "NotAttempted",
    "Part",
    "Problem",
    "Version",
    "Withheld",
    "Wrong",
    "brief",
    "by_hand",
    "choice",
    "close",
    "own_numbers",
    "to_array",
    "to_number",
]
