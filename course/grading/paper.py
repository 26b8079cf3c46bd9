"""One student's attempt on its way through grading: what to run, and what the runs amount to."""

import hmac
from dataclasses import replace
from pathlib import PurePosixPath

from course.cells import is_test, name_of, role_of
from course.copy_number import copy_in
from course.errors import CourseError
from course.execution.job import Job, Run
from course.execution.notebooks.own_copy import can_carry_a_number
from course.execution.notebooks.recognition import likeness
from course.execution.notebooks.saved_notebook import SavedNotebook, Submitted, read_notebook
from course.execution.preparing.evidence import with_evidence
from course.execution.preparing.preparation import prepare
from course.execution.preparing.repair import Placed, blank_answers, repair
from course.grading.copying.solution import solution_flags
from course.grading.folder.submission import Submission
from course.grading.graded_notebook import graded_notebook
from course.grading.intake.hand_ins import HandIn
from course.grading.marks.outcome import Outcome
from course.grading.marks.recording import Graded
from course.grading.marks.scheme import Scheme, cell_key
from course.support.digests import digest_of

LEAST_LIKENESS = 0.5


class Paper:
    def __init__(self, scheme: Scheme, student: str, attempt: HandIn, submission: Submission):
        self._scheme, self._attempt, self._submission = scheme, attempt, submission
        self._outcome = outcome = Outcome(student, scheme.assignment.id, "graded")
        outcome.work, outcome.scheme = submission.digest(), scheme.digest
        outcome.flags += submission.flags
        self.jobs: dict[str, Job] = {}
        """By notebook, for those that can be run."""
        self._cells: dict[str, list[Placed]] = {}

        self._saved: dict[str, SavedNotebook] = {}
        self._unreadable: dict[str, str] = {}
        for file, content in submission.notebooks.items():
            try:
                self._saved[file] = read_notebook(content)
            except CourseError as error:
                self._unreadable[file] = str(error)
        files = self._match_files()
        for notebook in scheme.templates:
            if (file := files.get(notebook, "")) in self._saved:
                self._prepare(notebook, file)
            else:
                self._do_without(notebook, file, none_ran=not self._saved.keys() & files.values())
        if not self.jobs:
            outcome.status = "unreadable"

    def graded(self, runs: dict[str, Run]) -> Graded:
        outcome, templates = self._outcome, self._scheme.templates
        names = {item.key: item.id for item in self._scheme.items}
        for notebook in self.jobs:
            run = runs[notebook]
            self._say(notebook, flags=run.flags, repairs=run.notes)
            for name in map(name_of, filter(is_test, templates[notebook].cells)):
                outcome.results.append(
                    replace(run.results[name], exercise=names[cell_key(notebook, name)])
                )
        if outcome.flags and outcome.status == "graded":
            outcome.status = "needs review"
        notebooks = {
            notebook: graded_notebook(cells, runs.get(notebook, Run()), templates[notebook])
            for notebook, cells in self._cells.items()
        }
        return Graded(outcome, notebooks, self._content(), self._attempt, self._submission)

    def _match_files(self) -> dict[str, str]:
        """Which file is which of the assignment's notebooks."""
        templates, spare = self._scheme.templates, list(self._submission.notebooks)
        if len(templates) == 1:
            return dict(zip(templates, spare, strict=False))
        fits = {(name, file): self._fit(name, file) for name in templates for file in spare}
        files: dict[str, str] = {}
        for notebook, file in sorted(fits, key=fits.__getitem__, reverse=True):
            if file in spare and notebook not in files and fits[notebook, file]:
                files[notebook] = spare.pop(spare.index(file))
        for (notebook, file), fit in fits.items():
            if file in spare and fit >= LEAST_LIKENESS:
                self._say(
                    notebook, [f"Several copies came: graded {files[notebook]!r}, not {file!r}."]
                )
        return files

    def _fit(self, notebook: str, file: str) -> float:
        """Its cells count for more than its name, since two files' names may have been swapped."""
        exact, named = PurePosixPath(file).stem == notebook, notebook in file
        if file not in self._saved:
            return LEAST_LIKENESS * (exact + named)
        share = likeness(self._saved[file], self._scheme.templates[notebook].cells)
        return share + LEAST_LIKENESS * exact + named / 100

    def _prepare(self, notebook: str, file: str) -> None:
        scheme, outcome, own = self._scheme, self._outcome, self._submission.files
        template, saved = scheme.templates[notebook], self._saved[file]
        if replaced := own.keys() & scheme.students_files:
            template = replace(
                template, files=template.files | {name: own[name] for name in replaced}
            )
        origin = scheme.history.origin(saved, template)
        # Hidden inputs that one attempt has seen are of no use to a friend's, or to the next.
        secret = hmac.digest(scheme.secret, f"{outcome.student} {outcome.work}".encode(), "sha256")
        prepared = prepare(saved, own, template, secret, origin.newer)
        self.jobs[notebook], self._cells[notebook] = with_evidence(prepared, template)
        outcome.files.append(file)
        outcome.blank += [cell_key(notebook, name) for name in blank_answers(prepared.cells)]
        carried = copy_in(cell.source for cell in saved.cells)
        if can_carry_a_number(template.cells):
            outcome.copies[notebook] = carried.number
        outcome.borrowed += carried.others
        self._say(notebook, prepared.flags, prepared.repairs)
        self._say(notebook, solution_flags(saved, prepared.cells, template))
        lacking = {cell_key(notebook, name) for name in prepared.not_in_copy}
        excused = [item for item in scheme.items if item.key in lacking]
        outcome.not_in_copy += [item.key for item in excused]
        if excused and not origin.certain:
            outcome.flags.append(
                "It does not say which release it is a copy of. It looks like one that lacked "
                f"{', '.join(item.id for item in excused)}, so it is marked without them."
            )

    def _do_without(self, notebook: str, file: str, none_ran: bool) -> None:
        """A notebook that did not come scores nothing. One that is unreadable is marked by hand."""
        template, history = self._scheme.templates[notebook], self._scheme.history
        keys = [cell_key(notebook, name_of(cell)) for cell in template.cells if role_of(cell)]
        why = self._unreadable.get(file, "It was not handed in.")
        if not self._submission.notebooks:
            why = "The submission holds no notebook."
        if (
            not file
            and self._saved
            and all(history.predates(each, notebook) for each in self._saved.values())
        ):
            self._outcome.not_in_copy += keys
        elif none_ran or any(
            item.notebook == notebook and item.out_of for item in self._scheme.items
        ):
            student, assignment = self._outcome.student, self._outcome.assignment
            earlier = f"intake/{assignment}/earlier/{student}/"
            advice = f" If an attempt in {earlier} has it, copy it in beside the others."
            self._say(notebook, [why if file or none_ran else why + advice])
        if not file and not none_ran:
            self._outcome.blank += keys
        notice = Submitted("markdown", f"**Not graded.** {why} Below is the blank notebook.")
        self._cells[notebook] = [Placed(notice), *repair([], template).cells]

    def _say(self, notebook: str, flags: list[str], repairs: list[str] | None = None) -> None:
        lead = f"{notebook}: " if len(self._scheme.templates) > 1 else ""
        self._outcome.flags += [lead + flag for flag in flags]
        self._outcome.repairs += [lead + note for note in repairs or ()]

    def _content(self) -> str:
        """A digest of the student's cells and files, whatever outputs were saved with them."""
        if not self.jobs:
            return self._outcome.work
        cells = [cell for file in self._outcome.files for cell in self._saved[file].cells]
        written = [
            (c.cell_type, c.source.strip(), c.attachments) for c in cells if c.source.strip()
        ]
        return digest_of(written, self._submission.file_digests())
