"""Finding the lessons, and the exercises, drills, labs and reflections in them."""

import difflib
import pkgutil
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from course.assignments import ASSIGNMENTS, Assignment
from course.checking import Drill, Exercise
from course.errors import CourseError
from course.lesson import Lesson, Reflection

if TYPE_CHECKING:
    from course.labs.kit import Lab

BUILT_IN = "course.lessons"


@cache
def built_in_lessons() -> dict[str, Lesson]:
    """The lessons that come with the course, each by its topic: the name of its folder."""
    topics = (module.name for module in pkgutil.iter_modules(import_module(BUILT_IN).__path__))
    return {topic: import_module(f"{BUILT_IN}.{topic}").LESSON for topic in topics}


def lesson_of(assignment: Assignment) -> Lesson:
    for lesson in built_in_lessons().values():
        if lesson.assignment == assignment.id:
            return lesson
    raise CourseError(f"No lesson was written for {assignment.id}.")


def all_lessons() -> list[Lesson]:
    """In the order they are taken."""
    return [lesson_of(assignment) for assignment in ASSIGNMENTS]


def exercises_of(assignment: Assignment) -> Sequence[Exercise]:
    return lesson_of(assignment).exercises


def drills_of(assignment: Assignment) -> Sequence[Drill]:
    return lesson_of(assignment).drills


def reflection_of(assignment: Assignment) -> Reflection:
    reflection = lesson_of(assignment).reflection
    if reflection is None:
        raise CourseError(f"{assignment.id} has no Feynman lab: its lesson gives no reflection.")
    return reflection


def all_exercises() -> Iterator[Exercise]:
    for lesson in all_lessons():
        yield from lesson.exercises


def all_drills() -> dict[str, Drill]:
    return {drill.id: drill for lesson in all_lessons() for drill in lesson.drills}


def find_exercise(exercise_id: str) -> Exercise:
    """Look one up by its id, or by the number in its heading, such as "2.4"."""
    for module, lesson in enumerate(all_lessons(), start=1):
        for number, exercise in enumerate(lesson.exercises, start=1):
            if exercise_id in (exercise.id, f"{module}.{number}"):
                return exercise
    similar = difflib.get_close_matches(str(exercise_id), [each.id for each in all_exercises()], 1)
    advice = (
        f'Did you mean "{similar[0]}"?'
        if similar
        else "Give the id from its check cell, in quotes."
    )
    raise CourseError(f"There is no exercise called {exercise_id!r}. {advice}")


def lab_names() -> list[str]:
    return sorted(name for lesson in all_lessons() for name in lesson.labs)


def find_lab(name: str) -> "type[Lab[Any]]":
    """Look one up by the name that `course.lab` takes, and import it if need be."""
    for lesson in all_lessons():
        if name in lesson.labs:
            lab = lesson.labs[name]
            return pkgutil.resolve_name(lab) if isinstance(lab, str) else lab
    raise CourseError(f"There is no lab called {name!r}. Choose from: {', '.join(lab_names())}.")
