"""The waits that a student meets: starting up, each check, and each notebook top to bottom."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from course.catalogue import lessons_of
from tests.notebooks import ASSIGNMENTS, SOURCE, is_check

PEAK_MEMORY = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)"


def measure_start_up():
    commands = {
        "`import course`": [sys.executable, "-c", "import course"],
        "`course --help`": [Path(sys.executable).with_name("course"), "--help"],
    }
    for work, command in commands.items():
        times = []
        for _ in range(9):
            start = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            times.append(1000 * (time.perf_counter() - start))
        note = "target 300 ms; includes starting Python"
        yield {"work": work, "ours": statistics.median(times), "unit": "ms", "note": note}


def measure_notebooks(assignments=ASSIGNMENTS):
    for assignment in assignments:
        seconds, megabytes, checks = _run(assignment)
        note = (
            f"budget {lessons_of(assignment)[0].budget_seconds} s; peak memory {megabytes:.0f} MB"
        )
        yield {"work": f"Run {assignment.id}", "ours": seconds, "unit": "s", "note": note}
        slow = ", ".join(f"{name} {ms:.0f}" for name, ms in checks.items() if ms > 200)
        yield {
            "work": f"Median check in {assignment.id}",
            "ours": statistics.median(checks.values()),
            "unit": "ms",
            "note": f"over 200 ms: {slow or 'none'}",
        }


def _run(assignment):
    notebook = nbformat.read(assignment.notebook(SOURCE), as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(PEAK_MEMORY))
    began, checks = {}, {}

    def before(cell, **_):
        began[cell.id] = time.perf_counter()

    def after(cell, **_):
        if is_check(cell):
            checks[cell.id] = 1000 * (time.perf_counter() - began[cell.id])

    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        NotebookClient(
            notebook,
            resources={"metadata": {"path": folder}},
            on_cell_execute=before,
            on_cell_executed=after,
        ).execute()
        seconds = time.perf_counter() - start
    return seconds, float(notebook.cells[-1].outputs[0].text), checks
