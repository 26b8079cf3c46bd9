"""The virtual environment that run.py fills: where things are in it, and how far it has got."""

import importlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, TypeVar

from course.installing.locks import is_locked
from course.support.files import write_atomically

STOPPED = (
    "The install of Keras and TensorFlow was stopped before it finished. "
    "Try again, or run `python3 run.py` again: what has arrived is kept."
)
WAITING = "This is waiting for them, and will go on by itself:"
T = TypeVar("T")


@dataclass(frozen=True)
class InstallStatus:
    state: Literal["done", "running", "failed", "unavailable"]
    sentence: str = ""
    """Plain text for the student: what is happening, or what to do."""
    fraction: float = 0.0
    """While it is running, roughly how much has arrived, from 0 to 1."""


class Environment:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        self.own = folder / "course-install"
        """The installer's own files."""
        self.log = self.own / "log.txt"
        self.installing_lock = self.own / "installing.lock"
        """Held by whoever is changing the environment."""
        self.background_lock = self.own / "background.lock"
        """Held by the background install, also while it waits for the network to come back."""
        self._unfinished = self.own / "unfinished.json"

    @property
    def libraries(self) -> Path:
        """Its site-packages. The Python that asks may be of another version."""
        return next(self.folder.glob("Lib/site-*" if os.name == "nt" else "lib/python3*/site-*"))

    def status(self) -> InstallStatus:
        """An environment that run.py did not make has no record, and counts as done."""
        if self._recorded().state in ("done", "unavailable"):
            return self._recorded()
        is_busy = is_locked(self.background_lock) or is_locked(self.installing_lock)
        # Read after the locks, since an install that has just ended has changed it.
        recorded = self._recorded()
        if recorded.state == "running" and not is_busy:
            return InstallStatus("failed", STOPPED)
        return recorded

    def record(self, status: InstallStatus) -> None:
        if status.state == "done":
            _patiently(lambda: self._unfinished.unlink(missing_ok=True))
        else:
            content = json.dumps(asdict(status)).encode()
            _patiently(lambda: write_atomically(self._unfinished, content))

    def _recorded(self) -> InstallStatus:
        try:
            return InstallStatus(**json.loads(_patiently(self._unfinished.read_bytes)))
        except FileNotFoundError:
            return InstallStatus("done")

    def resume(self, delay: float = 0) -> None:
        """Go on with an unfinished install, in a process that outlives this one and its window."""
        if self.status().state != "failed":
            return
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS
        else:
            flags = 0
        with self.log.open("ab") as log:
            worker = subprocess.Popen(
                [self.python, "-Im", "course.installing", str(delay)],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                creationflags=flags,
            )
        while worker.poll() is None and self.status().state == "failed":
            time.sleep(0.02)

    def wait(self) -> InstallStatus:
        """Wait until the install ends, and say so meanwhile. One that failed is tried again."""
        self.resume()
        shown = InstallStatus("done")
        while (status := self.status()).state == "running":
            if status.sentence != shown.sentence:
                print("\n" * bool(shown.sentence) + status.sentence)
            if status != shown:
                print(f"\r{WAITING} {status.fraction:4.0%}", end="", flush=True)
            shown = status
            time.sleep(0.2)
        if shown.sentence:
            print(f"\r{WAITING} {'100%. Ready.' if status.state == 'done' else 'stopped.'}")
        importlib.invalidate_caches()
        return status


def _patiently(action: Callable[[], T]) -> T:
    """Windows refuses to replace a file while another process is reading it, and the reverse."""
    for _ in range(20):
        with suppress(PermissionError):
            return action()
        time.sleep(0.05)
    return action()
