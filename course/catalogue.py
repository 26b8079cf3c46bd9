"""Finding the lessons, and the exercises, drills, labs and reflections in them."""

import difflib
import pkgutil
import sys
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from traceback import walk_tb
from types import ModuleType
from typing import TYPE_CHECKING, Any

from course.assignments import Assignment
from course.checking import Drill, Exercise
from course.edition import current_edition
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
    return {topic: _built_in(topic) for topic in _topics()}


@cache
def _topics() -> dict[str, bytes]:
    """Each built-in lesson's topic, and the text of the code that declares its parts."""
    packages = sorted(Path(import_module(BUILT_IN).__path__[0]).glob(f"*/{LESSON_FILE}"))
    return {
        package.parent.name: b"".join(
            path.read_bytes() for path in (package, *package.parent.glob("checks/*.py"))
        )
        for package in packages
    }


def _built_in(topic: str) -> Lesson:
    lesson: Lesson = import_module(f"{BUILT_IN}.{topic}.lesson").LESSON
    return lesson


def lesson_in(folder: Path) -> Lesson | None:
    """The lesson that lives with an assignment, in its `lesson.py`."""
    path = folder / LESSON_FILE
    # A plain assignment may hand out a file of this name, for students to import.
    if not path.is_file() or b"LESSON" not in path.read_bytes():
        return None
    code = [(each.name, each.read_bytes()) for each in sorted(folder.rglob("*.py"))]
    return _load(path.absolute(), f"course.own_lesson_{digest_of(str(folder.absolute()), code)}")


@cache
def _load(path: Path, name: str) -> Lesson:
    """As a package, so that `from . import figures` finds the files beside it."""
    module = sys.modules[name] = ModuleType(name)
    module.__file__, module.__package__, module.__path__ = str(path), name, [str(path.parent)]
    try:
        exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    except (Exception, SystemExit) as error:  # The file is a program, and may raise anything.
        lines = [n for f, n in walk_tb(error.__traceback__) if f.f_globals is vars(module)]
        place = f", line {lines[-1]}" if lines else ""
        raise CourseError(f"{path}{place}: {type(error).__name__}: {error}") from error
    if not isinstance(lesson := vars(module).get("LESSON"), Lesson):
        raise CourseError(f"{path} must end with `LESSON = Lesson(...)`.")
    return lesson


def lessons_for(folder: Path = Path(), wanted: str = "") -> Iterator[Lesson]:
    """Those that a notebook in `folder` can use: its own first, and then the course's.

    Each is imported only when it is reached, and any that mentions the id `wanted` comes early.
    """
    if own := lesson_in(folder):
        yield own
    yield from map(_built_in, _likeliest_first(str(wanted)))


@lru_cache(maxsize=1024)
def _likeliest_first(wanted: str) -> list[str]:
    quoted = f'"{wanted}"'.encode()
    return sorted(_topics(), key=lambda topic: quoted not in _topics()[topic])


def lessons_with(exercises: Collection[str], folder: Path = Path()) -> list[Lesson]:
    lessons = filter(None, [lesson_in(folder), *built_in_lessons().values()])
    return [each for each in lessons if any(e.id in exercises for e in each.exercises)]


def lessons_of(assignment: Assignment) -> list[Lesson]:
    """Its own lesson, the one that was written for it, and any other that its checks come from."""
    written_for = (each for each in built_in_lessons().values() if each.assignment == assignment.id)
    borrowed = lessons_with(assignment.checks, assignment.folder)
    own = filter(None, [lesson_in(assignment.folder)])
    return list(dict.fromkeys([*own, *written_for, *borrowed]))


def exercises_of(assignment: Assignment) -> Sequence[Exercise]:
    """Those that its notebooks check, in their order."""
    return [find_exercise(name, assignment.folder) for name in assignment.checks]


def drills_of(assignment: Assignment) -> Sequence[Drill]:
    """Its lessons' drills, but for those that only rehearse exercises which it leaves out."""
    return [
        drill
        for lesson in lessons_of(assignment)
        for drill in lesson.drills
        if not drill.exercises or assignment.checks.keys() & drill.exercises
    ]


def reflection_of(assignment: Assignment) -> Reflection | None:
    return next(filter(None, (lesson.reflection for lesson in lessons_of(assignment))), None)


def all_exercises(folder: Path = Path()) -> Iterator[Exercise]:
    for lesson in lessons_for(folder):
        yield from lesson.exercises


def all_drills() -> dict[str, Drill]:
    return {drill.id: drill for lesson in lessons_for() for drill in lesson.drills}


def find_exercise(exercise_id: str, folder: Path = Path()) -> Exercise:
    for lesson in lessons_for(folder, exercise_id):
        for exercise in lesson.exercises:
            if exercise.id == exercise_id:
                return exercise
    raise CourseError(unknown_exercise(exercise_id, folder))


def unknown_exercise(exercise_id: str, folder: Path) -> str:
    known = [exercise.id for exercise in all_exercises(folder)]
    similar = difflib.get_close_matches(str(exercise_id), known, 1)
    advice = (
        f'Did you mean "{similar[0]}"?'
        if similar
        else "Give the id from its check cell, in quotes."
    )
    if not similar and current_edition():
        advice += " If its assignment is newer than your edition of the course, run the latest."
    if not (similar or lesson_in(folder)):
        advice += f" If it is your instructor's own, its {LESSON_FILE} must be beside the notebook."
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
