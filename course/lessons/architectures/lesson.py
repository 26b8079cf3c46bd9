"""What the engine needs to know of this lesson."""

from functools import partial

from course.data.bundled import digits, fashion, unpack
from course.lesson import Lesson, labs_in
from course.lessons.architectures.checks import DRILLS, EXERCISES
from course.lessons.architectures.reflection import REFLECTION

LESSON = Lesson(
    exercises=EXERCISES,
    drills=DRILLS,
    labs=labs_in(f"{__package__}.labs"),
    reflection=REFLECTION,
    assignment="04-architectures",
    budget_seconds=150,
    preload=[
        "keras",
        "pandas",
        "scipy.linalg",
        "scipy.ndimage",
        "scipy.special",
        "sklearn.decomposition",
    ],
    warm_up=partial(unpack, digits, fashion),
)
