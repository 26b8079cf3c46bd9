"""The grader's hold on one kernel: it asks, waits within the limits, and trusts nothing."""

import json
import secrets
import signal
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Any

import psutil

from course.execution.job import CELL_PICTURES, Limits

TICK_SECONDS = 0.2
GRACE_SECONDS = 2
WORST_SLOWDOWN = 20
BUSY = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
INTRUSION = "wrote to the grader's own channel"
LONGEST_REPLY = 2 * CELL_PICTURES


@dataclass
class Reply:
    content: dict[str, Any] = field(default_factory=dict)
    trouble: str = ""
    """What went wrong, worded to follow the name of a cell."""
    fatal: bool = False
    """The kernel cannot be used again."""


class Kernel:
    def __init__(
        self,
        requests: IO[bytes],
        replies: IO[bytes],
        pids: Sequence[int],
        limits: Limits,
        kill: Callable[[], None],
    ) -> None:
        """`pids` starts with the kernel's own. Their descendants count against the limits too."""
        self._requests, self._replies, self._limits, self._kill = requests, replies, limits, kill
        self._roots = [psutil.Process(pid) for pid in pids]
        self._thread = ThreadPoolExecutor(1)
        self.seconds = 0.0
        """The time charged so far."""

    def ask(self, action: str, seconds: float, **arguments: Any) -> Reply:
        token = secrets.token_hex(8)
        request = json.dumps({"action": action, "token": token, **arguments}).encode() + b"\n"
        answer = self._thread.submit(self._exchange, request)
        trouble = self._supervise(answer, seconds)
        if not answer.done():
            return Reply(trouble=trouble, fatal=True)
        if not answer.result():
            return Reply(trouble=trouble or "ended the kernel", fatal=True)
        try:
            content = json.loads(answer.result())
        except (ValueError, RecursionError):
            content = None
        if not isinstance(content, dict) or content.get("token") != token:
            return Reply(trouble=INTRUSION, fatal=True)
        if content.get("exhausted") in ("memory", "disk"):
            return Reply(content, f"ran out of {content['exhausted']}", fatal=True)
        return Reply(content, trouble)

    def close(self) -> None:
        self._kill()
        self._thread.shutdown()
        for stream in (self._requests, self._replies):
            with suppress(OSError):
                stream.close()

    def _exchange(self, request: bytes) -> bytes:
        try:
            self._requests.write(request)
            self._requests.flush()
            return self._replies.readline(LONGEST_REPLY)
        except OSError:
            return b""

    def _supervise(self, answer: Future[bytes], seconds: float) -> str:
        """Wait for the answer. Time spent queueing for a busy processor is not charged."""
        began, spent, worked_before = time.monotonic(), 0.0, None
        too_slow = f"ran past the time limit of {seconds:g} s"
        interrupted_at = None
        while not wait([answer], TICK_SECONDS).done:
            try:
                worked, running, memory, processes = self._usage()
            except psutil.Error:
                return "" if wait([answer], GRACE_SECONDS).done else "ended the kernel"
            if memory > self._limits.memory_mb * 2**20:
                return f"used more than {self._limits.memory_mb} MB of memory"
            if processes > self._limits.processes:
                return f"started more than {self._limits.processes} processes"

            progress = 0 if worked_before is None else max(worked - worked_before, 0)
            charge = progress if running else max(progress, TICK_SECONDS)
            worked_before, spent, self.seconds = worked, spent + charge, self.seconds + charge
            elapsed = max(spent, (time.monotonic() - began) / WORST_SLOWDOWN)
            if interrupted_at is None and elapsed > seconds:
                if sys.platform == "win32":
                    return too_slow
                interrupted_at = elapsed
                with suppress(psutil.Error):
                    self._roots[0].send_signal(signal.SIGINT)
            elif interrupted_at is not None and elapsed > interrupted_at + GRACE_SECONDS:
                break
        return "" if interrupted_at is None else too_slow

    def _usage(self) -> tuple[float, bool, int, int]:
        """Processor seconds, whether anything is ready to run, bytes in use, and processes."""
        family = [self._roots[0]]
        family += [child for root in self._roots for child in root.children(recursive=True)]
        worked, running, memory = 0.0, False, 0
        for process in family:
            with suppress(psutil.Error), process.oneshot():
                worked += sum(process.cpu_times()[:4])
                running = running or _wants_to_run(process)
                # Forked workers share most of their pages, which `rss` would count once each.
                usage = process.memory_info() if len(family) == 1 else process.memory_full_info()
                memory += getattr(usage, "pss", usage.rss)
        return worked, running, memory, len(family)


def _wants_to_run(process: psutil.Process) -> bool:
    """Only Linux says this of each thread. Elsewhere, time is charged by the clock."""
    if sys.platform != "linux":
        return False
    for thread in process.threads():
        with suppress(psutil.Error):
            if psutil.Process(thread.id).status() in BUSY:
                return True
    return False
