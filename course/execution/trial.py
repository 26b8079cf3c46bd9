"""A student's own trial of grading: the same repair and run, unconfined, on the visible inputs."""

import os
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from course.assignments import ASSIGNMENTS, RELEASE, Assignment, find_assignment
from course.checking.result import Result
from course.errors import CourseError
from course.execution.job import Limits
from course.execution.kernel.launcher import start_unconfined
from course.execution.names import strings_in
from course.execution.preparation import prepare
from course.execution.repair import Placed
from course.execution.runner import run_job
from course.execution.saved_notebook import Submitted, read_notebook
from course.execution.template import (
    CHECK_CALL,
    Cell,
    Template,
    is_answer,
    is_check,
    is_optional,
    marks_of,
    name_of,
)
from course.execution.updating import newer_cells


@dataclass(frozen=True)
class WrittenAnswer:
    id: str
    points: float
    blank: bool


@dataclass
class Trial:
    results: list[Result]
    """One for each exercise, out of the points that the student's copy gives it."""
    written: list[WrittenAnswer]
    notes: list[str]
    """What was repaired, or had to be stopped."""
    own_paths: list[str]
    """Files that the code names by their full path. They were found here, and only here."""
    not_in_copy: list[str]
    """The exercises that were added after this copy was made. They are not counted."""


def rehearse(notebook: Path, assignment: str) -> Trial:
    """Run the notebook as it will arrive: alone, but for the assignment's own files."""
    template = Template.released(find_assignment(assignment), RELEASE)
    saved = read_notebook(notebook.read_bytes())
    prepared = prepare(saved, {}, template, None, newer_cells(saved, template))
    setting = template.setting(Limits.suiting(template.assignment))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        run = run_job(
            prepared.job, setting.limits, partial(start_unconfined, setting, Path(folder))
        )
    results, written, lacking = [], [], []
    cells = {name_of(cell.original): cell for cell in prepared.cells if cell.original}
    for original in template.cells:
        name = name_of(original)
        if name in prepared.not_in_copy and marks_of(original).get("grade"):
            lacking.append(name)
        elif is_check(original):
            results.append(run.results[name].out_of(_points(cells[name].content, original)))
        elif is_answer(original) and marks_of(original).get("grade"):
            cell = cells[name]
            blank = cell.unchanged or not cell.content.source.strip()
            written.append(WrittenAnswer(name, _points(cell.content, original), blank))
    notes = [*prepared.repairs, *run.notes, *run.flags]
    return Trial(results, written, notes, _own_paths(prepared.cells, notebook), lacking)


def _points(content: Submitted, original: Cell) -> float:
    call = CHECK_CALL.fullmatch(content.source)
    if call and call["points"]:
        return float(call["points"])
    return float(marks_of(original)["points"] if content.points is None else content.points)


def _own_paths(cells: list[Placed], notebook: Path) -> list[str]:
    """Demonstrations are left out: marking needs none, and one names the project's pictures."""
    homes = (Path.home(), notebook.absolute().parent)
    texts = [
        text
        for cell in cells
        if cell.content.cell_type == "code" and not (cell.original and is_optional(cell.original))
        for text in strings_in(cell.content.source)
    ]
    own = [text for text in texts if any(map(Path(text).is_relative_to, homes))]
    return [text for text in dict.fromkeys(own) if os.path.lexists(text)]


def assignment_in(notebook: Path) -> Assignment:
    """Go by the checks that the notebook calls, since students rename their files."""
    text = "".join(cell.source for cell in read_notebook(notebook.read_bytes()).cells)

    def evidence(assignment: Assignment) -> int:
        released = assignment.notebook(RELEASE).exists()
        cells = Template.released(assignment, RELEASE).cells if released else []
        calls = sum(f'check("{name_of(cell)}"' in text for cell in cells if is_check(cell))
        return calls + (assignment.id in notebook.name)

    assignment = max(ASSIGNMENTS, key=evidence)
    if not evidence(assignment):
        raise CourseError(f"{notebook} is not one of the course's notebooks: it holds no check.")
    return assignment
