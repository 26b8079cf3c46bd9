"""A student's own trial of grading: the same repair and run, unconfined, on the visible inputs."""

import os
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from course.cells import (
    CHECK_CALL,
    Cell,
    is_answer,
    is_optional,
    is_test,
    name_of,
    role_of,
)
from course.checking.result import Result
from course.execution.kernel.launcher import start_unconfined
from course.execution.notebooks.saved_notebook import Submitted, read_notebook
from course.execution.notebooks.template import Template, default_limits, setting_for
from course.execution.preparing.preparation import prepare
from course.execution.preparing.repair import Placed
from course.execution.preparing.updating import newer_cells
from course.execution.python.names import strings_in
from course.execution.running.runner import run_job
from course.installing.stages import wait_for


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


def try_notebook(notebook: Path, template: Template) -> Trial:
    """Run the notebook as it will arrive: alone, but for the assignment's own files."""
    saved = read_notebook(notebook.read_bytes())
    prepared = prepare(saved, {}, template, None, newer_cells(saved, template))
    setting = setting_for([template], default_limits([template]))
    wait_for(setting.modules)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        run = run_job(
            prepared.job,
            setting.limits,
            partial(start_unconfined, setting, Path(folder), template.path.parent),
        )
    results, written, lacking = [], [], []
    cells = {name_of(cell.original): cell for cell in prepared.cells if cell.original}
    for original in template.cells:
        name = name_of(original)
        if name in prepared.not_in_copy and role_of(original).get("grade"):
            lacking.append(name)
        elif is_test(original):
            results.append(run.results[name].out_of(_points(cells[name].content, original)))
        elif role_of(original).get("points"):
            cell = cells[name]
            blank = is_answer(original) and (cell.unchanged or not cell.content.source.strip())
            written.append(WrittenAnswer(name, _points(cell.content, original), blank))
    notes = [*prepared.repairs, *run.notes, *run.flags]
    return Trial(results, written, notes, _own_paths(prepared.cells, notebook), lacking)


def _points(content: Submitted, original: Cell) -> float:
    call = CHECK_CALL.fullmatch(content.source)
    if call and call["points"]:
        return float(call["points"])
    return float(role_of(original)["points"] if content.points is None else content.points)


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
