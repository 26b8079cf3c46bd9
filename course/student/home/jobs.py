"""Commands that the home page runs for the student, each in a process of its own."""

import os
import subprocess
import sys
import tempfile
from datetime import datetime
from pathlib import Path
from typing import IO

import psutil

from course.support.processes import kill_with_children


class Job:
    """`python -m ARGUMENTS`, started at once. The server never waits for it."""

    def __init__(self, folder: Path, *arguments: str, about: str = "") -> None:
        self.about, self.started, self.was_stopped = about, datetime.now(), False
        self._files = tempfile.TemporaryFile(), tempfile.TemporaryFile()  # noqa: SIM115
        self._process = psutil.Popen(
            [sys.executable, "-Pum", *arguments],
            cwd=folder,
            env={**os.environ, "PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            stdout=self._files[0],
            stderr=self._files[1],
        )

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    @property
    def succeeded(self) -> bool:
        return self._process.poll() == 0

    @property
    def output(self) -> str:
        """What it printed. Read it only once it has ended."""
        return _text_of(self._files[0])

    @property
    def errors(self) -> str:
        return _text_of(self._files[1]).removeprefix("course: ")

    def stop(self) -> None:
        if not self.is_running:
            return
        self.was_stopped = True
        kill_with_children(self._process)
        self._process.wait()


def _text_of(file: IO[bytes]) -> str:
    """A progress bar rewrites its line, and only the last version is kept."""
    file.seek(0)
    lines = file.read().decode(errors="replace").replace("\r\n", "\n").split("\n")
    return "\n".join(line.rpartition("\r")[2] for line in lines).strip()
