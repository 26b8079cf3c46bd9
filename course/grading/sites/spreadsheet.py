"""Every detail of every student's marks, for a spreadsheet."""

from course.grading.marks.marksheet import Marksheet
from course.grading.marks.totals import Entry
from course.grading.pages.rendering import points
from course.grading.sites.export import Export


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
