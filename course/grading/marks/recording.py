"""Storing one graded submission, so that stopping at any point loses nothing."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from nbgrader import api
from sqlalchemy import insert, select

from course.cells import Cell, is_answer, name_of, role_of
from course.grading.folder.gradebook import writing
from course.grading.folder.submission import TIMESTAMP_FILE, Submission, read_timestamp
from course.grading.intake.hand_ins import HandIn
from course.grading.marks import hand_entries
from course.grading.marks.marksheet import Marksheet
from course.grading.marks.outcome import OUTCOME_FILE, Outcome
from course.grading.marks.questions import add_missing_rows
from course.grading.marks.scheme import cell_key
from course.grading.marks.stored import changing_stored
from course.support.digests import digest_of
from course.support.files import write_atomically


@dataclass
class Graded:
    outcome: Outcome
    notebooks: dict[str, dict[str, Any]]
    """The graded notebooks, by name."""
    content: str
    """A digest of the student's cells and files, whatever outputs were saved with them."""
    attempt: HandIn
    submission: Submission


def record(sheet: Marksheet, graded: Graded) -> None:
    """The gradebook changes first, in one transaction, and `outcome.json` last.

    Nothing is removed beforehand. If the two then differ in their seals, the work is graded again.
    """
    outcome, student = graded.outcome, graded.outcome.student
    folder = sheet.folder(sheet.coursedir.autograded_directory, student)
    cells = {
        cell_key(name, name_of(cell)): cell
        for name, notebook in graded.notebooks.items()
        for cell in filter(role_of, notebook["cells"])
    }
    outcome.sealed()

    with writing(sheet.gradebook):
        _add_submission(sheet, student)
        with changing_stored(sheet.gradebook, sheet.assignment, student) as submissions:
            stored = submissions[student]
            answers = {key: _subject(cells[key], graded.content) for key in stored.comments}
            if not stored.ledger.seal and (old := Outcome.read(folder)) and not old.seal:
                stored.ledger.flags = old.flags
                stored.set_flag(stored.flagged, by_grading=bool(old.flags))
                if _version_1_is_of(old, graded):
                    stored.ledger.content = graded.content
            out_of = {item.key: item.out_of for item in sheet.scheme.items}
            hand_entries.follow_work(stored, graded.content, answers, out_of)
            hand_entries.follow_flags(stored, sheet.flags(outcome))
            for key, comment in stored.comments.items():
                comment.auto_comment = "No response." if key in outcome.blank else None
            stored.ledger.seal = outcome.seal

    for name, notebook in graded.notebooks.items():
        text = json.dumps(notebook, indent=1, sort_keys=True) + "\n"
        write_atomically(folder / f"{name}.ipynb", text.encode())
    if graded.attempt.time:
        write_atomically(folder / TIMESTAMP_FILE, f"{graded.attempt.time} UTC".encode())
    else:
        (folder / TIMESTAMP_FILE).unlink(missing_ok=True)
    write_atomically(folder / OUTCOME_FILE, outcome.to_json().encode())


def _add_submission(sheet: Marksheet, student: str) -> None:
    db = sheet.gradebook.db
    assignment = db.scalar(select(api.Assignment.id).filter_by(name=sheet.assignment))
    for table, key in (
        (api.Student, {"id": student}),
        (api.SubmittedAssignment, {"assignment_id": assignment, "student_id": student}),
    ):
        if db.scalar(select(table.id).filter_by(**key)) is None:
            db.execute(insert(table).values(key))
    add_missing_rows(sheet.gradebook, sheet.assignment, student)


def _subject(cell: Cell, content: str) -> str:
    """A digest of what a comment here is about: the answer or, for a task, all the work."""
    return (
        digest_of(cell["source"].strip(), cell.get("attachments")) if is_answer(cell) else content
    )


def _version_1_is_of(old: Outcome, graded: Graded) -> bool:
    """Its digest took in the time, and the notes on the folder that open its repairs and flags."""
    submission, time = graded.submission, read_timestamp(graded.attempt.folder)[0]
    details = (
        repr((submission.file_digests(), time, old.repairs[:repairs], old.flags[:flags])).encode()
        for repairs in (0, 1)
        for flags in range(len(old.flags) + 1)
    )
    notebook = b"".join(submission.notebooks.values())
    return any(hashlib.sha256(notebook + each).hexdigest() == old.work for each in details)
