"""`course export`: the marks as a table, and the feedback as an upload."""

from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from course.errors import CourseError
from course.grading import terminal
from course.grading.commands import (
    MARKS_FOLDER,
    assignment_called,
    class_entries,
    graded_assignments,
    open_course,
    open_graded,
    refresh_feedback,
    student_called,
)
from course.grading.intake import Intake
from course.grading.marks.marksheet import Marksheet
from course.grading.marks.members import by_student
from course.grading.marks.totals import Entry
from course.grading.sites import returning
from course.grading.sites.blackboard import blackboard_table
from course.grading.sites.brightspace import brightspace_table
from course.grading.sites.canvas import canvas_table
from course.grading.sites.moodle import moodle_table
from course.grading.sites.spreadsheet import AllAssignments, plain_table

WITH_COLUMNS = {
    "blackboard": blackboard_table,
    "brightspace": brightspace_table,
    "canvas": canvas_table,
}
WITHOUT_COLUMNS = {"moodle": moodle_table, "plain": plain_table}


def export(
    assignment: str | None = None,
    to: str | None = None,
    column: str | None = None,
    out: Path | None = None,
    feedback: bool = False,
    students: list[str] | None = None,
    in_one: bool = False,
) -> None:
    coursedir = open_course()
    names = (
        [assignment_called(coursedir, assignment)] if assignment else graded_assignments(coursedir)
    )
    if not names:
        raise CourseError("Nothing has been graded yet. Run `course grade` first.")
    if in_one:
        if assignment or to not in (None, "plain") or column or feedback or students:
            raise CourseError("--all writes one plain table of everything, and takes only --out.")
        return export_all(coursedir, out)
    if len(names) > 1 and (out or column):
        raise CourseError(
            f"--out and --column need one assignment: {', '.join(names)}. For one table of them "
            "all, add --all."
        )
    if column and to not in WITH_COLUMNS:
        raise CourseError(f"--column needs --to {' or --to '.join(sorted(WITH_COLUMNS)[::-1])}.")
    refusals = []
    for name in names:
        with open_graded(coursedir, name) as sheet:
            entries = class_entries(sheet)
            refresh_feedback(sheet, entries)
            try:
                chosen = sorted({student_called(sheet, each) for each in students or ()})
                # The whole class's files are the record, so a few students' go beside them.
                stem = Path(MARKS_FOLDER, "-".join([name, *chosen[:3]]))
                marks = [
                    e for e in by_student(sheet, entries) if e.student.id in chosen or not chosen
                ]
                ending = "" if to in (None, "plain") else f"-{to}"
                path = out if out and not feedback else Path(f"{stem}{ending}.csv")
                _export_marks(sheet, marks, to or "plain", column, path)
                if feedback:
                    _export_feedback(sheet, entries, to, out, stem, chosen)
            except CourseError as refusal:
                refusals.append(str(refusal))
                continue
            terminal.print_unmatched(Intake(), sheet.records)
            terminal.print_outsiders(sheet)
    if refusals:
        raise CourseError("\n".join(refusals))


def export_all(coursedir: CourseDirectory, out: Path | None) -> None:
    table = AllAssignments()
    for name in graded_assignments(coursedir):
        with open_graded(coursedir, name) as sheet:
            table.add(sheet, by_student(sheet, class_entries(sheet)))
    path, export = out or Path(MARKS_FOLDER, "all-assignments.csv"), table.export()
    export.save(path)
    terminal.say("\n".join([f"Wrote {path}.", *export.advice]))


def _export_marks(
    sheet: Marksheet, entries: list[Entry], to: str, column: str | None, path: Path
) -> None:
    if to in WITH_COLUMNS:
        table = WITH_COLUMNS[to](sheet, entries, column)
    else:
        table = WITHOUT_COLUMNS[to](sheet, entries)
    table.save(path)
    terminal.print_export(path, table, entries)


def _export_feedback(
    sheet: Marksheet,
    entries: list[Entry],
    to: str | None,
    out: Path | None,
    stem: Path,
    chosen: list[str],
) -> None:
    def people_in(entry: Entry) -> list[str]:
        return sheet.groups.get(entry.student.id, [entry.student.id])

    absent = (entry.student.id for entry in entries if entry.status == "missing")
    waiting = [*filter(sheet.is_open_to, absent)]
    if chosen:
        entries = [entry for entry in entries if set(chosen) & set(people_in(entry))]
    everyone = [student for entry in entries for student in people_in(entry)]
    returned = returning.returned_feedback(sheet, entries, to)
    if not returned.files:
        raise CourseError(f"There is no final mark for {sheet.assignment} to give feedback on.")
    main = max(returned.files, key=lambda site: len(returned.files[site]))
    for site, files in returned.files.items():
        ending = f"-{site.lower()}.zip" if site else ""
        path = Path(f"{stem}-feedback{ending}")
        path = out if out and site == main else path
        returning.save(files, site, path, everyone)
        terminal.say(f"Wrote {path}, with {len(files)} in it. {returning.ADVICE[site]}")
    terminal.print_returned(returned, waiting)
