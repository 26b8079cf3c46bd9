"""Keeping a work folder apart from an instructor's course folder, whose `source/` has solutions."""

import os
from collections.abc import Iterator
from pathlib import Path

from course.assignments import RELEASE
from course.errors import CourseError
from course.student.work_folder.progress_file import PROGRESS_FILE


def is_course_folder(folder: Path) -> bool:
    # A work folder has settings for nbgrader too. These look-ups pass over what may not be read.
    has_work = os.path.lexists(folder / PROGRESS_FILE)
    return not has_work and all(
        os.path.lexists(folder / name) for name in ("nbgrader_config.py", "source")
    )


def enclosing_course_folder(path: Path) -> Path | None:
    return next(filter(is_course_folder, (path, *path.parents)), None)


def is_in_source(path: Path) -> bool:
    return any(path.is_relative_to(each / "source") for each in _course_folders_above(path))


def is_among_submissions(path: Path) -> bool:
    folders = ("submitted", "autograded", "intake")
    return any(
        path.is_relative_to(f / name) for f in _course_folders_above(path) for name in folders
    )


def refuse_overlap(work_folder: Path) -> None:
    """Work must not be written among a course's notebooks, and Jupyter must not show its source."""
    releases = [RELEASE.resolve(), *(f / "release" for f in _course_folders_above(work_folder))]
    if is_in_source(work_folder) or any(map(work_folder.is_relative_to, releases)):
        clash = "is among a course's own notebooks"
    elif course_folder := next(_course_folders_within(work_folder), None):
        clash = f"holds a course's solutions, in {course_folder / 'source'}"
    else:
        return
    raise CourseError(
        f"{work_folder} {clash}. Choose a separate folder for your work, or move the course out."
    )


def _course_folders_above(path: Path) -> Iterator[Path]:
    return filter(is_course_folder, path.parents)


def _course_folders_within(top: Path) -> Iterator[Path]:
    for parent, folders, _ in os.walk(top):
        if "source" in folders and is_course_folder(Path(parent)):
            yield Path(parent)
        folders[:] = [name for name in folders if not name.startswith(".")]
