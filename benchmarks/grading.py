"""Grading a class with `course grade`, beside stock nbgrader or 0.1.0 on the same files."""

import os
import random
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import nbformat
import nbgrader
import psutil
from nbgrader.api import Gradebook

from benchmarks.earlier import released
from course.assignments import Assignment
from course.catalogue import lessons_of
from course.grading.demo.synthetic import SyntheticClass
from course.grading.marks.outcome import Outcome
from tests.notebooks import ASSIGNMENTS

ROOT = Path(__file__).parent.parent
STOCK_CONFIG = "c = get_config()\nc.Execute.timeout = 1800\n"
EFFORTS, MOSTLY_RIGHT = ("right", "wrong", "blank"), (90, 7, 3)
# Stock nbgrader looks for `alembic` and the kernel's `python` on PATH.
PATH = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])


def measure(assignments: Sequence[Assignment]) -> Iterator[dict]:
    """Wall-clock seconds from `submitted/` to marks and feedback pages, start-up included."""
    rows = []
    for assignment in assignments:
        # Stock nbgrader takes up to minutes for each notebook that uses Keras.
        students = 40 if lessons_of(assignment)[0].budget_seconds <= 20 else 8
        rows.append(_measure_one(assignment.id, students))
        yield rows[-1]
    if len(rows) > 1:
        totals = {side: sum(row[side] for row in rows) for side in ("ours", "baseline")}
        yield {"work": f"Grade all {len(rows)}", **totals, "unit": "s"}


def measure_against_released(assignment: str = "final-project", students: int = 8) -> list[dict]:
    """0.1.0's solution, graded by both versions; then today's, which has more exercises."""
    with released() as old, tempfile.TemporaryDirectory() as scratch:
        before, same, own = (Path(scratch, name) for name in ("before", "same", "own"))
        for root, version in (before, old), (same, ROOT), (own, ROOT):
            _release(root, assignment, version)
        for root, written_in in (before, before), (same, before), (own, own):
            made_up = _made_up(written_in, assignment)
            for number in range(1, students + 1):
                _hand_in(root, assignment, made_up, number, dict.fromkeys(made_up.answers, "right"))
        baseline = timed(before, "course", "grade", assignment, version=old)
        rows = []
        for work, root in ("0.1.0's solution", same), ("today's solution", own):
            seconds = timed(root, "course", "grade", assignment)
            totals = [sum(scores) for scores in _marks(root, assignment).values()]
            note = f"{students} submissions, which earn {min(totals)} to {max(totals)} points"
            row = {"ours": seconds, "baseline": baseline, "unit": "s", "note": note}
            rows.append({"work": f"Grade {assignment}, {work}", **row})
    return rows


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
        for again in sorted(root.glob("autograded/*"))[: students // 4]:
            shutil.rmtree(again)
        timed(root, "course", "grade", assignment, "--jobs", "1")
        if _marks(root, assignment) != marks:
            raise RuntimeError(f"--jobs 1 gave different marks for {assignment}.")
    note = f"{students} submissions"
    work = f"Grade {assignment}"
    return {"work": work, "ours": ours, "baseline": baseline, "unit": "s", "note": note}


def _course(root: Path, assignment: str, students: int) -> Path:
    """A course folder on the day of marking: the assignment released, and the work handed in."""
    _release(root, assignment, ROOT)
    made_up = _made_up(root, assignment)
    for number in range(1, students + 1):
        rng = random.Random(number)
        efforts = {answer: rng.choices(EFFORTS, MOSTLY_RIGHT)[0] for answer in made_up.answers}
        _hand_in(root, assignment, made_up, number, efforts)
    return root


def _release(root: Path, assignment: str, version: Path) -> None:
    for folder in (Path("source", assignment), Path("source", ".releases")):
        if (version / folder).exists():
            shutil.copytree(version / folder, root / folder)
    shutil.copy(version / "nbgrader_config.py", root)
    timed(root, "nbgrader", "generate_assignment", assignment, version=version)


def _made_up(root: Path, assignment: str) -> SyntheticClass:
    name = Path(assignment, f"{assignment}.ipynb")
    return SyntheticClass(root / "source" / name, root / "release" / name)


def _hand_in(root: Path, assignment: str, made_up: SyntheticClass, number: int, efforts) -> None:
    student = f"student-{number:02}"
    (folder := root / "submitted" / student / assignment).mkdir(parents=True)
    nbformat.write(made_up.submission(student, efforts), folder / f"{assignment}.ipynb")


def _start(root: Path, *command: str, version: Path = ROOT) -> psutil.Popen:
    with (root / "log.txt").open("wb") as log:
        environment = {**os.environ, "PATH": PATH, "PYTHONPATH": str(version)}
        arguments = [sys.executable, "-m", *command]
        return psutil.Popen(arguments, cwd=root, env=environment, stdout=log, stderr=log)


def timed(root: Path, *command: str, version: Path = ROOT) -> float:
    began = time.perf_counter()
    if _start(root, *command, version=version).wait():
        log = (root / "log.txt").read_text(encoding="utf-8")
        raise subprocess.SubprocessError(f"{' '.join(command)} failed:\n{log[-2000:]}")
    return time.perf_counter() - began


def _marks(root: Path, assignment: str) -> dict[str, list[int]]:
    outcomes = filter(None, map(Outcome.read, root.glob(f"autograded/*/{assignment}")))
    return {outcome.student: [result.score for result in outcome.results] for outcome in outcomes}
