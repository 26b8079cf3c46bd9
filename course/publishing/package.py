"""The `course` package as a class is given it. Nothing goes in that is not listed or chosen."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from course.assignments import Assignment
from course.catalogue import BUILT_IN, built_in_lessons, lesson_in, lessons_of
from course.cells import STAND_IN_CALL
from course.execution.fingerprint import PACKAGE
from course.lesson import Lesson
from course.publishing.audit import audit
from course.publishing.handed_out import files_for_class
from course.publishing.lesson_code import code_for_class, loaded_files
from course.publishing.pages import pages_for
from course.publishing.withholding import Keeping

Files = dict[str, bytes]

ENGINE = (
    *("__init__.py", "__main__.py", "assignments.py", "catalogue.py", "cells.py", "cli.py"),
    *("copy_number.py", "edition.py", "errors.py", "lesson.py"),
    *("checking/**/*.py", "data/*.py", "execution/**/*.py", "figures/*.py", "labs/**/*.py"),
    *("installing/*.py", "numerics/*.py", "student/**/*.py", "support/*.py", "training/*.py"),
    *("data/files/*.csv", "data/files/*.npz", "data/files/*.txt", "data/files/CREDITS.md"),
    *("lessons/__init__.py", "lessons/moved_names.toml"),
    *("student/work_folder/jupyter/**/*.json", "student/home/templates/*.html"),
    *(f"student/home/labextensions/**/*.{kind}" for kind in ("css", "js", "json")),
)


def package_for(
    releases: Mapping[Assignment, Assignment], with_keys: bool, say: Callable[[str], None]
) -> Files:
    """Its files by their paths in it. `releases` has each chosen source, and its release."""
    files = _read(PACKAGE, ENGINE) | pages_for([*releases.values()])
    cells = [cell["source"] for released in releases.values() for cell in released.cells()]
    given = [call for source in cells for call in STAND_IN_CALL.findall(source)]

    def keeping(lesson: Lesson) -> Keeping:
        own = {exercise.id for exercise in lesson.exercises}
        return Keeping(with_keys, {name for exercise, name in given if exercise in own})

    users = list(cells)
    for source, released in releases.items():
        lesson = lesson_in(source.folder)
        own = files_for_class(released, source, loaded_files(lesson) if lesson else (), say)
        if lesson:
            text = [cell["source"] for cell in released.cells()]
            own = code_for_class(lesson, own, keeping(lesson), text)
        users += (own[name].decode(errors="replace") for name in own if name.endswith(".py"))
        files |= _under(f"release/{released.id}", own)

    needed = {lesson for source in releases for lesson in lessons_of(source)}
    for topic, lesson in built_in_lessons().items():
        if lesson in needed or _is_mentioned(topic, lesson, "\n".join(users)):
            if lesson.assignment not in {source.id for source in releases}:
                say(f"The checks and labs of {lesson.assignment} are in it, since others use them.")
            code = _read(PACKAGE / "lessons" / topic, ["**/*.py"])
            files |= _under(
                f"lessons/{topic}", code_for_class(lesson, code, keeping(lesson), users)
            )
    audit(files, with_keys, {name for _, name in given})
    return files


def _is_mentioned(topic: str, lesson: Lesson, text: str) -> bool:
    """Whether the text imports from a built-in lesson, or calls for something of its by name."""
    imported = rf"{BUILT_IN}(\.| import [^\n]*\b){topic}\b"
    called = re.findall(r"""\b(?:lab|stand_in|hint|passed|practice)\(\s*["']([\w-]+)["']""", text)
    names = {*lesson.labs, *(e.id for e in lesson.exercises), *(d.id for d in lesson.drills)}
    return bool(re.search(imported, text) or names.intersection(called))


def _read(folder: Path, patterns: Sequence[str]) -> Files:
    found = (path for pattern in patterns for path in folder.glob(pattern))
    names = {path.relative_to(folder).as_posix(): path for path in found}
    # Jupyter keeps copies of the files that it edits in a hidden folder.
    return {name: names[name].read_bytes() for name in sorted(names) if "/." not in f"/{name}"}


def _under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}
