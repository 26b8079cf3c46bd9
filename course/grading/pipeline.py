"""From the work handed in to the gradebook and `autograded/`, for every way of asking for it."""

import gc
from collections.abc import Callable, Iterator, Set
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from nbgrader.coursedir import CourseDirectory

from course.errors import CourseError
from course.execution.cluster import cluster_workers
from course.execution.job import Run, Setting
from course.execution.workers import Workers, local_workers
from course.grading.folder.gradebook import open_gradebook
from course.grading.folder.private_state import sole_grader
from course.grading.marks.marksheet import Marksheet
from course.grading.marks.outcome import Outcome
from course.grading.marks.recording import record
from course.grading.marks.scheme import Scheme
from course.grading.paper import Paper

Progress = Callable[[int, int], None]
Hook = Callable[[str, Path], None]


class Hooks(NamedTuple):
    """Each is called with a student and the folder of their attempt."""

    before: Hook = lambda student, folder: None
    """Before the folder is read."""
    after: Hook = lambda student, folder: None
    """Once its marks are stored."""


NO_HOOKS = Hooks()


def grade(
    coursedir: CourseDirectory,
    assignment: str,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    create_students: bool = True,
    on_progress: Progress = lambda done, total: None,
    hooks: Hooks = NO_HOOKS,
    current: Set[str] = frozenset(),
) -> list[Outcome]:
    """Run whatever is new or stale, and return the outcomes of those runs.

    `current` are the students whose results the caller has just found to be up to date.
    """
    scheme = Scheme(coursedir, assignment)
    with ExitStack() as stack:
        stack.enter_context(sole_grader(coursedir, scheme.assignment.id))
        sheet = Marksheet(coursedir, stack.enter_context(open_gradebook(coursedir)), scheme)
        students = sheet.chosen(coursedir.submitted_directory) - current
        if not create_students and (unknown := students - {s.id for s in sheet.gradebook.students}):
            raise CourseError(f"The gradebook has no student called {min(unknown)!r}.")
        waiting = [each.student.id for each in sheet.entries(students) if force or each.stale]
        if not waiting:
            return []
        setting = _runnable(scheme)
        workers = stack.enter_context(
            cluster_workers(setting, scheduler) if scheduler else local_workers(setting, jobs)
        )
        gc.freeze()  # Or every few submissions, a collection would walk all that is imported.
        stack.callback(gc.unfreeze)
        outcomes: list[Outcome] = []
        on_progress(0, len(waiting))
        for paper, runs in _run_all(_papers(sheet, waiting, hooks.before), workers):
            record(sheet, graded := paper.graded(runs))
            outcomes.append(graded.outcome)
            if hooks is not NO_HOOKS:
                sheet.entry(graded.outcome.student)
                hooks.after(graded.outcome.student, graded.attempt.folder)
            on_progress(len(outcomes), len(waiting))
        sheet.entries(waiting)  # For tools that read nbgrader's own columns.
    return sorted(outcomes, key=lambda outcome: outcome.student)


def _runnable(scheme: Scheme) -> Setting:
    for template in scheme.templates.values():
        language = template.metadata.get("kernelspec", {}).get("language", "python")
        if language.lower() != "python":
            raise CourseError(f"{template.path} is in {language}, and only Python can be confined.")
    return scheme.setting


def _papers(sheet: Marksheet, students: list[str], before: Hook) -> Iterator[Paper]:
    stored = sheet.stored()
    for student in students:
        if attempt := sheet.counted(student, stored.get(student))[0]:
            before(student, attempt.folder)
            yield Paper(sheet.scheme, student, attempt, sheet.submission(attempt))


def _run_all(papers: Iterator[Paper], workers: Workers) -> Iterator[tuple[Paper, dict[str, Run]]]:
    """Only a few submissions are in memory at once, however large the class."""
    running: dict[Paper, dict[str, Future[Run]]] = {}

    def finish_some() -> Iterator[tuple[Paper, dict[str, Run]]]:
        ready = [paper for paper in running if all(f.done() for f in running[paper].values())]
        for paper in ready:
            yield paper, {name: future.result() for name, future in running.pop(paper).items()}
        if not ready:
            futures = (future for each in running.values() for future in each.values())
            wait([each for each in futures if not each.done()], return_when=FIRST_COMPLETED)

    for paper in papers:
        running[paper] = {name: workers.submit(job) for name, job in paper.jobs.items()}
        while len(running) > 2 * workers.slots:
            yield from finish_some()
    while running:
        yield from finish_some()
