"""`course reset`: an assignment as it was handed out, with the old files kept."""

from contextlib import suppress
from pathlib import Path

from course.assignments import RELEASE, choose_assignment, in_order
from course.catalogue import LESSON_FILE
from course.errors import CourseError
from course.student.work_folder.contents import work_in
from course.student.work_folder.earlier_copies import keep_copy
from course.student.work_folder.editions import is_edition_of
from course.student.work_folder.handouts import originals_for, stamp_of
from course.student.work_folder.update import fresh_copy
from course.student.work_folder.workspace import existing_work_folder
from course.support.files import write_atomically


def reset(module: str, folder: Path | None) -> None:
    folder = existing_work_folder(folder)
    originals = originals_for(folder)
    known = {**originals, **{work.id: work for work in work_in(folder)}}
    name = choose_assignment(module, in_order([*known.values()]), folder).id
    original, own = originals.get(name), folder / name
    if original is None or not all(_is_known(own / each.name, each) for each in original.notebooks):
        raise CourseError(
            f"There is no fresh copy of your edition of {name} here. Get it from your instructor, "
            "run `course start --from FOLDER`, and then reset it."
        )
    for notebook in original.notebooks:
        old = (own / notebook.name).read_bytes() if (own / notebook.name).is_file() else b""
        _replace(own / notebook.name, fresh_copy(notebook, folder, old), folder)
        print(f"{own / notebook.name} is fresh.")
    lesson, theirs = original.folder / LESSON_FILE, own / LESSON_FILE
    if lesson.is_file() and not (theirs.is_file() and theirs.read_bytes() == lesson.read_bytes()):
        _replace(theirs, lesson.read_bytes(), folder)
    print("If a notebook is open, choose File > Reload Notebook from Disk.")


def _is_known(notebook: Path, original: Path) -> bool:
    """Whether no edition would be lost: the copy is of this or the installed one, or is gone."""
    if "cells" in stamp_of(notebook):
        return True
    stock = RELEASE / original.parent.name / original.name
    with suppress(CourseError, FileNotFoundError):
        return any(is_edition_of(notebook, each) for each in (original, stock) if each.is_file())
    return True


def _replace(file: Path, fresh: bytes, work_folder: Path) -> None:
    if file.exists():
        print(f"Your old {file.name} is kept as {keep_copy(file, work_folder)}")
    write_atomically(file, fresh)
