"""One student's attempt on its way through grading: what to run, and what the run amounts to."""

from course.errors import CourseError
from course.execution.evidence import with_evidence
from course.execution.fingerprint import digest_of
from course.execution.job import Job, Run
from course.execution.preparation import prepare
from course.execution.repair import Placed, repair
from course.execution.saved_notebook import Submitted, read_notebook
from course.execution.template import is_check, name_of
from course.grading.graded_notebook import graded_notebook
from course.grading.intake.hand_ins import HandIn
from course.grading.marks.outcome import Outcome
from course.grading.marks.recording import Graded
from course.grading.marks.scheme import Scheme
from course.grading.submission import Submission


class Paper:
    def __init__(self, scheme: Scheme, student: str, attempt: HandIn, submission: Submission):
        self._attempt, self._submission = attempt, submission
        self._name = name = scheme.assignment.id
        self._template = template = scheme.templates[name]
        self._outcome = outcome = Outcome(student, name, "graded", flags=list(submission.flags))
        outcome.work, outcome.scheme = submission.digest(), scheme.digest
        self.job: Job | None = None
        """None if there is nothing that can be run."""
        try:
            if submission.notebook is None:
                raise CourseError("The submission holds no notebook.")
            saved = read_notebook(submission.notebook)
        except CourseError as error:
            outcome.status, self._content = "unreadable", outcome.work
            outcome.flags.append(str(error))
            notice = Submitted("markdown", f"**Not graded.** {error} Below is the blank notebook.")
            self._cells = [Placed(notice), *repair([], template).cells]
            return

        cells = [(c.cell_type, c.source.strip(), c.attachments) for c in saved.cells]
        self._content = digest_of([cell for cell in cells if cell[1]], submission.file_digests())
        origin = scheme.history.origin(saved, name, template)
        prepared = prepare(saved, submission.files, template, scheme.secret, origin.newer)
        self.job, self._cells = with_evidence(prepared, template)
        outcome.files, outcome.repairs = [submission.name], prepared.repairs
        outcome.flags += prepared.flags
        excused = [item for item in scheme.items if item.id in prepared.not_in_copy]
        outcome.not_in_copy = [item.key for item in excused]
        if excused and not origin.certain:
            outcome.flags.append(
                "It does not say which release it is a copy of. It looks like one that lacked "
                f"{', '.join(item.id for item in excused)}, so it is marked without them."
            )

    def graded(self, run: Run) -> Graded:
        outcome = self._outcome
        outcome.flags += run.flags
        outcome.repairs += run.notes
        checks = map(name_of, filter(is_check, self._template.cells))
        outcome.results = [run.results[name] for name in checks if self.job]
        if outcome.flags and outcome.status == "graded":
            outcome.status = "needs review"
        notebooks = {self._name: graded_notebook(self._cells, run, self._template)}
        return Graded(outcome, notebooks, self._content, self._attempt, self._submission)
