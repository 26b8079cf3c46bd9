"""The loop inside a kernel: a request comes in as a line of JSON, and a line goes back.

A kernel holds no check. While an exercise is marked, it makes the calls that its judge asks for.
"""

import base64
import json
import os
import pdb
import random
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import IO, Any

import numpy as np

import course
from course.checking.link.bench import Bench
from course.execution.kernel.channel import Channel
from course.execution.kernel.interrupts import Interrupts
from course.execution.kernel.shell import Shell, Stream

Message = dict[str, Any]


class Agent:
    _bench: Bench

    def __init__(self, modules: Sequence[str]) -> None:
        self._shell, self._interrupts = Shell.create(), Interrupts()
        self._passed: Sequence[str] | None = ()
        # A leftover `breakpoint()` is passed over, since nobody is there to type "continue".
        pdb.Pdb.set_trace = lambda *_, **__: None  # type: ignore[method-assign]
        # Cards, hints and labs are for a student who is there to read them.
        vars(course).update({name: _nothing for name in dir(course) if name != "show"})
        vars(course).update(passed=self._have_passed, stand_in=self._stand_in)
        for module in modules:
            # `from a import b` is listed as "a.b", whether or not b is a module.
            # One that fails here fails again in its cell, where that is reported.
            with suppress(Exception):
                resolve_name(module)

    def serve_beside_judge(self, requests: IO[bytes], replies: IO[bytes], link: int) -> None:
        channel = Channel(link)
        channel.answer = partial(self._interrupts.allowing, self.answer)

        def check() -> Message:
            channel.serve_until_done()
            return {}

        self.serve(requests, replies, partial(self._interrupts.holding, channel.ask), check)

    def serve(
        self,
        requests: IO[bytes],
        replies: IO[bytes],
        ask_judge: Callable[[bytes], bytes],
        check: Callable[..., Message],
    ) -> None:
        self._bench = Bench(self._shell.user_ns, ask_judge)
        sys.stdout, sys.stderr = Stream(self._shell, "stdout"), Stream(self._shell, "stderr")
        encode, decode = json.JSONEncoder().encode, json.JSONDecoder().decode
        actions: dict[str, Callable[..., Message]] = {
            "start": self._start,
            "run": self._run,
            "test": self._test,
            "check": partial(self._check, check),
        }
        process = os.getpid()
        for line in requests:
            self._interrupts.reset()
            request = decode(line.decode())
            token, action = request.pop("token"), actions[request.pop("action")]
            reply = action(**request)
            if os.getpid() != process:
                os._exit(0)  # The cell forked, and only one of us may answer.
            replies.write(encode({"token": token, **reply}).encode() + b"\n")
            replies.flush()

    def answer(self, request: bytes) -> bytes:
        """Make a call for the judge."""
        return self._bench.answer(request)

    def interruptible(self, work: Callable[[], Message]) -> Message:
        """Do the work, or return nothing if the grader interrupts it."""
        try:
            return self._interrupts.allowing(work)
        except KeyboardInterrupt:
            return {}

    def _start(self, files: dict[str, str], has_checks: bool) -> Message:
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(base64.b64decode(content))
        # With checks it goes last, so that a stray file called scipy.py cannot break their calls.
        sys.path.insert(len(sys.path) if has_checks else 0, str(Path.cwd()))
        _seed_everything()
        return {}

    def _run(self, source: str, by_student: bool, passed: Sequence[str] | None) -> Message:
        """`passed` is the exercises that are right so far, or None to wait for none."""
        self._passed = passed
        return self._reply(lambda: self._shell.run_statements(source, by_student))

    def _test(self, source: str) -> Message:
        return self._reply(lambda: self._shell.run_test(source))

    def _reply(self, run: Callable[[], Message]) -> Message:
        report = self.interruptible(run)
        exhausted = report.get("exhausted") or _full_disk()
        return report | {"outputs": self._shell.outputs.items, "exhausted": exhausted}

    def _check(self, check: Callable[..., Message], **request: Any) -> Message:
        sys.settrace(None)
        sys.setprofile(None)
        self._shell.user_ns["course"] = course  # As the check cell's own import would.
        return check(**request) | {"exhausted": _full_disk()}

    def _have_passed(self, *exercises: str) -> bool:
        waiting = [] if self._passed is None else [e for e in exercises if e not in self._passed]
        if waiting:
            print(f"This cell runs your own work, so it waits for {', '.join(waiting)}.")
        return not waiting

    def _stand_in(self, exercise: str, name: str) -> Any:
        return self._bench.borrow(f"{exercise}/{name}")


def _nothing(*_: Any, **__: Any) -> None:
    pass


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
