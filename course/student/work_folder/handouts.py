"""The assignments that an instructor has handed out, kept untouched in the work folder.

Each takes the place of any installed assignment of its name, as what a student's copy is updated
from, checked against and reset to.
"""

from pathlib import Path
from typing import Any

from course.assignments import RELEASE, Assignment, assignments_in
from course.cells import load_notebook
from course.errors import CourseError
from course.execution.notebooks.stamp import Earlier, stamp_in
from course.student.work_folder.course_folders import is_course_folder, is_in_source
from course.student.work_folder.earlier_copies import EARLIER_COPIES
from course.student.work_folder.progress_file import PROGRESS_FILE, REVIEW_FOLDER
from course.support.files import write_atomically

HANDOUTS_FOLDER = ".course-handouts"
NOT_RELEASED = {"__pycache__", ".ipynb_checkpoints", ".DS_Store"}
NOT_ASSIGNMENTS = {EARLIER_COPIES, REVIEW_FOLDER}
"""The work folder has its own use for these names."""


def originals_for(work_folder: Path | None, release: Path = RELEASE) -> dict[str, Assignment]:
    """Each assignment as it was released, by id."""
    originals = {each.id: each for each in assignments_in(release)}
    for handout in assignments_in(work_folder / HANDOUTS_FOLDER) if work_folder else ():
        # What was handed out may simply have been the course itself, as it was then.
        stock = originals.get(handout.id)
        if not (
            stock
            and _is_older(handout, stock)
            and files_of(handout.folder).keys() <= files_of(stock.folder).keys()
        ):
            originals[handout.id] = handout
    return originals


def handouts_in(given: Path, work_folder: Path) -> list[Assignment]:
    """The assignment in a folder, the assignments in its folders, or a course folder's release."""
    folder = given.expanduser().resolve()
    if not folder.is_dir():
        raise CourseError(f"{given} is not a folder. Name the assignment's own, once unzipped.")
    if is_course_folder(folder):
        folder /= "release"
    if folder.resolve() == RELEASE.resolve():
        return []
    if is_in_source(folder):
        raise CourseError(f"{given} holds solutions. Release it, and name its folder in release/.")
    found = [Assignment(folder)] if Assignment(folder).notebooks else assignments_in(folder)
    homes = {folder, *(handout.folder.parent for handout in found)}
    if work_folder in homes or any((home / PROGRESS_FILE).exists() for home in homes):
        raise CourseError(f"{given} is in use as work. Name an untouched copy, kept elsewhere.")
    for handout in found:
        _require_usable(handout, work_folder)
    return found


def id_of(handout: Assignment) -> str:
    """The name that it was released under. A browser may have added " (1)" to its folder's."""
    names = (stamp_of(notebook).get("assignment") for notebook in handout.notebooks)
    return str(next(filter(None, names), handout.id))


def displaces_an_edition(handout: Assignment, work_folder: Path) -> bool:
    """Whether the work folder has taken a release of it that this one does not follow from."""
    kept = Assignment(work_folder / HANDOUTS_FOLDER / id_of(handout))
    return any(map(stamp_of, kept.notebooks)) and not _knows(handout, kept)


def keep_handout(handout: Assignment, work_folder: Path) -> bool:
    """Store it, unless the work folder already has a later release of it."""
    kept = Assignment(work_folder / HANDOUTS_FOLDER / id_of(handout))
    if _is_older(handout, kept):
        return False
    files = files_of(handout.folder)
    # Notebooks last, so that a new one never lacks a file that it needs.
    for name in sorted(files, key=lambda name: name.endswith(".ipynb")):
        copy, content = kept.folder / name, files[name].read_bytes()
        if not copy.is_file() or copy.read_bytes() != content:
            write_atomically(copy, content)
    for name, copy in files_of(kept.folder).items():
        if name not in files:
            copy.unlink()
    return True


def files_of(folder: Path) -> dict[str, Path]:
    """Every file that is handed out with a folder, by its path within it."""
    found = {path.relative_to(folder): path for path in sorted(folder.rglob("*"))}
    return {
        name.as_posix(): path
        for name, path in found.items()
        if path.is_file() and NOT_RELEASED.isdisjoint(name.parts)
    }


def stamp_of(notebook: Path) -> dict[str, Any]:
    """It is empty for a notebook that is missing or damaged, too."""
    try:
        return stamp_in(load_notebook(notebook))
    except (CourseError, OSError):
        return {}


def _require_usable(handout: Assignment, work_folder: Path) -> None:
    for notebook in handout.notebooks:
        load_notebook(notebook)
    name = id_of(handout)
    # Or a notebook that lay in Downloads would bring the whole of Downloads with it.
    if not handout.id.startswith(name) or work_folder.is_relative_to(handout.folder):
        raise CourseError(
            f"{handout.folder} is not one assignment's folder. Put the files of {name} in a "
            "folder of that name, with nothing else, and name that."
        )
    if name in NOT_ASSIGNMENTS or name.startswith("."):
        raise CourseError(f"An assignment cannot be called {name}. Rename {handout.folder}.")


def _is_older(this: Assignment, other: Assignment) -> bool:
    return _knows(other, this) and not _knows(this, other)


def _knows(later: Assignment, earlier: Assignment) -> bool:
    """Whether it is the same release as the other, or names that as one before it."""
    return any(
        Earlier.read(stamp_of(later.folder / notebook.name)).since(stamp["release"])
        for notebook in earlier.notebooks
        if (stamp := stamp_of(notebook))
    )
