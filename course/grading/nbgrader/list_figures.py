"""One assignment's marksheet, in the columns of Formgrader's lists.

A score that is not final is None, and a row's `shown` has the words to put in its column.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from nbgrader.apps.api import NbGraderAPI

from course.cells import name_of, role_of
from course.errors import CourseError
from course.grading.folder.layout import course_of, students_in
from course.grading.marks.marksheet import open_marksheet
from course.grading.marks.scheme import Item, Scheme, cell_key
from course.grading.marks.stored import Stored
from course.grading.marks.totals import Entry
from course.grading.nbgrader.formgrader import WAIT_SECONDS
from course.grading.pages.marking import total_in_words
from course.grading.pages.rendering import points

Row = dict[str, Any]
SCORES = ("score", "code_score", "written_score", "task_score")


@dataclass
class Listed:
    """One assignment's marksheet, for those who have work in it."""

    entries: dict[str, Entry] = field(default_factory=dict)
    stored: dict[str, Stored] = field(default_factory=dict)
    outsiders: Collection[str] = ()
    columns: dict[str, list[Item]] = field(default_factory=dict)
    """The questions behind each of `SCORES`."""
    problem: str = ""
    """Why there is no marksheet."""

    def maxima(self, notebook: str | None = None) -> Row:
        return {
            f"max_{score}": sum(item.out_of for item in self._items(score, notebook))
            for score in SCORES
        }

    def scores(self, entry: Entry, notebook: str | None = None) -> Row:
        """The whole is after any penalty and scaling. Its parts are as they were marked."""
        row, marks = self.maxima(notebook), {mark.key: mark for mark in entry.marks}
        shown = {}
        for score in SCORES[1:]:
            part = [marks[item.key] for item in self._items(score, notebook) if item.key in marks]
            row[score] = sum(mark.score or 0 for mark in part)
            if entry.so_far is None or any(mark.awaiting for mark in part):
                row[score], shown[score] = None, f"– / {points(row[f'max_{score}'])}"
        so_far = entry.so_far
        if notebook and so_far is not None:
            so_far = round(entry.earned.get(notebook, 0) - entry.penalties.get(notebook, 0), 6)
        row["score"] = None if entry.total is None else so_far
        shown["score"] = total_in_words(row["score"], so_far, row["max_score"])
        if entry.stale or entry.status == "missing":
            shown["score"] = "needs autograding" if entry.stale else "–"
        waiting = entry.status in ("needs review", "unreadable") and not entry.stale
        return row | {"shown": shown, "why": entry.problems, "needs_manual_grade": waiting}

    def averages(self, notebook: str | None = None) -> Row:
        """Over the class's final totals."""
        entries = [entry for id, entry in self.entries.items() if id not in self.outsiders]
        rows = [self.scores(entry, notebook) for entry in entries]
        final, row, shown = [r for r in rows if r["score"] is not None], self.maxima(notebook), {}
        for score in SCORES:
            mean = row[f"average_{score}"] = fmean(r[score] for r in final) if final else None
            shown[score] = f"{points(mean) or '–'} / {points(row[f'max_{score}'])}"
        if len(final) < len(rows):
            shown["score"] += f" ({len(final)} of {len(rows)} final)"
        waiting = any(each["needs_manual_grade"] for each in rows)
        return row | {"shown": shown, "needs_manual_grade": waiting}

    def or_problem(self, row: Row, figures: Row | None = None) -> Row:
        """nbgrader's row with our figures or, if there is no marksheet, with none and the cause."""
        if not self.problem:
            return row | (figures or {})
        hidden = {name: None for name in row if name.removeprefix("average_") in SCORES}
        shown = dict.fromkeys(SCORES, "–") | {"score": "unavailable"}
        waiting = {"needs_manual_grade": True, "why": [self.problem]}
        return row | hidden | waiting | {"shown": shown | {"status": self.problem}}

    def _items(self, score: str, notebook: str | None) -> list[Item]:
        return [item for item in self.columns.get(score, ()) if notebook in (None, item.notebook)]


def read_listed(api: NbGraderAPI, assignment: str, student: str | None = None) -> Listed:
    coursedir = course_of(api)
    try:
        with open_marksheet(coursedir, assignment, WAIT_SECONDS) as sheet:
            if sheet.assignment != assignment:  # A folder called "1" is not module 1.
                raise CourseError(f"There is no assignment called {assignment!r}.")
            stored = sheet.stored(student)
            submitted = students_in(coursedir, coursedir.submitted_directory, assignment)
            entries = sheet.entries([student] if student else {*stored, *submitted})
            by_student = {entry.student.id: entry for entry in entries}
            return Listed(by_student, stored, set(sheet.outsiders()), _columns(sheet.scheme))
    except (CourseError, OSError) as error:
        return Listed(problem=str(error))


def _columns(scheme: Scheme) -> dict[str, list[Item]]:
    kinds = {
        cell_key(notebook, name_of(cell)): "task"
        if role_of(cell).get("task")
        else cell["cell_type"]
        for notebook, template in scheme.templates.items()
        for cell in template.cells
    }
    columns = {"score": scheme.items}
    for score, kind in zip(SCORES[1:], ("code", "markdown", "task"), strict=True):
        columns[score] = [item for item in scheme.items if kinds[item.key] == kind]
    return columns
