"""The file that Canvas's gradebook imports. Canvas stores each mark as it stands."""

import re

from course.assignments import Assignment, assignments_in
from course.errors import CourseError
from course.grading.folder.layout import source_folder
from course.grading.intake.roster import Column
from course.grading.marks.marksheet import Marksheet
from course.grading.marks.totals import Entry
from course.grading.pages.rendering import points
from course.grading.sites.export import Export, Sent, why_not_final
from course.support.tables import plain_key, read_number

SITE = "canvas"


def canvas_table(sheet: Marksheet, entries: list[Entry], wanted: str | None) -> Export:
    """`wanted` is the column's title, heading or id. It is remembered."""
    sent, roster = Sent.read(sheet.records.folder, SITE), sheet.roster()
    columns = roster.columns if roster else []
    column = _column(sheet, columns, wanted, sent.column)
    heading = column.heading if column else wanted or _title(sent.column) or sheet.assignment
    maximum = _maximum(column) if column and column.maximum else None
    if column or wanted:
        sent.column = heading

    export = Export(
        [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", heading]], sent=sent
    )
    export.rows.append(["Points Possible", "", "", "", "", points(maximum or sheet.out_of)])
    export.advice.append(f"Import it in Canvas under Grades, where it fills {heading!r}.")
    if maximum is None:
        export.advice.append(_unknown_column(sheet, columns))
    elif maximum != sheet.out_of:
        scales = f"{points(sheet.out_of)} to Canvas's {points(maximum)}"
        export.advice.append(f"Marks are scaled from {scales}.")
    for entry in entries:
        student = entry.student
        place = f"{column.id if column else ''}/{student.id}"
        if entry.total is None:
            export.leave_out(student.id, why_not_final(entry), place)
            continue
        share = entry.total / sheet.out_of
        mark = points(share * maximum) if maximum else f"{round(100 * share, 4):g}%"
        row = [student.name or student.id, student.lms_id, "", student.id, "", mark]
        export.add(row, mark, place)
    return export


def _column(
    sheet: Marksheet, columns: list[Column], wanted: str | None, remembered: str
) -> Column | None:
    """The gradebook's column for this assignment. None if the one that is meant is not listed."""
    name = wanted or remembered
    fitting = _called(name, columns) if name else []
    # A remembered column that had an id, and has gone, was last term's.
    if not columns or (not fitting and name and (wanted or name == _title(name))):
        return None
    fitting = fitting or _suggested(sheet, columns)
    if len(fitting) != 1:
        raise CourseError(
            f"It is not clear which of Canvas's columns is {sheet.assignment}. Name it with "
            f"--column. The roster has: {_listed(fitting or columns)}."
        )
    return fitting[0]


def _called(name: str, columns: list[Column]) -> list[Column]:
    """Canvas keeps a column's id when it is renamed, and its title when the course is copied."""
    by_id = [c for c in columns if name == c.id or name.endswith(f"({c.id})")]
    titles = (name, _title(name))
    exact = [c for c in columns if c.title == name] or [c for c in columns if c.title in titles]
    return by_id or exact or [c for c in columns if plain_key(c.title) == plain_key(name)]


def _suggested(sheet: Marksheet, columns: list[Column]) -> list[Column]:
    """Those titled for the assignment, or else the only one. Never another assignment's."""
    others = [
        each
        for each in assignments_in(source_folder(sheet.coursedir))
        if each.id != sheet.assignment
    ]
    sent = [Sent.read(sheet.records.folder.with_name(each.id), SITE).column for each in others]
    taken = [column for name in sent if name for column in _called(name, columns)]
    taken += [c for c in columns if any(_is_titled_for(o, c) for o in others)]
    titled = [column for column in columns if _is_titled_for(sheet.scheme.assignment, column)]
    given_here = [column for column in columns if column.given_here]
    only = given_here if len(given_here) == 1 else []
    return [column for column in titled or only if column not in taken]


def _is_titled_for(assignment: Assignment, column: Column) -> bool:
    number, (lead, _, title) = assignment.number, assignment.title.rpartition(": ")
    leads = ["", lead, assignment.id]
    leads += [] if number is None else [f"module {number}", f"module {number:02}"]
    titles = {plain_key(lead + ending) for lead in leads for ending in ("", title)}
    return plain_key(column.title) in titles - {""}


def _maximum(column: Column) -> float:
    maximum = read_number(column.maximum, f"The roster's Points Possible for {column.heading!r}")
    if not maximum:
        raise CourseError(
            f"{column.heading!r} is worth no points in Canvas. Set its points there, export the "
            "gradebook again, and give it to `course grade` as --roster."
        )
    return maximum


def _unknown_column(sheet: Marksheet, columns: list[Column]) -> str:
    return (
        "The roster does not say what that column is worth, so the marks are percentages, which "
        "Canvas turns into its points. If no published assignment has that title, Canvas asks you "
        f"to choose one, or to make one worth {points(sheet.out_of)} points."
        + (f" The roster has: {_listed(columns)}." if columns else "")
    )


def _title(heading: str) -> str:
    return re.sub(r"\s*\(\d+\)$", "", heading)


def _listed(columns: list[Column]) -> str:
    return ", ".join(repr(column.heading) for column in columns)
