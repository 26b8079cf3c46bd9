"""Formgrader's lists, with the marksheet's figures in place of nbgrader's own sums."""

from collections import defaultdict
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from nbgrader import api as tables
from nbgrader.apps.api import NbGraderAPI
from nbgrader.server_extensions.formgrader.base import BaseHandler
from nbgrader.utils import as_timezone
from sqlalchemy import select

from course.grading.folder.gradebook import open_gradebook
from course.grading.folder.layout import course_of
from course.grading.marks.marking_order import failed_tests
from course.grading.marks.totals import Entry
from course.grading.nbgrader.formgrader import WAIT_SECONDS, formgraders_config
from course.grading.nbgrader.list_figures import SCORES, Listed, Row, read_listed
from course.grading.nbgrader.wrapping import Stock, instead_of
from course.grading.pages.marking import total_in_words
from course.grading.pages.rendering import render


@instead_of(NbGraderAPI, "get_assignment")
def _assignment(api: NbGraderAPI, stock: Stock, assignment_id: str, released: Any = None) -> Any:
    row = stock(assignment_id, released)
    if row is None or not (row["id"] or row["num_submissions"]):
        return row
    listed = read_listed(api, assignment_id)
    return listed.or_problem(row, listed.averages())


@instead_of(NbGraderAPI, "get_notebooks")
def _notebooks(api: NbGraderAPI, stock: Stock, assignment_id: str) -> list[Row]:
    listed = read_listed(api, assignment_id)
    return [listed.or_problem(row, listed.averages(row["name"])) for row in stock(assignment_id)]


@instead_of(NbGraderAPI, "get_autograded_students")
def _autograded(api: NbGraderAPI, _: Stock, assignment_id: str) -> set[str]:
    return {
        id for id, entry in read_listed(api, assignment_id).entries.items() if _is_graded(entry)
    }


@instead_of(NbGraderAPI, "get_submissions")
def _submissions(api: NbGraderAPI, _: Stock, assignment_id: str) -> list[Row]:
    listed = read_listed(api, assignment_id)
    students = sorted(listed.entries or api.get_submitted_students(assignment_id))
    return [_submission_row(api, listed, assignment_id, student) for student in students]


@instead_of(NbGraderAPI, "get_submission")
def _submission(
    api: NbGraderAPI, _: Stock, assignment_id: str, student_id: str, *__: Any, **___: Any
) -> Row:
    return _submission_row(
        api, read_listed(api, assignment_id, student_id), assignment_id, student_id
    )


def _submission_row(api: NbGraderAPI, listed: Listed, assignment: str, student: str) -> Row:
    entry, stored = listed.entries.get(student), listed.stored.get(student)
    time = entry and entry.submitted
    row = _who(student, entry) | {
        "id": stored and stored.id,
        "name": assignment,
        "timestamp": time and time.isoformat(),
        "display_timestamp": time
        and as_timezone(time, api.timezone).strftime(api.timestamp_format),
        "autograded": bool(entry and _is_graded(entry)),
    }
    if not entry:
        row["submitted"] = student in api.get_submitted_students(assignment)
        return listed.or_problem(row | listed.maxima() | dict.fromkeys(SCORES))
    return row | listed.scores(entry) | {"submitted": entry.status != "missing"}


@instead_of(NbGraderAPI, "get_notebook_submissions")
def _notebook_submissions(
    api: NbGraderAPI, stock: Stock, assignment_id: str, notebook_id: str
) -> list[Row]:
    listed = read_listed(api, assignment_id)
    if listed.problem:
        return [*map(listed.or_problem, stock(assignment_id, notebook_id))]
    students = [id for id, stored in listed.stored.items() if notebook_id in stored.notebooks]
    rows = sorted((_notebook_row(listed, id, notebook_id) for id in students), key=itemgetter("id"))
    return [row | {"index": index} for index, row in enumerate(rows)]


@instead_of(NbGraderAPI, "get_student_notebook_submissions")
def _students_notebooks(
    api: NbGraderAPI, stock: Stock, student_id: str, assignment_id: str
) -> list[Row]:
    listed = read_listed(api, assignment_id, student_id)
    if student_id not in listed.stored:
        return [*map(listed.or_problem, stock(student_id, assignment_id))]
    notebooks = sorted(listed.stored[student_id].notebooks)
    return [_notebook_row(listed, student_id, notebook) for notebook in notebooks]


def _notebook_row(listed: Listed, student: str, notebook: str) -> Row:
    entry, stored = listed.entries[student], listed.stored[student]
    row = {"id": stored.notebooks[notebook].id, "name": notebook, "flagged": stored.flagged}
    row["failed_tests"] = failed_tests(entry, notebook)
    return row | _who(student, entry) | listed.scores(entry, notebook)


@instead_of(NbGraderAPI, "get_students")
def _students(api: NbGraderAPI, stock: Stock) -> list[Row]:
    return _with_course_totals(api, stock())


@instead_of(NbGraderAPI, "get_student")
def _student(api: NbGraderAPI, stock: Stock, student_id: str, submitted: Any = None) -> Any:
    row = stock(student_id, submitted)
    return row and _with_course_totals(api, [row], student_id)[0]


def _with_course_totals(
    api: NbGraderAPI, rows: Sequence[Row], only: str | None = None
) -> list[Row]:
    """Each student's sum over the gradebook's assignments, withheld if any part of it is."""
    with open_gradebook(course_of(api), WAIT_SECONDS) as gradebook:
        names = set(gradebook.db.scalars(select(tables.Assignment.name)))
    so_far, withheld, out_of = defaultdict[str, float](float), defaultdict(list), 0.0
    for name in sorted(api.get_source_assignments()):
        submitted = api.get_submitted_students(name)
        if name not in names and not submitted:
            continue
        listed = read_listed(api, name, only)
        out_of += listed.maxima()["max_score"]
        for student in submitted if listed.problem else ():
            withheld[student].append(f"{name}: {listed.problem}")
        for student, entry in listed.entries.items():
            so_far[student] += entry.so_far or 0
            if entry.total is None and entry.status != "missing":
                withheld[student].append(f"{name}: {entry.status}")

    def figures(student: str) -> Row:
        total = None if withheld[student] else round(so_far[student], 6)
        shown = {"score": total_in_words(total, so_far[student], out_of)}
        return {"score": total, "max_score": out_of, "shown": shown, "why": withheld[student]}

    return [row | figures(row["id"]) for row in rows]


@instead_of(BaseHandler, "render", formgraders_config)
def _page_with_our_words(_: BaseHandler, stock: Stock, name: str, **values: Any) -> str:
    page: str = stock(name, **values)
    if not name.startswith(("gradebook_", "manage_students", "manage_submissions")):
        return page
    return page.replace("</body>", f"<script>{render('lists.js')}</script></body>")


def _is_graded(entry: Entry) -> bool:
    return not entry.stale and entry.status != "missing"


def _who(student: str, entry: Entry | None) -> Row:
    last, first = (entry.student.last_name, entry.student.first_name) if entry else ("", "")
    return {"student": student, "last_name": last or None, "first_name": first or None}
