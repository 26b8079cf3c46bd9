"""What the engine needs to know of this lesson."""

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
        "tensorflow",
    ],
    image_sets=["digits", "fashion"],
)
