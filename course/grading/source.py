"""Reading an assignment from `source/` as it would be released now, without writing anything."""

import copy
from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import InstantiateTests, SaveCells
from nbgrader.utils import chdir, find_all_files

from course.assignments import Assignment
from course.errors import CourseError
from course.execution.stamp import Earlier
from course.execution.template import Template, give_ids, is_locked, name_of
from course.grading.course_folder import source_notebook
from course.grading.releases import History, Release


def read_template(coursedir: CourseDirectory, assignment: Assignment) -> Template:
    path = source_notebook(coursedir, assignment.id)
    converter = GenerateAssignment(coursedir=coursedir, config=copy.deepcopy(coursedir.config))
    resources = {"nbgrader": {"assignment": assignment.id, "notebook": assignment.id}}
    for_marker = {}
    try:
        notebook = nbformat.convert(nbformat.reader.reads(path.read_bytes()), 4)
        for step in converter.preprocessors:
            if step is SaveCells:
                for_marker = {name_of(c): copy.deepcopy(c) for c in notebook.cells if is_locked(c)}
            elif step is not InstantiateTests:
                with chdir(coursedir.root):
                    notebook, resources = step(parent=converter)(notebook, resources)
    except (OSError, ValueError, RuntimeError, nbformat.ValidationError) as error:
        raise CourseError(f"The source notebook {path} cannot be used: {error}") from error
    give_ids(notebook)
    others = map(Path, find_all_files(str(path.parent), [*coursedir.ignore, "*.ipynb"]))
    files = {file.relative_to(path.parent).as_posix(): file.read_bytes() for file in sorted(others)}
    stamp = History(coursedir, assignment.id).stamp(Release.of(path.stem, notebook.cells))
    earlier = Earlier.read(stamp)
    return Template(assignment, notebook.cells, notebook.metadata, for_marker, files, earlier)
