"""From a fresh clone to a JupyterLab that answers, beside version 0.1.0, with empty caches."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil
import requests

from benchmarks.earlier import RELEASED, check_out, clone
from course.installing.environment import Environment
from course.installing.locks import is_locked
from tests.notebooks import ROOT


def measure():
    with tempfile.TemporaryDirectory() as scratch:
        baseline, note = _start(clone(Path(scratch, "baseline"), RELEASED))
        yield {"work": "First start, 0.1.0", "ours": baseline, "unit": "s", "note": note}
        for work, folder in [
            ("clone", clone(Path(scratch, "clone"), _head())),
            ("class edition", _edition(Path(scratch, "edition"))),
        ]:
            seconds, note = _start(folder)
            row = {"ours": seconds, "unit": "s", "baseline": baseline, "note": note}
            yield {"work": f"First start, {work}", **row}
        check_out(Path(scratch, "baseline"), _head())
        seconds, note = _start(Path(scratch, "baseline"))
        yield {"work": "Start in 0.1.0's .venv", "ours": seconds, "unit": "s", "note": note}


def _head():
    return subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()


def _edition(folder):
    source, archive = clone(folder / "source", _head()), folder / "class.zip"
    publish = [sys.executable, "-m", "course", "publish", "--out", archive]
    subprocess.run(publish, cwd=source, env=_variables(), check=True, capture_output=True)
    zipfile.ZipFile(archive).extractall(folder)
    return folder / "keras-course-class"


def _variables(**more):
    """A student's Python keeps its bytecode, and is not pointed at this checkout."""
    dropped = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
    return {name: value for name, value in os.environ.items() if name not in dropped} | more


def _start(folder):
    """The seconds until /lab is served, and a note on the load and the background install."""
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    variables = _variables(
        JUPYTER_PORT=str(port),
        JUPYTER_TOKEN="benchmark",
        COURSE_HOME=str(folder),
        PIP_CACHE_DIR=str(folder / "pip-cache"),
    )
    command = [sys._base_executable, "run.py", "start", f"{folder}-work", "--no-browser"]
    load, began = os.getloadavg()[0], time.perf_counter()
    with (folder.parent / "output.txt").open("w+") as output:
        run = subprocess.Popen(
            command, cwd=folder, env=variables, stdout=output, stderr=output, start_new_session=True
        )
        try:
            while not _answers(port):
                if run.poll() is not None:
                    raise RuntimeError(Path(output.name).read_text())
                time.sleep(0.1)
            seconds = time.perf_counter() - began
            busy = _processor_seconds(run.pid)
            environment = Environment(folder / ".venv")
            size = _megabytes(environment)
            while environment.status().state == "running":
                time.sleep(0.2)
            whole = time.perf_counter() - began
            while environment.own.exists() and is_locked(environment.background_lock):
                time.sleep(0.5)  # It is compiling, which would slow the next run.
        finally:
            os.killpg(run.pid, signal.SIGTERM)
            run.wait()
    note = (
        f"{busy:.1f} s of CPU and {size:.0f} MB by then; all after {whole:.0f} s; load {load:.1f}"
    )
    return seconds, note


def _processor_seconds(pid):
    """Of run.py and what it started, but for the background install. Load changes this less."""
    run = psutil.Process(pid)
    processes = [run, *run.children(recursive=True)]
    seconds = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess, ProcessLookupError):
            if os.getsid(process.pid) == pid:
                seconds += sum(process.cpu_times()[:4])
    return seconds


def _answers(port):
    with suppress(requests.ConnectionError):
        return requests.get(f"http://127.0.0.1:{port}/lab?token=benchmark").ok
    return False


def _megabytes(environment):
    """Without what the background install is downloading."""
    files = [path for part in environment.folder.iterdir() for path in _files(part, environment)]
    return sum(path.lstat().st_size for path in files) / 1e6


def _files(part, environment):
    if part.is_symlink():  # lib64 is lib again.
        return []
    return part.glob("uv-*") if part == environment.own else part.rglob("*")
