"""Starting kernels: confined ones for grading, and a plain one for a student's own rehearsal."""

import json
import os
import signal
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
from typing import IO

import psutil

from course.catalogue import lessons_with
from course.data.downloads import cache_folder
from course.errors import CourseError
from course.execution.job import Setting
from course.execution.kernel.confining import choose_route
from course.execution.kernel.confining.sandbox import Plan, Sandbox, UnavailableError, refusal
from course.execution.kernel.connection import Kernel, Peer
from course.execution.kernel.view import copy_view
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
        self._exercises = setting.exercises
        cache_folder().mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix="course-grading-")).resolve()
        self._sweeper, self._in_use = _sweeper(folder)
        self._plan = Plan(folder, setting.limits, setting.private, str(Path.home()))
        self._lock, self._ready, self._closed = threading.Lock(), False, False
        self._sandboxes: set[Sandbox] = set()
        try:
            self._route = choose_route(self._plan)
            self._start_warm(setting)
        except BaseException:
            self._sweep()
            raise

    def _start_warm(self, setting: Setting) -> None:
        plan, route = self._plan, self._route
        plan.lesson.mkdir()
        for name, content in setting.lesson_files:
            write_atomically(plan.lesson / name, content)
        copy_view(setting.imports, plan.view)
        self._kernels, kernels = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._judges, judges = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed with the launcher
        with kernels, judges, tempfile.TemporaryFile("w+", encoding="utf-8") as confining:
            chosen = {"route": type(route).__name__, "version": route.version}
            json.dump(asdict(plan) | chosen, confining, default=str)
            confining.seek(0)
            theirs = [kernels.fileno(), judges.fileno()]
            self._warm = subprocess.Popen(
                [*_python("warm"), *map(str, theirs), _arguments(setting, plan.lesson)],
                stdin=confining,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[*theirs, self._in_use.fileno()],
                env=_environment() | route.environment(),
                cwd="/",
                start_new_session=True,
            )

    def start(self) -> Kernel:
        self._wait_until_warm()
        sandboxes: list[Sandbox] = []

        def kill() -> None:
            for sandbox in sandboxes:
                self._sandboxes.discard(sandbox)
                sandbox.close()

        # A stand-in runs on whatever a kernel sends, so judges are confined too.
        nurseries = [self._kernels, self._judges] if self._exercises else [self._kernels]
        links, reason = socket.socketpair(), ""
        with links[0], links[1], suppress(OSError, ValueError, psutil.Error):
            try:
                forks = []
                for nursery, link in zip(nurseries, links, strict=False):
                    sandboxes.append(sandbox := self._route.sandbox(nursery is self._judges))
                    self._sandboxes.add(sandbox)
                    forks.append(_fork(nursery, sandbox, link))
                kernel, *judge = map(Peer.confined, forks, sandboxes)
                if not self._closed:
                    return Kernel(kernel, self._plan.limits, kill, *judge)
            except UnavailableError as error:
                reason = str(error)
        kill()
        raise refusal(reason or self._last_log_line())

    def close(self) -> None:
        """Returns when every process has ended and every file is gone."""
        self._closed = True
        if self._warm.returncode is None:
            os.killpg(self._warm.pid, signal.SIGKILL)
        self._warm.wait()
        for sandbox in list(self._sandboxes):
            sandbox.close()
        self._route.close()
        self._kernels.close()
        self._judges.close()
        self._log.close()
        self._sweep()

    def _sweep(self) -> None:
        self._in_use.close()
        self._sweeper.wait()

    def _wait_until_warm(self) -> None:
        with self._lock:
            if self._ready:
                return
            greeting = self._kernels.recv(1024)
            if not greeting or (self._exercises and not self._judges.recv(1024)):
                raise CourseError(f"The grading kernel did not start: {self._last_log_line()}")
            # A kernel has no network, and a failed download in it would cost marks.
            for lesson in lessons_with(self._exercises, self._plan.lesson):
                if lesson.fetch_downloads:
                    lesson.fetch_downloads()
            for module in json.loads(greeting):
                import_module(module).fetch_downloads()
            self._ready = True

    def _last_log_line(self) -> str:
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").splitlines()
        return lines[-1] if lines else "the process that kernels are forked from has stopped"


def _sweeper(folder: Path) -> tuple["subprocess.Popen[bytes]", IO[bytes]]:
    """A process that removes the folder once nobody holds this pipe, however they have ended."""
    theirs, ours = os.pipe()
    with os.fdopen(theirs, "rb") as waiting:
        command = ["/bin/sh", "-c", 'read -r _; rm -rf -- "$0"', str(folder)]
        process = subprocess.Popen(
            command, stdin=waiting, env={"PATH": os.defpath}, start_new_session=True
        )
    return process, os.fdopen(ours, "wb")


def _fork(nursery: socket.socket, sandbox: Sandbox, link: socket.socket) -> socket.socket:
    """Ask for a process in the sandbox, and return the socket that leads to it."""
    ours, theirs = socket.socketpair()
    text, handle = sandbox.ticket()
    with theirs, os.fdopen(handle):
        socket.send_fds(nursery, [text], [handle, theirs.fileno(), link.fileno()])
    return ours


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
    judge = {"exercises": setting.exercises, "given": setting.given, "preload": setting.preload}
    loaded = {"modules": setting.modules, "image_sets": setting.image_sets}
    return json.dumps(
        {
            **loaded,
            "judge": judge | {"lesson_folder": str(lesson)},
            "limits": asdict(setting.limits),
        }
    )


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
