"""Releasing an assignment afresh, and choosing which of its files a class is given."""

import copy
import logging
import re
from collections.abc import Callable, Collection
from fnmatch import fnmatch
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory

from course.assignments import Assignment
from course.errors import CourseError
from course.execution.notebooks.own_copy import misfits
from course.execution.notebooks.template import Template
from course.grading.folder.layout import CONFIG_FILE, folder_for
from course.student.work_folder.handouts import files_of

# Hidden files, and what editors and merges leave: any may be an earlier, whole copy of something.
PRIVATE = (".*", "*~", "#*#", "*.bak", "*.orig", "*.rej", "*.py[co]")
FOR_THE_MARKER = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
MAKES_CHECKS = re.compile(rb"(?s)course\.checking.*(\bstand_ins\b|(?<![.\w])choice\()")


def release(coursedir: CourseDirectory, assignment: Assignment) -> Assignment:
    """Do what `nbgrader generate_assignment --force` does, so that grading knows this release."""
    if not coursedir.config.Grading.get("enabled"):
        raise CourseError(
            f"First add these lines to the end of {CONFIG_FILE}:\n\n"
            "  from course.grading.config import configure\n  configure(c)"
        )
    settings = coursedir.trait_values(config=True)
    chosen = CourseDirectory(**settings | {"assignment_id": assignment.id, "notebook_id": "*"})
    converter = GenerateAssignment(coursedir=chosen, config=copy.deepcopy(coursedir.config))
    converter.force, converter.no_database = True, True
    converter.log = logging.Logger(__name__, logging.WARNING)
    # An error is raised as well as logged, and is to be shown once.
    converter.log.addFilter(lambda record: record.levelno < logging.ERROR)
    try:
        converter.start()
    except NbGraderException as error:
        raise CourseError(f"{assignment.id} could not be released. {error}") from error
    released = Assignment(folder_for(coursedir, coursedir.release_directory, ".", assignment.id))
    for template in map(Template.released, released.notebooks):
        for fault in misfits(template.cells, template.exercises).values():
            raise CourseError(f"{assignment.id} cannot give students their own questions. {fault}")
    return released


def files_for_class(
    released: Assignment, source: Assignment, lesson: Collection[Path], say: Callable[[str], None]
) -> dict[str, bytes]:
    """By their paths in its folder. `lesson` has those whose keys are going to be taken out."""
    files, private = {}, set()
    for name, path in files_of(released.folder).items():
        parts = Path(name).parts
        if marked := [n for n, part in enumerate(parts) if any(fnmatch(part, p) for p in PRIVATE)]:
            private.add("/".join(parts[: marked[0] + 1]))
            continue
        files[name], original = path.read_bytes(), source.folder / name
        if found := FOR_THE_MARKER.search(files[name]):
            fault = f"has {found[0].decode()} in it"
        elif MAKES_CHECKS.search(files[name]) and original not in lesson:
            fault = "has keys or stand-ins that the assignment's lesson.py does not use"
        else:
            continue
        raise CourseError(
            f"{original} {fault}, and students would get it. Move it out of {source.folder}."
        )
    if private:
        say(f"Left out of {source.id}, as hidden files or backups: {', '.join(sorted(private))}")
    return files
