"""`course grade` and `course report`, and finding what an instructor's command names."""

import difflib
from contextlib import AbstractContextManager
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from nbgrader.coursedir import CourseDirectory

from course.assignments import assignments_in, find_assignment
from course.errors import CourseError
from course.grading import terminal
from course.grading.folder.layout import (
    CONFIG_FILE,
    half_closed,
    load_course,
    source_folder,
    students_in,
)
from course.grading.folder.private_state import sole_grader
from course.grading.intake import Intake, take_in
from course.grading.intake.records import Records
from course.grading.intake.roster import Roster
from course.grading.marks.marksheet import Marksheet, open_marksheet
from course.grading.marks.totals import Entry
from course.grading.pages.feedback import write_feedback
from course.grading.pages.made_from import is_made_from, report_digest
from course.support.files import write_atomically
from course.support.garbage import kept_until_exit

MARKS_FOLDER = "marks"


def grade(
    assignment: str,
    download: Path | None = None,
    roster: Path | None = None,
    timezone: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
) -> None:
    coursedir = open_course()
    assignment = assignment_called(coursedir, assignment)
    if jobs is not None and jobs < 1:
        raise CourseError("--jobs must be at least 1.")
    zone = _zone(timezone)
    with sole_grader(coursedir, assignment):
        intake = Intake()
        if download or roster or zone:
            intake = take_in(coursedir, assignment, download, roster, zone)
            terminal.print_intake(intake, timezone)
        if not students_in(coursedir, coursedir.submitted_directory, assignment):
            terminal.print_unmatched(intake, Records(Path(coursedir.root), assignment))
            if roster and not download:
                return terminal.say("The roster is remembered. There is no work to grade yet.")
            raise CourseError(
                f"There is nothing to grade in {coursedir.submitted_directory}/<student>/"
                f"{assignment}/. Take in a download with --from, or run `nbgrader collect`."
            )
        current: set[str] = set()
        if not force and assignment in graded_assignments(coursedir):
            with open_marksheet(coursedir, assignment) as sheet:
                entries = class_entries(sheet)
                current = {entry.student.id for entry in entries if not entry.stale}
                if sheet.chosen(coursedir.submitted_directory) <= current:
                    return _conclude(sheet, entries, intake)
        from course.grading import pipeline  # Only now is there anything to run.

        with terminal.progress_bar(f"Grading {assignment}") as on_progress:
            pipeline.grade(
                coursedir,
                assignment,
                jobs=jobs,
                scheduler=scheduler,
                force=force,
                on_progress=on_progress,
                current=current,
            )
        # Read afresh, since marks may have been entered while that ran.
        with open_marksheet(coursedir, assignment) as sheet:
            _conclude(sheet, class_entries(sheet), intake)


def _conclude(sheet: Marksheet, entries: list[Entry], intake: Intake) -> None:
    refresh_feedback(sheet, entries)
    with sheet.moves(entries) as moves:
        terminal.print_moves(moves)
    terminal.print_closing(sheet, entries, intake)


@kept_until_exit()
def report(assignment: str, out: Path | None = None) -> None:
    coursedir = open_course()
    with open_graded(coursedir, assignment_called(coursedir, assignment)) as sheet:
        path = out or Path(MARKS_FOLDER, f"{sheet.assignment}-report.html")
        entries = sheet.entries()
        if is_made_from(path, made_from := report_digest(sheet, entries)):
            return terminal.say(f"{path} is up to date. Open it in a browser.")
        from course.grading.pages.report import report_page  # Only this needs SciPy.

        write_atomically(path, report_page(sheet, entries, made_from).encode())
    terminal.say(f"Wrote {path}. Open it in a browser.")


def open_course(closing: str = "") -> CourseDirectory:
    """`closing` names the term that may be half closed."""
    if not Path(CONFIG_FILE).is_file():
        above = next((p for p in Path.cwd().parents if (p / CONFIG_FILE).is_file()), None)
        raise CourseError(
            f"Run this from the course folder, the one that holds {CONFIG_FILE}"
            + (f": {above}" if above else ". To try grading without one, run `course demo`.")
        )
    coursedir = load_course(Path.cwd())
    source = coursedir.source_directory
    if not Path(coursedir.root, source).is_dir():  # A student's work folder has settings too.
        raise CourseError(f"There is no {source}/ here. Run this from the course folder.")
    for draft in half_closed(Path(coursedir.root), "").parent.glob(half_closed(Path(), "*").name):
        if (term := draft.stem.removeprefix(".")) != closing:
            raise CourseError(f"A term is half closed. Finish with `course close-term {term}`.")
    return coursedir


def open_graded(coursedir: CourseDirectory, assignment: str) -> AbstractContextManager[Marksheet]:
    if assignment not in graded_assignments(coursedir):
        raise CourseError(f"{assignment} has not been graded. Run `course grade {assignment}`.")
    return open_marksheet(coursedir, assignment)


def assignment_called(coursedir: CourseDirectory, name: str) -> str:
    return find_assignment(name, source_folder(coursedir)).id


def student_called(sheet: Marksheet, name: str) -> str:
    """The id of the one student with this id, email address or name."""
    known = sheet.roster() or Roster([*sheet.people().values()])
    found = sorted(each.id for each in known.with_id(name) or known.with_name(name))
    if len(found) == 1:
        return found[0]
    if found:
        raise CourseError(f"{name!r} could be {' or '.join(found)}. Give the id.")
    if similar := difflib.get_close_matches(name, [each.id for each in known.students], 3):
        raise CourseError(f"There is no student {name!r}. Did you mean {' or '.join(similar)}?")
    raise CourseError(
        f"There is no student {name!r}. Give the class list with `course grade {sheet.assignment} "
        "--roster FILE`; or, if you keep none, add them with `nbgrader db student add ID`."
    )


def graded_assignments(coursedir: CourseDirectory) -> list[str]:
    step = coursedir.autograded_directory
    known = assignments_in(source_folder(coursedir))
    return [each.id for each in known if students_in(coursedir, step, each.id)]


@kept_until_exit()
def class_entries(sheet: Marksheet) -> list[Entry]:
    return sheet.entries()


def refresh_feedback(sheet: Marksheet, entries: list[Entry]) -> None:
    """Make every feedback page agree with these marks."""
    with terminal.progress_bar("Writing feedback") as on_progress:
        for done, entry in enumerate(entries, start=1):
            write_feedback(sheet, entry)
            on_progress(done, len(entries))


def _zone(name: str | None) -> ZoneInfo | None:
    try:
        return ZoneInfo(name) if name else None
    except (ZoneInfoNotFoundError, ValueError) as error:
        raise CourseError(f"{name!r} is not a time zone. Give one like Europe/London.") from error
