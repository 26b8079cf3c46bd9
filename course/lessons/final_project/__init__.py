"""The final project: classification and captioning."""

from course.lesson import Lesson, labs_in
from course.lessons.final_project.checks import DRILLS, EXERCISES
from course.lessons.final_project.reflection import REFLECTION

LESSON = Lesson(
    exercises=EXERCISES,
    drills=DRILLS,
    labs=labs_in(f"{__name__}.labs"),
    reflection=REFLECTION,
    assignment="final-project",
    budget_seconds=180,
)
