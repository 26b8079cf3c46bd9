"""What the engine needs to know of this lesson."""

from course.lesson import Lesson, labs_in
from course.lessons.keras_basics.checks import DRILLS, EXERCISES
from course.lessons.keras_basics.reflection import REFLECTION

LESSON = Lesson(
    exercises=EXERCISES,
    drills=DRILLS,
    labs=labs_in(f"{__package__}.labs"),
    reflection=REFLECTION,
    assignment="03-keras",
    budget_seconds=60,
    preload=[
        "keras",
        "tensorflow",
        "pandas",
        "course.lessons.keras_basics.checks.recorder_props",
        "course.lessons.keras_basics.seeded_network",
    ],
    image_sets=["digits"],
)
