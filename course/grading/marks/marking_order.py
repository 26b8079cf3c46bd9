"""The order in which one notebook's submissions are marked, and finding the next one to open."""

from collections.abc import Callable
from dataclasses import dataclass

from nbgrader import api
from sqlalchemy import select

from course.grading.marks.marksheet import Marksheet
from course.grading.marks.totals import Entry

NEAR = 50


@dataclass(frozen=True)
class Place:
    """One student's copy of one notebook."""

    id: str
    """The gradebook's, which is random. Going by it keeps the order anonymous."""
    assignment: str
    notebook: str
    student: str


_PLACES = (
    select(
        api.SubmittedNotebook.id,
        api.Assignment.name,
        api.Notebook.name,
        api.SubmittedAssignment.student_id,
    )
    .join_from(api.SubmittedNotebook, api.Notebook)
    .join_from(api.SubmittedNotebook, api.SubmittedAssignment)
    .join_from(api.Notebook, api.Assignment)
    .order_by(api.SubmittedNotebook.id)
)


def find_place(gradebook: api.Gradebook, id: str) -> Place | None:
    row = gradebook.db.execute(_PLACES.where(api.SubmittedNotebook.id == id)).first()
    return Place(*row) if row else None


def places(sheet: Marksheet, notebook: str) -> list[Place]:
    query = _PLACES.where(api.Assignment.name == sheet.assignment, api.Notebook.name == notebook)
    return [Place(*row) for row in sheet.gradebook.db.execute(query)]


def destination(sheet: Marksheet, start: Place, way: str, key: str = "") -> Place | None:
    """Where `way` leads, if anywhere. With a `key`, only that question counts as unmarked."""
    order = places(sheet, start.notebook)
    before, after = order[: order.index(start)], order[order.index(start) + 1 :]

    def unmarked(entry: Entry) -> bool:
        # Unreadable work lists no marks until every one has been given.
        return entry.status == "unreadable" or any(
            mark.notebook == start.notebook and key in ("", mark.key) for mark in entry.awaiting
        )

    if way == "unmarked":
        outsiders = set(sheet.outsiders())
        return _first(sheet, [p for p in (*after, *before) if p.student not in outsiders], unmarked)
    ahead = before[::-1] if way.startswith("prev") else after
    if way.endswith("incorrect"):
        return _first(sheet, ahead, lambda entry: failed_tests(entry, start.notebook))
    return next(iter(ahead), None)


def failed_tests(entry: Entry, notebook: str) -> bool:
    checked = (m for m in entry.marks if m.notebook == notebook and m.automatic and not m.excused)
    return any((mark.auto_score or 0) < mark.out_of for mark in checked)


def _first(sheet: Marksheet, ahead: list[Place], wanted: Callable[[Entry], bool]) -> Place | None:
    # It is usually the very next or near it, and a few entries are quicker to read than a class's.
    for part in (ahead[:1], ahead[1:NEAR], ahead[NEAR:]):
        some = {place.student: place for place in part}
        found = {entry.student.id for entry in sheet.entries(some) if wanted(entry)}
        if found:
            return next(place for student, place in some.items() if student in found)
    return None
