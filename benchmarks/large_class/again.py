"""The commands on a class that is already graded, beside 0.1.0's on its own module 1."""

import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from nbgrader.api import Gradebook

from benchmarks.earlier import released
from benchmarks.large_class.course_folder import ASSIGNMENT, CourseFolder, Seconds
from tests.notebooks import ROOT

ALL_RIGHT, BLANK = "student-01", "student-02"


def measure(students: int = 1000) -> Iterator[dict]:
    """Whole commands, start-up included, one run each."""
    with tempfile.TemporaryDirectory() as scratch, released() as earlier:

        def graded(name: str, version: Path) -> CourseFolder:
            folder = CourseFolder(Path(scratch, name), version, students)
            folder.course("grade", ASSIGNMENT)
            return folder

        with ThreadPoolExecutor() as pool:
            both = list(pool.map(graded, ("ours", "earlier"), (ROOT, earlier)))

        times = [folder.course("report", ASSIGNMENT) for folder in both]
        yield _row(f"`course report` on {students:,}, the first time", *times)
        for command in ("grade", "export", "report"):
            times = [folder.course(command, ASSIGNMENT) for folder in both]
            yield _row(f"`course {command}` on {students:,}, nothing changed", *times)
        yield _row("`course grade`, one submission changed", *map(_after_a_resubmission, both))
        yield _row("`course grade`, one hand mark changed", *map(_after_a_hand_mark, both))


def _after_a_resubmission(folder: CourseFolder) -> Seconds:
    shutil.copy(*(folder.file("submitted", who, ".ipynb") for who in (ALL_RIGHT, BLANK)))
    return _grade_with_new_feedback(folder, BLANK)


def _after_a_hand_mark(folder: CourseFolder) -> Seconds:
    with Gradebook(f"sqlite:///{folder.root / 'gradebook.db'}") as gradebook:
        grade = gradebook.find_submission_notebook(ASSIGNMENT, ASSIGNMENT, ALL_RIGHT).grades[0]
        grade.manual_score, grade.needs_manual_grade = 0.5, False
        gradebook.db.commit()
    return _grade_with_new_feedback(folder, ALL_RIGHT)


def _grade_with_new_feedback(folder: CourseFolder, student: str) -> Seconds:
    page = folder.file("feedback", student, ".html")
    before, seconds = page.read_bytes(), folder.course("grade", ASSIGNMENT)
    if page.read_bytes() == before:
        raise RuntimeError(f"The change to {student} was not noticed in {folder.root.name}.")
    return seconds


def _row(work: str, ours: Seconds, earlier: Seconds) -> dict:
    note = f"against 0.1.0; processor time {ours.processor:.1f} s and {earlier.processor:.1f} s"
    return {"work": work, "ours": ours.wall, "baseline": earlier.wall, "unit": "s", "note": note}
