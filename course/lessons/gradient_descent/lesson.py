"""What the engine needs to know of this lesson."""

from course.lesson import Lesson, labs_in
from course.lessons.gradient_descent.checks import DRILLS, EXERCISES
from course.lessons.gradient_descent.reflection import REFLECTION

LESSON = Lesson(
    exercises=EXERCISES,
    drills=DRILLS,
    labs=labs_in(f"{__package__}.labs"),
    reflection=REFLECTION,
    assignment="02-gradient-descent",
    budget_seconds=20,
    preload=["course.lessons.gradient_descent.checks.digit_table"],
    image_sets=["digits"],
)
