"""The waits that a student meets: starting up, each check, and each notebook top to bottom."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbclient import NotebookClient

from benchmarks.earlier import released
from course.execution.python.moved_names import update_names
from tests.notebooks import ASSIGNMENTS, ROOT, is_check
from tools.try_hosted import faults_in

PEAK_MEMORY = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)"
SLOW_CHECK_MS = 200


class Run(NamedTuple):
    seconds: float
    megabytes: float
    cells: dict[str, float]
    """The seconds that each took, by its id."""
    checks: list[str]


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
        note = "includes starting Python"
        yield {"work": work, "ours": statistics.median(times), "unit": "ms", "note": note}


def measure_notebooks(assignments=ASSIGNMENTS):
    """Each solution in a new kernel, beside 0.1.0's; then 0.1.0's own cells on both versions."""
    with released() as old_root:
        for assignment in assignments:
            has_old = assignment.notebook(old_root / "source").exists()
            old = _run(assignment, old_root, old_root) if has_old else Run(0, 0, {}, [])
            yield from _rows(assignment.id, _run(assignment, ROOT, ROOT), old)
            if has_old:
                yield from _rows(f"0.1.0's {assignment.id}", _run(assignment, old_root, ROOT), old)


def _rows(name, now, old):
    note = f"peak memory {now.megabytes:,.0f} MB"
    row = {"ours": now.seconds, "baseline": old.seconds, "unit": "s", "note": note}
    yield {"work": f"Run {name}", **row}
    median = 1000 * statistics.median(now.cells[check] for check in now.checks)
    yield {"work": f"Median check in {name}", "ours": median, "unit": "ms"}
    for check in now.checks:
        ours, theirs = (1000 * run.cells.get(check, 0) for run in (now, old))
        if max(ours, theirs) > SLOW_CHECK_MS:
            yield {"work": f"Check {check}", "ours": ours, "baseline": theirs, "unit": "ms"}


def _run(assignment, written_in, run_by):
    notebook = nbformat.read(assignment.notebook(written_in / "source"), as_version=4)
    if written_in != run_by:
        update_names(notebook.cells)
    checks = [cell.id for cell in notebook.cells if is_check(cell) and cell.cell_type == "code"]
    notebook.cells.append(nbformat.v4.new_code_cell(PEAK_MEMORY))
    began, cells = {}, {}

    def before(cell, **_):
        began[cell.id] = time.perf_counter()

    def after(cell, **_):
        cells[cell.id] = time.perf_counter() - began[cell.id]

    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(written_in / "release" / assignment.id, folder, dirs_exist_ok=True)
        start = time.perf_counter()
        NotebookClient(
            notebook,
            resources={"metadata": {"path": folder}},
            on_cell_execute=before,
            on_cell_executed=after,
        ).execute(env=os.environ | {"PYTHONPATH": str(run_by)})
        seconds = time.perf_counter() - start
    # A failed check raises nothing, and the cells that wait for it would take no time.
    if faults := faults_in(notebook):
        raise RuntimeError("\n".join(faults))
    return Run(seconds, float(notebook.cells[-1].outputs[0].text), cells, checks)
