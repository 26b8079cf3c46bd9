"""How an answer is judged and reported. Nothing here knows any particular exercise."""

from course.checking.attempt import Attempt
from course.checking.exercise import Exercise, Part
from course.checking.problem import Drill, Problem, by_hand, choice
from course.checking.values import brief, close, to_array, to_number
from course.checking.verdicts import KnownError, Mistake, NotAttempted, Wrong

__all__ = [
    "Attempt",
    "Drill",
    "Exercise",
    "KnownError",
    "Mistake",
    "NotAttempted",
    "Part",
    "Problem",
    "Wrong",
    "brief",
    "by_hand",
    "choice",
    "close",
    "to_array",
    "to_number",
]
