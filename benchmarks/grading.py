"""Grading a class with `course grade`, beside stock nbgrader on the same files."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import nbgrader
import psutil
from nbgrader.api import Gradebook

from course.assignments import Assignment
from course.catalogue import lessons_of
from course.grading.demo.synthetic import write_class
from course.grading.marks.outcome import Outcome
from tests.notebooks import ASSIGNMENTS

ROOT = Path(__file__).parent.parent
STOCK_CONFIG = "c = get_config()\nc.Execute.timeout = 1800\n"
# Stock nbgrader looks for `alembic` and the kernel's `python` on PATH.
PATH = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])


def measure(assignments: Sequence[Assignment]) -> Iterator[dict]:
    """Wall-clock seconds from `submitted/` to marks and feedback pages, start-up included."""
    rows = []
    for assignment in assignments:
        # Stock nbgrader takes up to minutes for each notebook that uses Keras.
        students = 16 if lessons_of(assignment)[0].budget_seconds <= 20 else 3
        rows.append(_measure_one(assignment.id, students))
        yield rows[-1]
    if len(rows) > 1:
        totals = {side: sum(row[side] for row in rows) for side in ("ours", "baseline")}
        yield {"work": f"Grade all {len(rows)}", **totals, "unit": "s"}


def measure_plain(students: int = 50) -> list[dict]:
    """nbgrader's own example, ps1, handed in by copies of its two students."""
    examples = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"
    with tempfile.TemporaryDirectory() as scratch:
        root, stock = Path(scratch, "ours"), Path(scratch, "stock")
        shutil.copytree(examples / "source" / "ps1", root / "source" / "ps1")
        for number in range(students):
            work = examples / "submitted" / ("bitdiddle", "hacker")[number % 2]
            shutil.copytree(work, root / "submitted" / f"student-{number:02}")
        shutil.copytree(root, stock)
        shutil.copy(ROOT / "nbgrader_config.py", root)
        (stock / "nbgrader_config.py").write_text(STOCK_CONFIG, encoding="utf-8")
        for folder in (root, stock):
            timed(folder, "nbgrader", "generate_assignment", "ps1")

        ours = timed(root, "course", "grade", "ps1")
        running = timed(stock, "nbgrader", "autograde", "ps1")
        baseline = running + timed(stock, "nbgrader", "generate_feedback", "ps1")
        if _scores(root) != _scores(stock):
            raise RuntimeError("The marks differ from stock nbgrader's.")
    note = f"{students} submissions; the same marks; `autograde` alone takes {running:.0f} s"
    return [{"work": "Grade ps1", "ours": ours, "baseline": baseline, "unit": "s", "note": note}]


def _scores(root: Path) -> dict[str, float]:
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
        return {each.student.id: each.score for each in gradebook.assignment_submissions("ps1")}


def scale(sizes: Sequence[int] = (30, 100, 300)) -> list[dict]:
    """Time and peak memory for ever larger classes of module 1."""
    rows, assignment = [], ASSIGNMENTS[0].id
    for size in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            root = _course(Path(scratch), assignment, size)
            began, own, everything = time.perf_counter(), 0, 0
            with _start(root, "course", "grade", assignment) as grader:
                while grader.poll() is None:
                    with suppress(psutil.Error):
                        family = (grader, *grader.children(recursive=True))
                        own = max(own, grader.memory_info().rss)
                        everything = max(everything, sum(p.memory_full_info().pss for p in family))
                    time.sleep(0.25)
            seconds = time.perf_counter() - began
            if len(_marks(root, assignment)) != size:
                raise RuntimeError(f"Not all {size} submissions were graded.")
        note = f"peak memory {own / 2**20:.0f} MB; {everything / 2**20:.0f} MB with the kernels"
        rows.append(
            {"work": f"Grade {size} of {assignment}", "ours": seconds, "unit": "s", "note": note}
        )
    return rows


def _measure_one(assignment: str, students: int) -> dict:
    with tempfile.TemporaryDirectory() as scratch:
        root = _course(Path(scratch, "ours"), assignment, students)
        stock = shutil.copytree(root, Path(scratch, "stock"))
        (stock / "nbgrader_config.py").write_text(STOCK_CONFIG, encoding="utf-8")

        ours = timed(root, "course", "grade", assignment)
        baseline = timed(stock, "nbgrader", "autograde", assignment)
        baseline += timed(stock, "nbgrader", "generate_feedback", assignment)
        for folder in (root, stock):
            if len(list(folder.glob("feedback/*/*/*.html"))) != students:
                raise RuntimeError(f"Feedback pages are missing from {folder.name}'s run.")

        marks = _marks(root, assignment)
        timed(root, "course", "grade", assignment, "--jobs", "1", "--force")
        if _marks(root, assignment) != marks:
            raise RuntimeError(f"--jobs 1 gave different marks for {assignment}.")
    note = f"{students} submissions; the same marks with `--jobs 1`"
    work = f"Grade {assignment}"
    return {"work": work, "ours": ours, "baseline": baseline, "unit": "s", "note": note}


def _course(root: Path, assignment: str, students: int) -> Path:
    """A course folder on the day of marking: the assignment released, and the work handed in."""
    shutil.copytree(ROOT / "source" / assignment, root / "source" / assignment)
    shutil.copy(ROOT / "nbgrader_config.py", root)
    timed(root, "nbgrader", "generate_assignment", assignment)
    write_class(root, assignment, students)
    return root


def _start(root: Path, *command: str) -> psutil.Popen:
    with (root / "log.txt").open("wb") as log:
        environment = {**os.environ, "PATH": PATH}
        arguments = [sys.executable, "-m", *command]
        return psutil.Popen(arguments, cwd=root, env=environment, stdout=log, stderr=log)


def timed(root: Path, *command: str) -> float:
    began = time.perf_counter()
    if _start(root, *command).wait():
        log = (root / "log.txt").read_text(encoding="utf-8")
        raise subprocess.SubprocessError(f"{' '.join(command)} failed:\n{log[-2000:]}")
    return time.perf_counter() - began


def _marks(root: Path, assignment: str) -> dict[str, list[int]]:
    outcomes = filter(None, map(Outcome.read, root.glob(f"autograded/*/{assignment}")))
    return {outcome.student: [result.score for result in outcome.results] for outcome in outcomes}
