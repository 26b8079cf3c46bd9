"""Where each student stands. Feedback, exports, the report and the closing table all read this."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook, MissingEntry, SubmittedAssignment
from nbgrader.coursedir import CourseDirectory

from course.assignments import find_assignment
from course.checking.result import Result
from course.grading.course_folder import folder_for, source_notebook
from course.grading.intake.records import Records
from course.grading.intake.roster import Roster, Student, gradebook_roster
from course.grading.marks.outcome import Outcome, SubmissionStatus
from course.grading.pipeline import is_current


@dataclass(frozen=True)
class Item:
    """A cell that is worth points."""

    id: str
    title: str
    out_of: float


@dataclass(frozen=True)
class Mark(Item):
    score: float | None
    """None while it awaits marking."""
    by_hand: bool
    result: Result | None

    @property
    def awaiting(self) -> bool:
        return self.score is None

    @property
    def verdict(self) -> str:
        if self.awaiting:
            return "awaiting marking"
        if self.by_hand:
            return "marked by your instructor"
        return self.result.status if self.result else "" if self.score else "not attempted"


@dataclass
class Entry:
    student: Student
    out_of: float
    status: SubmissionStatus = "missing"
    problems: list[str] = field(default_factory=list)
    """Why the instructor should look, other than to mark the manual cells."""
    repairs: list[str] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    comments: dict[str, str] = field(default_factory=dict)
    so_far: float | None = None
    """After any late penalty. None if nothing was run."""
    penalty: float = 0
    submitted: datetime | None = None
    late: str = ""

    @property
    def awaiting(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.awaiting]

    @property
    def total(self) -> float | None:
        """The final mark, if there is one yet."""
        return self.so_far if self.status == "graded" else None


class Marksheet:
    def __init__(self, coursedir: CourseDirectory, gradebook: Gradebook, assignment: str) -> None:
        self.assignment = assignment
        self.title = find_assignment(assignment).title
        self.records = Records(Path(coursedir.root), assignment)
        self._coursedir, self._gradebook = coursedir, gradebook
        self.items = _items(source_notebook(coursedir, assignment))
        self.out_of = sum(item.out_of for item in self.items)

    def folder(self, step: str, student: str) -> Path:
        return folder_for(self._coursedir, step, student, self.assignment)

    def roster(self) -> Roster | None:
        return self.records.roster(self._gradebook)

    def entries(self) -> list[Entry]:
        """Everyone on the roster, and anyone else who has handed something in."""
        enrolled = gradebook_roster(self._gradebook)
        known = {student.id: student for student in enrolled.students}
        expected = {s.id: s for s in (self.roster() or enrolled).students}
        submitted = Path(self._coursedir.root, self._coursedir.submitted_directory)
        handed_in = {folder.parent.name for folder in submitted.glob(f"*/{self.assignment}")}
        handed_in |= {s.student_id for s in self._gradebook.assignment_submissions(self.assignment)}
        return [
            self.entry(known.get(id) or expected.get(id) or Student(id))
            for id in sorted({*expected, *handed_in})
        ]

    def entry(self, student: Student) -> Entry:
        entry = Entry(student, self.out_of)
        handed_in = self.folder(self._coursedir.submitted_directory, student.id)
        graded = self.folder(self._coursedir.autograded_directory, student.id)
        try:
            outcome = Outcome.read(graded)
        except (ValueError, KeyError, TypeError):
            outcome = None  # Damaged. The next run grades it again.
        if outcome is None and not handed_in.exists():
            entry.problems = ["Nothing was handed in."]
            if any(self.records.unmatched.glob("*")):
                entry.problems = ["No work found. It may be among the unmatched files."]
            return entry
        try:
            submission = self._gradebook.find_submission(self.assignment, student.id)
        except MissingEntry:
            submission = None
        receipt = self.records.receipt(student.id)
        entry.late = "yes" if receipt and receipt.late else ""
        if submission:
            entry.submitted = submission.timestamp
            entry.late = _how_late(submission.total_seconds_late) or entry.late

        stale = outcome and handed_in.exists() and not is_current(self._coursedir, outcome)
        if stale or not outcome or not submission:
            entry.status = "needs review"
            entry.problems = ["The latest work is not graded yet. Run `course grade` again."]
            return entry
        self._add_marks(entry, submission, outcome)
        # Unreadable work has a mark only once the instructor has given every part of it by hand.
        if outcome.status == "unreadable" and entry.status != "graded":
            entry.status, entry.problems = "unreadable", outcome.flags
            entry.marks, entry.so_far = [], None
        return entry

    def _add_marks(self, entry: Entry, submission: SubmittedAssignment, outcome: Outcome) -> None:
        notebooks = submission.notebooks
        grades = {grade.name: grade for notebook in notebooks for grade in notebook.grades}
        results = {result.exercise: result for result in outcome.results}
        for item in self.items:
            grade = grades.get(item.id)
            score = None if grade is None or grade.needs_manual_grade else grade.score
            by_hand = bool(grade and (grade.manual_score is not None or grade.extra_credit))
            entry.marks.append(
                Mark(item.id, item.title, item.out_of, score, by_hand, results.get(item.id))
            )
        comments = (comment for notebook in notebooks for comment in notebook.comments)
        entry.comments = {c.name: c.manual_comment for c in comments if c.manual_comment}
        entry.repairs = outcome.repairs

        counted = {item.id for item in self.items}
        earned = sum(mark.score or 0 for mark in entry.marks)
        earned += sum(grade.extra_credit or 0 for id, grade in grades.items() if id not in counted)
        entry.penalty = min(earned, sum(n.late_submission_penalty or 0 for n in notebooks))
        entry.so_far = earned - entry.penalty
        if any(notebook.flagged for notebook in notebooks):
            entry.problems = outcome.flags or ["Flagged in Formgrader."]
        entry.status = "needs review" if entry.problems or entry.awaiting else "graded"


def _items(source: Path) -> list[Item]:
    """The cells worth points, in notebook order, each named after the heading above it."""
    items, heading, uses = [], "", Counter[str]()
    for cell in nbformat.read(source, as_version=4).cells:
        role = cell.metadata.get("nbgrader", {})
        if cell.cell_type == "markdown" and not role.get("solution"):
            prose = re.sub(r"(?s)```.*?```", "", cell.source)
            heading = [heading, *re.findall(r"(?m)^#+ +(.+)", prose)][-1].replace("`", "")
        if (role.get("grade") or role.get("task")) and role.get("points"):
            title = f"{heading} ({role['grade_id']})" if uses[heading] else heading
            uses[heading] += 1
            items.append(
                Item(role["grade_id"], title if heading else role["grade_id"], role["points"])
            )
    return items


def _how_late(seconds: float) -> str:
    return f"by {timedelta(seconds=max(1, round(seconds)))}" if seconds else ""
