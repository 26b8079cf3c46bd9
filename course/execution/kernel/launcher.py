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
from importlib import import_module
from pathlib import Path

import psutil

from course.catalogue import lessons_with
from course.data.downloads import cache_folder
from course.errors import CourseError
from course.execution.job import Setting
from course.execution.kernel.connection import Kernel
from course.execution.kernel.sandbox import Sandbox, refusal, sandbox_command
from course.support.files import write_atomically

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
    """Forks confined kernels from one warm process. Threads may share it."""

    def __init__(self, setting: Setting) -> None:
        if sys.platform != "linux":
            raise refusal("this is not Linux")
        self._exercises, self._limits = setting.exercises, setting.limits
        cache_folder().mkdir(parents=True, exist_ok=True)
        self._lesson = tempfile.TemporaryDirectory(prefix="course-lesson-")
        for name, content in setting.lesson_files:
            write_atomically(Path(self._lesson.name, name), content)
        self._command = sandbox_command(setting.private, setting.limits.disk_mb, self._lesson.name)
        self._lock, self._ready, self._closed = threading.Lock(), False, False
        self._sandboxes: set[Sandbox] = set()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed with the launcher
        arguments = _agent_arguments(setting, self._lesson.name)
        arguments["limits"] = asdict(setting.limits)
        with theirs:
            self._warm = subprocess.Popen(
                [*_python("warm"), str(theirs.fileno()), json.dumps(arguments)],
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[theirs.fileno()],
                env=_environment(),
                cwd="/",
                start_new_session=True,
            )

    def start(self) -> Kernel:
        self._wait_until_warm()
        sandbox = Sandbox(self._command)
        self._sandboxes.add(sandbox)

        def kill() -> None:
            self._sandboxes.discard(sandbox)
            sandbox.close()

        ours, theirs = socket.socketpair()
        with ours, theirs, suppress(OSError):
            requests, replies = ours.makefile("wb"), ours.makefile("rb")
            with os.fdopen(os.pidfd_open(sandbox.pid)) as handle:
                socket.send_fds(self._control, [b"."], [handle.fileno(), theirs.fileno()])
            theirs.close()
            if (pid := replies.readline()) and not self._closed:
                return Kernel(requests, replies, [int(pid), sandbox.pid], self._limits, kill)
        kill()
        raise refusal(self._last_log_line())

    def close(self) -> None:
        self._closed = True
        self._warm.kill()
        self._warm.wait()
        for sandbox in list(self._sandboxes):
            sandbox.close()
        self._control.close()
        self._log.close()
        self._lesson.cleanup()

    def _wait_until_warm(self) -> None:
        with self._lock:
            if self._ready:
                return
            greeting = self._control.recv(1024)
            if not greeting:
                raise CourseError(f"The grading kernel did not start: {self._last_log_line()}")
            # A kernel has no network, and a failed download in it would cost marks.
            for lesson in lessons_with(self._exercises, Path(self._lesson.name)):
                if lesson.fetch_downloads:
                    lesson.fetch_downloads()
            for module in json.loads(greeting)["downloading"]:
                import_module(module).fetch_downloads()
            self._ready = True

    def _last_log_line(self) -> str:
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").splitlines()
        return lines[-1] if lines else "the process that kernels are forked from has stopped"


def start_unconfined(setting: Setting, folder: Path, lesson_folder: Path) -> Kernel:
    """A fresh process in `folder`, with the user's own rights. It works on every platform."""
    process = psutil.Popen(
        [*_python("agent"), json.dumps(_agent_arguments(setting, str(lesson_folder.absolute())))],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, **REPEATABLE, "NBGRADER_EXECUTION": "validate"},
        cwd=folder,
    )

    def kill() -> None:
        with suppress(psutil.Error):
            for member in (*process.children(recursive=True), process):
                with suppress(psutil.Error):
                    member.kill()
        process.wait()

    return Kernel(process.stdin, process.stdout, [process.pid], setting.limits, kill)


def _python(module: str) -> list[str]:
    return [sys.executable, "-P", "-m", f"course.execution.kernel.{module}"]


def _agent_arguments(setting: Setting, lesson_folder: str) -> dict[str, object]:
    return {
        "exercises": setting.exercises,
        "modules": setting.modules,
        "lesson_folder": lesson_folder,
    }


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
