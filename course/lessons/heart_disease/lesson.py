"""What the engine needs to know of this lesson."""

from course.lesson import Lesson, labs_in
from course.lessons.heart_disease.checks import DRILLS, EXERCISES
from course.lessons.heart_disease.reflection import REFLECTION

LESSON = Lesson(
    exercises=EXERCISES,
    drills=DRILLS,
    labs=labs_in(f"{__package__}.labs"),
    reflection=REFLECTION,
    assignment="05-heart-disease",
    budget_seconds=45,
    preload=[
        "keras",
        "pandas",
        "scipy.special",
        "scipy.stats",
        "sklearn.base",
        "sklearn.compose",
        "sklearn.impute",
        "sklearn.metrics",
        "sklearn.model_selection",
        "sklearn.pipeline",
        "sklearn.preprocessing",
    ],
)
