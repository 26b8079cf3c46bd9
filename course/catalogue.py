"""What each exercise demands, its known mistakes and its hints: one package per assignment.

Each package lists its `EXERCISES` in notebook order, and its practice `DRILLS`. None may import
Keras, pandas or scikit-learn at the top, because looking up one exercise can load them all.
"""

import difflib
from collections.abc import Iterator, Sequence
from importlib import import_module

from course.assignments import ASSIGNMENTS, Assignment
from course.checking import Drill, Exercise
from course.errors import CourseError


def exercises_of(assignment: Assignment) -> Sequence[Exercise]:
    exercises: Sequence[Exercise] = import_module(f"{__name__}.{assignment.topic}").EXERCISES
    return exercises


def drills_of(assignment: Assignment) -> Sequence[Drill]:
    drills: Sequence[Drill] = import_module(f"{__name__}.{assignment.topic}").DRILLS
    return drills


def all_exercises() -> Iterator[Exercise]:
    for assignment in ASSIGNMENTS:
        yield from exercises_of(assignment)


def find_exercise(exercise_id: str) -> Exercise:
    """Look one up by its id, or by the number in its heading, such as "2.4"."""
    for module, assignment in enumerate(ASSIGNMENTS, start=1):
        for number, exercise in enumerate(exercises_of(assignment), start=1):
            if exercise_id in (exercise.id, f"{module}.{number}"):
                return exercise
    similar = difflib.get_close_matches(str(exercise_id), [each.id for each in all_exercises()], 1)
    advice = (
        f'Did you mean "{similar[0]}"?'
        if similar
        else "Give the id from its check cell, in quotes."
    )
    raise CourseError(f"There is no exercise called {exercise_id!r}. {advice}")
