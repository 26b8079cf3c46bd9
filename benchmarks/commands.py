"""The waits for a student's commands, for the home page, and for publishing."""

import os
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import nbformat
import requests

from benchmarks.grading import timed
from course.catalogue import exercises_of
from course.cells import is_answer
from course.student.work_folder.progress_file import changing_progress
from tests.notebooks import ASSIGNMENTS, ROOT, SOURCE

WORK_OF_FIRST_VERSION = ROOT / "tests" / "student" / "work-of-0.1.0.tar.xz"
RUNS = 3


def measure():
    with tempfile.TemporaryDirectory() as scratch:
        yield from _students(Path(scratch))
        yield from _publishing(Path(scratch, "course-folder"))


def _students(scratch):
    work = scratch / "work"

    def remove():
        shutil.rmtree(work, ignore_errors=True)

    def as_first_version_left_it():
        remove()
        with tarfile.open(WORK_OF_FIRST_VERSION) as archive:
            archive.extractall(scratch, filter="data")

    start = ("start", str(work), "--copy-only")
    yield _row("Update a work folder of 0.1.0", scratch, start, as_first_version_left_it)
    yield _row("Make a work folder", scratch, start, remove)
    yield from _home_page("an untouched", work)
    _finish(work)
    yield _row("Find nothing to update in a finished work folder", scratch, start)
    yield from _home_page("a finished", work)
    for assignment in ASSIGNMENTS[:2]:
        yield _row(f"Check {assignment.id}, all right", work, ("check", assignment.id))


def _publishing(root):
    shutil.copytree(SOURCE, root / "source")
    shutil.copy(ROOT / "nbgrader_config.py", root)
    first, out = ASSIGNMENTS[0].id, ("--out", "class.zip")
    yield _row(f"Publish {first}", root, ("publish", first, *out))
    yield _row(f"Publish all {len(ASSIGNMENTS)} assignments", root, ("publish", *out))
    yield _row(f"Make Gradescope's zip for {first}", root, ("autograder", first, *out))


def _row(work, folder, command, prepare=lambda: None):
    times = []
    for _ in range(RUNS):
        prepare()
        times.append(timed(folder, "course", *command))
    note = f"`course {command[0]}{' --copy-only' * ('--copy-only' in command)}`"
    return {"work": work, "ours": 1000 * statistics.median(times), "unit": "ms", "note": note}


def _finish(work):
    """Give every notebook the solution's answers and outputs, and every exercise its points."""
    for assignment in ASSIGNMENTS:
        solved = {cell.id: cell for cell in nbformat.read(assignment.notebook(SOURCE), 4).cells}
        notebook = nbformat.read(path := assignment.notebook(work), 4)
        for cell in notebook.cells:
            if is_answer(cell):
                cell.source = solved[cell.id].source
            if cell.cell_type == "code":
                cell.outputs = solved[cell.id].outputs
        nbformat.write(notebook, path)
    with changing_progress(work) as progress:
        progress.scores = {e.id: e.points for each in ASSIGNMENTS for e in exercises_of(each)}


def _home_page(kind, work):
    """As the server sends it. Loading JupyterLab in a browser is not counted."""
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]

    def seconds_to_fetch(began):
        address = f"http://127.0.0.1:{port}/course/home?token=benchmark"
        while server.poll() is None:
            with suppress(requests.ConnectionError):
                requests.get(address, timeout=60).raise_for_status()
                return time.perf_counter() - began
            time.sleep(0.02)
        raise RuntimeError("`course start` ended before it served the home page.")

    server = subprocess.Popen(
        [sys.executable, "-m", "course", "start", work, "--no-browser"],
        cwd=work,
        env=os.environ | {"JUPYTER_PORT": str(port), "JUPYTER_TOKEN": "benchmark"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        first = seconds_to_fetch(time.perf_counter())
        again = statistics.median(seconds_to_fetch(time.perf_counter()) for _ in range(9))
    finally:
        server.send_signal(signal.SIGTERM)
        server.wait()
    note = f"{first:.1f} s from `course start` to the first"
    yield {"work": f"Home page of {kind} folder", "ours": 1000 * again, "unit": "ms", "note": note}
