"""What the engine needs to know of this lesson."""

from course.lesson import Lesson, labs_in
from course.lessons.neuron.checks import DRILLS, EXERCISES
from course.lessons.neuron.reflection import REFLECTION

LESSON = Lesson(
    exercises=EXERCISES,
    drills=DRILLS,
    labs=labs_in(f"{__package__}.labs"),
    reflection=REFLECTION,
    assignment="01-neuron",
    budget_seconds=10,
    preload=["course.lessons.neuron.checks.real_digits"],
    image_sets=["digits"],
)
