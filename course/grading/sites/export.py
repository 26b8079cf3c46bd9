"""Marks as CSV: a full table for a spreadsheet, and the files that Canvas and Moodle import."""

import csv
import io
from dataclasses import dataclass, field

from course.grading.intake.roster import Roster, Student
from course.grading.marks.marksheet import Marksheet
from course.grading.marks.totals import Entry
from course.grading.pages.rendering import points

FORMULA_STARTS = tuple("=+-@＝＋－＠")


@dataclass
class Export:
    rows: list[list[str]]
    advice: list[str] = field(default_factory=list)
    left_out: list[tuple[str, str]] = field(default_factory=list)
    """Students, and why. An empty mark would erase whatever the site's gradebook already holds."""
    encoding: str = "utf-8"

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        csv.writer(text).writerows([map(as_text, row) for row in self.rows])
        return text.getvalue().encode(self.encoding, errors="replace")


def plain_table(sheet: Marksheet, entries: list[Entry]) -> Export:
    header = ["student", "last_name", "first_name", "email", "status", "total", "out_of"]
    header += ["marks_so_far", "late", "late_penalty", "submitted_utc"]
    rows = [[*header, *(item.id for item in sheet.items), "notes", "repairs"]]
    for entry in entries:
        student, scores = entry.student, {mark.id: mark.score for mark in entry.marks}
        notes = [*entry.problems, *entry.notes]
        if entry.awaiting:
            notes.append(f"Awaiting marking: {', '.join(mark.id for mark in entry.awaiting)}.")
        rows.append(
            [
                *(student.id, student.last_name, student.first_name, student.email),
                *(entry.status, points(entry.total), points(entry.out_of), points(entry.so_far)),
                *(entry.late, points(entry.penalty or None)),
                f"{entry.submitted:%Y-%m-%d %H:%M:%S}" if entry.submitted else "",
                *(points(scores.get(item.id)) for item in sheet.items),
                " ".join(notes),
                " ".join(entry.repairs),
            ]
        )
    # Excel reads UTF-8 only after a byte-order mark.
    return Export(rows, encoding="utf-8-sig")


def canvas_table(sheet: Marksheet, entries: list[Entry], column: str) -> Export:
    export = Export(
        [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column],
            ["Points Possible", "", "", "", "", points(sheet.out_of)],
        ],
        [f"Import it in Canvas under Grades. It sets {column!r} to {points(sheet.out_of)} points."],
    )
    for entry in entries:
        student = entry.student
        if entry.total is None:
            export.left_out.append((student.id, _why_not_final(entry)))
        else:
            name = student.name or student.id
            export.rows.append([name, student.lms_id, "", student.id, "", points(entry.total)])
    return export


def moodle_table(sheet: Marksheet, entries: list[Entry], roster: Roster | None) -> Export:
    """One file for both of Moodle's routes: the grading worksheet, and the gradebook's import."""
    maximum = (roster.out_of if roster else None) or sheet.out_of
    header = ["Identifier", "Full name", "Email address", "Grade", "Maximum Grade"]
    export = Export([[*header, "Last modified (grade)"]])
    listed = {student.id: student.participant for student in roster.students} if roster else {}
    without_number = 0
    for entry in entries:
        student = entry.student
        participant = listed.get(student.id) or _moodle_account(sheet, student)
        if entry.total is None:
            export.left_out.append((student.id, _why_not_final(entry)))
        elif not participant and not student.email:
            export.left_out.append((student.id, "no Moodle number or email address is known"))
        else:
            without_number += not participant
            name = f"{student.first_name} {student.last_name}".strip()
            identifier = f"Participant {participant}" if participant else ""
            grade = points(entry.total * maximum / sheet.out_of)
            export.rows.append([identifier, name, student.email, grade, points(maximum), "-"])

    if without_number:
        export.advice.append(
            "Import it under Grades, matching students by email address. It will not do as a "
            f"grading worksheet: Moodle's number is unknown for {without_number} of the students."
        )
    else:
        export.advice.append("Upload it to the assignment as a grading worksheet.")
    if maximum != sheet.out_of:
        export.advice.append(
            f"Marks are scaled from {points(sheet.out_of)} to Moodle's {points(maximum)}."
        )
    elif not roster or not roster.out_of:
        export.advice.append(f"First set its maximum grade in Moodle to {points(maximum)}.")
    return export


def _moodle_account(sheet: Marksheet, student: Student) -> str:
    receipt = sheet.records.receipt(student.id)
    return receipt.account if receipt and receipt.source == "Moodle" else ""


def _why_not_final(entry: Entry) -> str:
    return "awaiting manual marks" if entry.awaiting and not entry.problems else entry.status


def as_text(value: str) -> str:
    """A leading apostrophe stops a spreadsheet from running text as a formula."""
    return f"'{value}" if value != "-" and value.lstrip().startswith(FORMULA_STARTS) else value
