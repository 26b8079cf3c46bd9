"""The loop inside a kernel: a request comes in as a line of JSON, and a line goes back.

Checks are run from here and not from the notebook's check cells, so nothing that a cell displays
or rebinds is ever taken for a mark.
"""

import base64
import json
import os
import pdb
import random
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import IO, Any, TypeVar

import numpy as np

import course
from course.catalogue import find_exercise
from course.checking.judge import VISIBLE_SEED, judge, judge_unseen
from course.checking.latest import remember
from course.checking.result import Result
from course.execution.kernel.guard import Guard
from course.execution.kernel.shell import Shell, Stream

T = TypeVar("T")
Message = dict[str, Any]


class Agent:
    def __init__(
        self, exercises: Sequence[str], modules: Sequence[str], lesson_folder: str
    ) -> None:
        self._shell = Shell.create()
        # A leftover `breakpoint()` is passed over, since nobody is there to type "continue".
        pdb.Pdb.set_trace = lambda *_, **__: None  # type: ignore[method-assign]
        self._exercises = {name: find_exercise(name, Path(lesson_folder)) for name in exercises}
        for module in modules:
            # `from a import b` is listed as "a.b", whether or not b is a module.
            # One that fails here fails again in its cell, where that is reported.
            with suppress(Exception):
                resolve_name(module)
        # Importing this package in a cell now gives a copy, not the code that is running.
        for name in [name for name in sys.modules if name.startswith("course.execution")]:
            del sys.modules[name]
        del vars(course)["execution"]
        self._guard = Guard()

    def serve(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        sys.stdout, sys.stderr = Stream(self._shell, "stdout"), Stream(self._shell, "stderr")
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        encode, decode = json.JSONEncoder().encode, json.JSONDecoder().decode
        actions: dict[str, Callable[..., Message]] = {
            "start": self._start,
            "run": self._run,
            "test": self._test,
        }
        actions |= {"check": self._check, "end": self._end}
        process = os.getpid()
        for line in requests:
            request = decode(line.decode())
            token, action = request.pop("token"), actions[request.pop("action")]
            reply = action(**request)
            if os.getpid() != process:
                os._exit(0)  # The cell forked, and only one of us may answer.
            replies.write(encode({"token": token, **reply}).encode() + b"\n")
            replies.flush()

    def _start(self, files: dict[str, str], results: list[Message]) -> Message:
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(base64.b64decode(content))
        # With checks it goes last, so that a file called scipy.py cannot stand in for an oracle.
        sys.path.insert(len(sys.path) if self._exercises else 0, str(Path.cwd()))
        for record in results:
            remember(Result.from_record(record))
        _seed_everything()
        stand_ins = [name for name, exercise in self._exercises.items() if exercise.stand_ins]
        return {"stand_ins": stand_ins}

    def _run(self, source: str, by_student: bool = False) -> Message:
        return self._reply(lambda: self._shell.run_statements(source, by_student))

    def _test(self, source: str) -> Message:
        return self._reply(lambda: self._shell.run_test(source))

    def _reply(self, run: Callable[[], Message]) -> Message:
        report = _interruptible(run) or {}
        outputs = self._shell.outputs
        exhausted = report.get("exhausted") or _full_disk()
        return report | {"outputs": outputs.items, "forged": outputs.forged, "exhausted": exhausted}

    def _check(self, exercise: str, seed: int | None, assisted: bool, copy: str) -> Message:
        patched = self._guard.restore()
        sys.settrace(None)
        sys.setprofile(None)
        namespace, wanted = self._shell.user_ns, self._exercises[exercise]
        namespace["course"] = course  # As the check cell's own import would.
        mark = judge if seed is None else judge_unseen
        result = _interruptible(
            lambda: mark(wanted, namespace, VISIBLE_SEED if seed is None else seed, assisted, copy)
        )
        patched_meanwhile = self._guard.restore()
        if result is not None:
            remember(result)
        return {
            "record": result and result.to_record(),
            "patched": patched + patched_meanwhile,
            "void": bool(patched_meanwhile),
            "exhausted": _full_disk(),
        }

    def _end(self) -> Message:
        return {"patched": self._guard.restore()}


def _interruptible(work: Callable[[], T]) -> T | None:
    """Do the work, or return None if the grader interrupts it."""
    try:
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            return work()
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
    except KeyboardInterrupt:
        return None


def _full_disk() -> str:
    return "disk" if shutil.disk_usage(tempfile.gettempdir()).free == 0 else ""


def _seed_everything() -> None:
    """Make code that seeds nothing, or asks for fresh entropy, run the same way every time."""
    entropy, seed = random.Random(0), random.Random.seed

    def seed_repeatably(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, entropy.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed_repeatably  # type: ignore[method-assign]
    vars(np.random.bit_generator)["randbits"] = entropy.getrandbits
    random.seed(0)
    np.random.seed(0)
    if "keras" in sys.modules:
        sys.modules["keras"].utils.set_random_seed(0)


def main() -> None:
    """Serve one notebook over standard input and output, with no sandbox."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    Agent(**json.loads(sys.argv[1])).serve(requests, replies)


if __name__ == "__main__":
    main()
