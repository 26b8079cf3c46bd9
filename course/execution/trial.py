"""A student's own trial of grading: the same repair and run, unconfined, on the visible inputs."""

from functools import partial
from pathlib import Path

from course.assignments import ASSIGNMENTS, RELEASE, Assignment, find_assignment
from course.checking.result import Result
from course.errors import CourseError
from course.execution.job import Limits
from course.execution.kernel.launcher import start_unconfined
from course.execution.preparation import prepare
from course.execution.runner import run_job
from course.execution.saved_notebook import read_notebook
from course.execution.template import Template, is_check, name_of


def rehearse(notebook: Path, assignment: str) -> tuple[list[Result], list[str]]:
    """Each exercise's result, and notes on what was repaired or had to be stopped."""
    template = Template.released(find_assignment(assignment), RELEASE)
    prepared = prepare(read_notebook(notebook.read_bytes()), {}, template, secret=None)
    setting = template.setting(Limits.suiting(template.assignment))
    start = partial(start_unconfined, setting, notebook.absolute().parent)
    run = run_job(prepared.job, setting.limits, start)
    results = [run.results[exercise] for exercise in setting.exercises]
    return results, [*prepared.repairs, *run.flags]


def assignment_in(notebook: Path) -> Assignment:
    """Go by the checks that the notebook calls, since students rename their files."""
    text = "".join(cell.source for cell in read_notebook(notebook.read_bytes()).cells)

    def evidence(assignment: Assignment) -> int:
        released = assignment.notebook(RELEASE).exists()
        cells = Template.released(assignment, RELEASE).cells if released else []
        calls = sum(f'check("{name_of(cell)}")' in text for cell in cells if is_check(cell))
        return calls + (assignment.id in notebook.name)

    assignment = max(ASSIGNMENTS, key=evidence)
    if not evidence(assignment):
        raise CourseError(f"{notebook} is not one of the course's notebooks: it holds no check.")
    return assignment
