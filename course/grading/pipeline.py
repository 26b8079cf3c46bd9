"""From `submitted/` to the gradebook and `autograded/`, for every way of asking for it."""

import glob
import hashlib
import json
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from course.assignments import Assignment, find_assignment
from course.errors import CourseError
from course.execution.cluster import cluster_workers
from course.execution.job import Job, Run
from course.execution.preparation import prepare
from course.execution.repair import Placed, repair
from course.execution.saved_notebook import Submitted, read_notebook
from course.execution.workers import Workers, local_workers, marking_code_digest
from course.grading import course_folder
from course.grading.graded_notebook import graded_notebook
from course.grading.marks.gradebook import Marks, open_gradebook
from course.grading.marks.outcome import OUTCOME_FILE, Outcome
from course.grading.submission import TIMESTAMP_FILE, Submission
from course.support.files import write_atomically

Progress = Callable[[int, int], None]


def grade_class(
    root: Path,
    assignment: str,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    on_progress: Progress | None = None,
) -> list[Outcome]:
    """Grade whatever is new or changed, and return the outcome of every submission."""
    coursedir = course_folder.load_course(root)
    return grade(
        coursedir, assignment, jobs=jobs, scheduler=scheduler, force=force, on_progress=on_progress
    )


def grade(
    coursedir: CourseDirectory,
    assignment: str,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    create_students: bool = True,
    on_progress: Progress | None = None,
) -> list[Outcome]:
    if jobs is not None and jobs < 1:
        raise CourseError(f"The number of jobs must be 1 or more, not {jobs}.")
    grader = _Grader(coursedir, find_assignment(assignment))
    students = grader.students()
    with ExitStack() as stack:
        stack.enter_context(course_folder.sole_grader(coursedir, grader.assignment))
        # Started first, so that its imports overlap the gradebook's set-up.
        workers = stack.enter_context(
            cluster_workers(grader.setting, scheduler)
            if scheduler
            else local_workers(grader.setting, jobs)
        )
        marks = Marks(
            stack.enter_context(open_gradebook(coursedir)), grader.template, coursedir.config
        )
        if not create_students and (unknown := [s for s in students if not marks.has_student(s)]):
            raise CourseError(f"The gradebook has no student called {unknown[0]!r}.")
        outcomes: list[Outcome] = []
        report = on_progress or (lambda done, total: None)
        report(0, len(students))
        for outcome in grader.outcomes(students, workers, marks, force):
            outcomes.append(outcome)
            report(len(outcomes), len(students))
        marks.apply_penalties()
    return sorted(outcomes, key=lambda outcome: outcome.student)


def is_current(coursedir: CourseDirectory, outcome: Outcome) -> bool:
    """Whether what is in `submitted/` now is what this outcome was graded from."""
    return _submission(coursedir, outcome.student, outcome.assignment).digest() == outcome.work


def _submission(coursedir: CourseDirectory, student: str, assignment: str) -> Submission:
    path = course_folder.folder_for(coursedir, coursedir.submitted_directory, student, assignment)
    return Submission.read(path, assignment, coursedir.ignore)


@dataclass
class _InProgress:
    outcome: Outcome
    submission: Submission
    cells: list[Placed]
    new_work: bool


class _Grader:
    def __init__(self, coursedir: CourseDirectory, assignment: Assignment) -> None:
        self._coursedir, self.assignment = coursedir, assignment
        self.template = course_folder.read_template(coursedir, assignment)
        self.setting = course_folder.setting_for(coursedir, self.template)
        self._secret = course_folder.course_secret(coursedir)
        scheme = (self.template, self.setting.limits, self._secret, marking_code_digest())
        self._scheme = hashlib.sha256(repr(scheme).encode()).hexdigest()

    def students(self) -> list[str]:
        coursedir = self._coursedir
        pattern = coursedir.format_path(coursedir.submitted_directory, "\0", self.assignment.id)
        before, after = pattern.split("\0")
        wanted = coursedir.student_id
        found = glob.glob(glob.escape(before) + "*" + glob.escape(after))  # noqa: PTH207
        students = {path[len(before) : len(path) - len(after)] for path in found}
        students = {s for s in students if s == wanted or Path(s).match(wanted)}
        return sorted(students - set(coursedir.student_id_exclude.split(",")))

    def outcomes(
        self, students: list[str], workers: Workers, marks: Marks, force: bool
    ) -> Iterator[Outcome]:
        """Only a few submissions are in memory at once, however large the class."""
        marked = marks.students()
        running: dict[Future[Run], _InProgress] = {}

        def finish_some() -> Iterator[Outcome]:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield self._save(running.pop(future), future.result(), marks)

        for student in students:
            submission = _submission(self._coursedir, student, self.assignment.id)
            earlier, work = self._earlier_outcome(student), submission.digest()
            same_work = earlier is not None and earlier.work == work and student in marked
            if earlier and same_work and earlier.scheme == self._scheme and not force:
                yield earlier
                continue
            outcome = Outcome(student, self.assignment.id, "graded", work=work, scheme=self._scheme)
            cells, job = self._repair(submission, outcome)
            progress = _InProgress(outcome, submission, cells, new_work=not same_work)
            if job is None:
                yield self._save(progress, Run(), marks)
                continue
            running[workers.submit(job)] = progress
            if len(running) > 2 * workers.slots:
                yield from finish_some()
        while running:
            yield from finish_some()

    def _destination(self, student: str) -> Path:
        step = self._coursedir.autograded_directory
        return course_folder.folder_for(self._coursedir, step, student, self.assignment.id)

    def _earlier_outcome(self, student: str) -> Outcome | None:
        destination = self._destination(student)
        if not (destination / f"{self.assignment.id}.ipynb").exists():
            return None
        try:
            return Outcome.read(destination)
        except (ValueError, KeyError, TypeError):
            return None  # Damaged, so the submission is graded again.

    def _repair(self, submission: Submission, outcome: Outcome) -> tuple[list[Placed], Job | None]:
        outcome.repairs, outcome.flags = list(submission.repairs), list(submission.flags)
        try:
            if submission.notebook is None:
                raise CourseError("The submission holds no notebook.")
            saved = read_notebook(submission.notebook)
        except CourseError as error:
            outcome.status = "unreadable"
            outcome.flags.append(str(error))
            notice = Submitted("markdown", f"**Not graded.** {error} Below is the blank notebook.")
            return [Placed(notice), *repair([], self.template).cells], None
        prepared = prepare(saved, submission.files, self.template, self._secret)
        outcome.repairs += prepared.repairs
        outcome.flags += prepared.flags
        return prepared.cells, prepared.job

    def _save(self, progress: _InProgress, run: Run, marks: Marks) -> Outcome:
        """The outcome is removed first and written last, so a kill between them means a regrade."""
        outcome = replace(progress.outcome, flags=progress.outcome.flags + run.flags)
        outcome.results = [run.results[name] for name in self.setting.exercises if run.results]
        if outcome.flags and outcome.status == "graded":
            outcome.status = "needs review"
        notebook = graded_notebook(progress.cells, run, self.template)
        destination, timestamp = self._destination(outcome.student), progress.submission.timestamp
        earlier = self._earlier_outcome(outcome.student)
        # An instructor who has cleared these very flags is not asked again.
        reviewed = earlier is not None and not progress.new_work and earlier.flags == outcome.flags

        destination.mkdir(parents=True, exist_ok=True)
        (destination / OUTCOME_FILE).unlink(missing_ok=True)
        text = json.dumps(notebook, indent=1, sort_keys=True) + "\n"
        write_atomically(destination / f"{self.assignment.id}.ipynb", text.encode())
        (destination / TIMESTAMP_FILE).unlink(missing_ok=True)
        if timestamp:
            write_atomically(destination / TIMESTAMP_FILE, f"{timestamp} UTC".encode())
        marks.write(
            outcome.student,
            timestamp,
            notebook["cells"],
            run.results,
            flagged=None if reviewed else bool(outcome.flags),
            new_work=progress.new_work,
        )
        write_atomically(destination / OUTCOME_FILE, outcome.to_json().encode())
        return outcome
