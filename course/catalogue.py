"""Finding the lessons, and the exercises, drills, labs and reflections in them."""

import difflib
import pkgutil
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from traceback import walk_tb
from types import ModuleType
from typing import TYPE_CHECKING, Any

from course.assignments import Assignment, assignments_in
from course.cells import is_check, name_of
from course.checking import Drill, Exercise
from course.errors import CourseError
from course.lesson import Lesson, Reflection
from course.support.digests import digest_of

if TYPE_CHECKING:
    from course.labs.kit import Lab

BUILT_IN = "course.lessons"
LESSON_FILE = "lesson.py"


@cache
def built_in_lessons() -> dict[str, Lesson]:
    """The lessons that come with the course, each by its topic: the name of its folder."""
    topics = (module.name for module in pkgutil.iter_modules(import_module(BUILT_IN).__path__))
    return {topic: import_module(f"{BUILT_IN}.{topic}").LESSON for topic in topics}


def lesson_in(folder: Path) -> Lesson | None:
    """The lesson that lives with an assignment, in its `lesson.py`."""
    path = folder / LESSON_FILE
    # A plain assignment may hand out a file of this name, for students to import.
    if not path.is_file() or b"LESSON" not in path.read_bytes():
        return None
    code = [(each.name, each.read_bytes()) for each in sorted(folder.glob("*.py"))]
    return _load(path.absolute(), f"course.own_lesson_{digest_of(str(folder.absolute()), code)}")


@cache
def _load(path: Path, name: str) -> Lesson:
    """As a package, so that `from . import figures` finds the files beside it."""
    module = sys.modules[name] = ModuleType(name)
    module.__file__, module.__package__, module.__path__ = str(path), name, [str(path.parent)]
    try:
        exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    except Exception as error:  # The file is a program, and may raise anything.
        lines = [n for f, n in walk_tb(error.__traceback__) if f.f_globals is vars(module)]
        place = f", line {lines[-1]}" if lines else ""
        raise CourseError(f"{path}{place}: {type(error).__name__}: {error}") from error
    if not isinstance(lesson := vars(module).get("LESSON"), Lesson):
        raise CourseError(f"{path} must end with `LESSON = Lesson(...)`.")
    return lesson


def lessons_for(folder: Path = Path()) -> list[Lesson]:
    """Those that a notebook in `folder` can use: its own first, and then the course's."""
    return [*filter(None, [lesson_in(folder)]), *built_in_lessons().values()]


def lessons_with(exercises: Collection[str], folder: Path = Path()) -> list[Lesson]:
    return [each for each in lessons_for(folder) if any(e.id in exercises for e in each.exercises)]


def exercises_of(assignment: Assignment) -> Sequence[Exercise]:
    """Those that its notebooks check, in their order."""
    checks = filter(is_check, assignment.cells())
    return [find_exercise(name_of(cell), assignment.folder) for cell in checks]


def lesson_of(assignment: Assignment) -> Lesson:
    written_for = (each for each in built_in_lessons().values() if each.assignment == assignment.id)
    if lesson := lesson_in(assignment.folder) or next(written_for, None):
        return lesson
    raise CourseError(f"No lesson was written for {assignment.id}.")


def drills_of(assignment: Assignment) -> Sequence[Drill]:
    return lesson_of(assignment).drills


def reflection_of(assignment: Assignment) -> Reflection:
    reflection = lesson_of(assignment).reflection
    if reflection is None:
        raise CourseError(f"{assignment.id} has no Feynman lab: its lesson gives no reflection.")
    return reflection


def all_exercises() -> Iterator[Exercise]:
    for lesson in lessons_for():
        yield from lesson.exercises


def all_drills() -> dict[str, Drill]:
    return {drill.id: drill for lesson in lessons_for() for drill in lesson.drills}


def find_exercise(exercise_id: str, folder: Path = Path()) -> Exercise:
    """Look one up by its id, or by the number in its heading, such as "2.4"."""
    for lesson in lessons_for(folder):
        for exercise in lesson.exercises:
            if exercise.id == exercise_id:
                return exercise
    for assignment in assignments_in() if re.fullmatch(r"\d+\.\d+", str(exercise_id)) else ():
        for number, exercise in enumerate(exercises_of(assignment), start=1):
            if exercise_id == f"{assignment.number}.{number}":
                return exercise
    raise CourseError(unknown_exercise(exercise_id, folder))


def unknown_exercise(exercise_id: str, folder: Path) -> str:
    known = [exercise.id for lesson in lessons_for(folder) for exercise in lesson.exercises]
    similar = difflib.get_close_matches(str(exercise_id), known, 1)
    advice = (
        f'Did you mean "{similar[0]}"?'
        if similar
        else "Give the id from its check cell, in quotes."
    )
    return f"There is no exercise called {exercise_id!r}. {advice}"


def lab_names() -> list[str]:
    return sorted(name for lesson in lessons_for() for name in lesson.labs)


def find_lab(name: str) -> "type[Lab[Any]]":
    """Look one up by the name that `course.lab` takes, and import it if need be."""
    for lesson in lessons_for():
        if name in lesson.labs:
            lab = lesson.labs[name]
            return pkgutil.resolve_name(lab) if isinstance(lab, str) else lab
    raise CourseError(f"There is no lab called {name!r}. Choose from: {', '.join(lab_names())}.")
