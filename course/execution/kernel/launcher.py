"""Starting kernels: confined ones for grading, and a plain one for a student's own rehearsal."""

import json
import os
import site
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO

import psutil

from course.catalogue import lessons_with
from course.data.downloads import cache_folder
from course.errors import CourseError
from course.execution.fingerprint import PACKAGE
from course.execution.job import Setting
from course.execution.kernel.connection import Kernel, Peer
from course.execution.kernel.sandbox import Sandbox, refusal, sandbox_command
from course.execution.kernel.view import kernels_view
from course.support.files import write_atomically
from course.support.processes import kill_with_children

# Sums come out differently when split among threads, so every kernel gets one.
REPEATABLE = {
    "PYTHONHASHSEED": "0",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "TF_NUM_INTRAOP_THREADS": "1",
    "TF_NUM_INTEROP_THREADS": "1",
    "CUDA_VISIBLE_DEVICES": "-1",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "PYTHONUTF8": "1",
}


class Launcher:
    """Forks confined kernels, and a judge for each, from warm processes. Threads may share it."""

    def __init__(self, setting: Setting) -> None:
        if sys.platform != "linux":
            raise refusal("this is not Linux")
        self._exercises, self._limits = setting.exercises, setting.limits
        cache_folder().mkdir(parents=True, exist_ok=True)
        self._folder = tempfile.TemporaryDirectory(prefix="course-grading-")
        self._lesson, view = (Path(self._folder.name, name) for name in ("lesson", "view"))
        self._lesson.mkdir()
        for name, content in setting.lesson_files:
            write_atomically(self._lesson / name, content)
        command = partial(sandbox_command, setting.private, setting.limits.disk_mb)
        # That option watches the thread that starts a sandbox, which the judges' may outlast.
        self._for_kernel = [*command(kernels_view(setting.imports, view)), "--die-with-parent"]
        self._for_judges = command({PACKAGE: PACKAGE, self._lesson: self._lesson})
        self._lock, self._ready, self._closed = threading.Lock(), False, False
        self._sandboxes: set[Sandbox] = set()
        self._kernels, kernels = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._judges, judges = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed with the launcher
        with kernels, judges:
            theirs = [kernels.fileno(), judges.fileno()]
            self._warm = subprocess.Popen(
                [*_python("warm"), *map(str, theirs), _arguments(setting, self._lesson)],
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                pass_fds=theirs,
                env=_environment(),
                cwd="/",
                start_new_session=True,
            )

    def start(self) -> Kernel:
        self._wait_until_warm()
        self._sandboxes.add(sandbox := Sandbox(self._for_kernel))

        def kill() -> None:
            self._sandboxes.discard(sandbox)
            sandbox.close()

        kernels_end, judges_end = socket.socketpair()
        with kernels_end, judges_end, suppress(OSError, ValueError, psutil.Error):
            forks = [_fork(self._kernels, sandbox, kernels_end)]
            if self._exercises:
                forks.append(_fork(self._judges, self._judges_sandbox, judges_end))
            kernel, *judge = (
                Peer(requests, replies, psutil.Process(int(replies.readline())))
                for requests, replies in forks
            )
            if not self._closed:
                return Kernel(kernel, self._limits, kill, psutil.Process(sandbox.pid), *judge)
        kill()
        raise refusal(self._last_log_line())

    def close(self) -> None:
        self._closed = True
        self._warm.kill()
        self._warm.wait()
        for sandbox in list(self._sandboxes):
            sandbox.close()
        self._kernels.close()
        self._judges.close()
        self._log.close()
        self._folder.cleanup()

    def _wait_until_warm(self) -> None:
        with self._lock:
            if self._ready:
                return
            greeting = self._kernels.recv(1024)
            if not greeting or (self._exercises and not self._judges.recv(1024)):
                raise CourseError(f"The grading kernel did not start: {self._last_log_line()}")
            # A kernel has no network, and a failed download in it would cost marks.
            for lesson in lessons_with(self._exercises, self._lesson):
                if lesson.fetch_downloads:
                    lesson.fetch_downloads()
            for module in json.loads(greeting):
                import_module(module).fetch_downloads()
            if self._exercises:
                # A stand-in runs there on whatever a kernel sends, so judges are confined too.
                self._judges_sandbox = Sandbox(self._for_judges)
                self._sandboxes.add(self._judges_sandbox)
            self._ready = True

    def _last_log_line(self) -> str:
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").splitlines()
        return lines[-1] if lines else "the process that kernels are forked from has stopped"


def _fork(
    nursery: socket.socket, sandbox: Sandbox, link: socket.socket
) -> tuple[IO[bytes], IO[bytes]]:
    """Ask for a process in the sandbox, and return the streams for its requests and replies."""
    ours, theirs = socket.socketpair()
    with ours, theirs, os.fdopen(os.pidfd_open(sandbox.pid)) as handle:
        socket.send_fds(nursery, [b"."], [handle.fileno(), theirs.fileno(), link.fileno()])
        return ours.makefile("wb"), ours.makefile("rb")


def start_unconfined(setting: Setting, folder: Path, lesson_folder: Path) -> Kernel:
    """A fresh process in `folder`, with the user's own rights. It works on every platform."""
    process = psutil.Popen(
        [*_python("unconfined"), _arguments(setting, lesson_folder.absolute())],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, **REPEATABLE, "NBGRADER_EXECUTION": "validate"},
        cwd=folder,
    )

    def kill() -> None:
        kill_with_children(process)
        process.wait()

    return Kernel(Peer(process.stdin, process.stdout, process), setting.limits, kill)


def _python(module: str) -> list[str]:
    return [sys.executable, "-P", "-m", f"course.execution.kernel.{module}"]


def _arguments(setting: Setting, lesson: Path) -> str:
    judge = {"exercises": setting.exercises, "given": setting.given, "lesson_folder": str(lesson)}
    loaded = {"modules": setting.modules, "image_sets": setting.image_sets}
    return json.dumps({**loaded, "judge": judge, "limits": asdict(setting.limits)})


def _environment() -> dict[str, str]:
    """Built from nothing, so that the instructor's tokens are never in a kernel's memory."""
    kept = {
        name: os.environ[name] for name in ("PYTHONPATH", "LD_LIBRARY_PATH") if name in os.environ
    }
    return {
        **kept,
        **REPEATABLE,
        "NBGRADER_EXECUTION": "autograde",
        "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
        "LANG": "C.UTF-8",
        "PYTHONUSERBASE": site.getuserbase(),
        "COURSE_CACHE": str(cache_folder().absolute()),
        "MPLCONFIGDIR": str(cache_folder().absolute() / "matplotlib"),
        "MALLOC_ARENA_MAX": "2",
        "HF_HUB_OFFLINE": "1",
        "PIP_NO_INDEX": "1",
    }
