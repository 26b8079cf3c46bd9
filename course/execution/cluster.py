"""Running jobs on a Dask cluster, any part of which may be lost at any time."""

import hashlib
import logging
import sys
import threading
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import platformdirs

from course.errors import CourseError
from course.execution.cluster_worker import run_on_worker
from course.execution.fingerprint import package_digest
from course.execution.job import Job, Run, Setting
from course.execution.workers import Workers
from course.support.files import write_atomically

CONNECT_SECONDS = 10
SCHEDULER_WAIT_SECONDS = 60
WORKER_WAIT_SECONDS = 60
POLL_SECONDS = 0.5
MOST_RESENDS = 3
KEPT = "The marks so far are kept, and the same command goes on from there."


@contextmanager
def cluster_workers(setting: Setting, scheduler: str) -> Iterator[Workers]:
    """Every future ends, with a `Run` or a `CourseError`, whatever becomes of the cluster."""
    try:
        from distributed import Client
    except ImportError:
        advice = 'In the course folder, run: pip install ".[cluster]"'
        raise CourseError(f"--scheduler needs Dask. {advice}") from None
    with ExitStack() as stack:
        # Dask logs a traceback for each of the losses that are explained here.
        for log in map(logging.getLogger, ("distributed", "distributed.client")):
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)
        try:
            client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise CourseError(f"No Dask scheduler answers at {scheduler}: {error}") from error
        cluster = _Cluster(client, scheduler, setting)
        stack.callback(cluster.close)
        slots = cluster.wait_for_slots()
        threading.Thread(target=cluster.watch, daemon=True).start()
        yield Workers(cluster.submit, slots)


@dataclass
class _Task:
    job: Job
    future: Future[Run]
    tally: Path
    """Keeps the count of workers that died under the job, for a later run on a new cluster."""
    deaths: int
    resends: int = 0


class _Cluster:
    def __init__(self, client: Any, address: str, setting: Setting) -> None:
        self._client, self._address = client, address
        self._pool = client.get_executor(pure=False)
        self._run = partial(run_on_worker, setting, package_digest())
        self._tasks: dict[str, _Task] = {}
        self._failure: CourseError | None = None
        self._lock, self._closed = threading.RLock(), threading.Event()

    def submit(self, job: Job) -> Future[Run]:
        digest = hashlib.sha256(repr(job).encode()).hexdigest()
        tally = platformdirs.user_state_path("keras-course") / "lost-workers" / digest
        deaths = 0
        with suppress(OSError, ValueError):
            deaths = int(tally.read_bytes())
        name, task = f"course-{uuid.uuid4().hex}", _Task(job, Future(), tally, deaths)
        task.future.set_running_or_notify_cancel()
        with self._lock:
            self._tasks[name] = task
            self._send(name)
        return task.future

    def wait_for_slots(self) -> int:
        """The number of jobs that can run at once, as soon as it is not zero."""
        if slots := self._slots():
            return slots
        self._save_tallies()
        print(f"The cluster has no workers. Waiting {WORKER_WAIT_SECONDS} s.", file=sys.stderr)
        deadline = time.monotonic() + WORKER_WAIT_SECONDS
        while time.monotonic() < deadline and not self._closed.wait(POLL_SECONDS):
            if slots := self._slots():
                return slots
        raise CourseError(
            f"The cluster at {self._address} has had no workers for {WORKER_WAIT_SECONDS} s. "
            f"Start one with `dask worker {self._address}`, or leave out --scheduler. {KEPT}"
        )

    def watch(self) -> None:
        """Dask itself would wait for ever for a worker, or for a scheduler that has gone quiet."""
        try:
            while not self._closed.wait(POLL_SECONDS):
                self.wait_for_slots()
        except CourseError as error:
            self._fail(error)

    def close(self) -> None:
        self._closed.set()
        self._fail(CourseError("Grading was stopped."))
        with suppress(OSError):  # A scheduler that is lost cannot be told.
            self._client.close(timeout=CONNECT_SECONDS)

    def _send(self, name: str) -> None:
        if self._failure:
            return self._fail(self._failure)
        task = self._tasks[name]
        try:
            sent = self._pool.submit(self._run, task.job, name, task.deaths)
        except Exception:  # A client that has closed itself raises several kinds.
            return self._fail(self._scheduler_lost())
        sent.add_done_callback(partial(self._receive, name))

    def _receive(self, name: str, sent: Future[Run]) -> None:
        from distributed import KilledWorker

        with self._lock:
            if not (task := self._tasks.get(name)):
                return
            if sent.cancelled():
                self._fail(self._scheduler_lost())
            elif (error := sent.exception()) is None:
                with suppress(OSError):
                    task.tally.unlink()
                self._tasks.pop(name).future.set_result(sent.result())
            elif isinstance(error, KilledWorker) and task.resends < MOST_RESENDS:
                # Dask blames every job that a dying worker held, even one that had not started.
                task.resends += 1
                self._send(name)
            else:
                self._tasks.pop(name).future.set_exception(self._explain(error))

    def _explain(self, error: BaseException) -> CourseError:
        from distributed import KilledWorker

        if isinstance(error, CourseError):
            return error
        cause = "keep dying" if isinstance(error, KilledWorker) else f"failed with {error!r}"
        return CourseError(
            f"The workers at {self._address} {cause}. Their logs may say why. Each needs this "
            f"version of the course, and 2 GB of memory a thread. {KEPT}"
        )

    def _fail(self, error: CourseError) -> None:
        with self._lock:
            self._failure = self._failure or error
            while self._tasks:
                self._tasks.popitem()[1].future.set_exception(self._failure)

    def _slots(self) -> int:
        workers = self._ask("identity", n_workers=-1)["workers"].values()
        return sum(worker["nthreads"] for worker in workers if worker["status"] == "running")

    def _save_tallies(self) -> None:
        """Otherwise a job that kills the whole of a small cluster would stop every run."""
        with self._lock:
            tasks = dict(self._tasks)
        for name, task in tasks.items():
            if deaths := self._ask("get_metadata", keys=[name], default=0):
                with suppress(OSError):  # Grading does not need a home folder to write to.
                    write_atomically(task.tally, str(deaths).encode())

    def _ask(self, question: str, **details: Any) -> Any:
        """The client's own methods either take no time limit or hide a failure."""
        try:
            call = getattr(self._client.scheduler, question)
            return self._client.sync(call, callback_timeout=SCHEDULER_WAIT_SECONDS, **details)
        except Exception as error:  # As above, there are several kinds.
            raise self._scheduler_lost() from error

    def _scheduler_lost(self) -> CourseError:
        return CourseError(
            f"The connection to the Dask scheduler at {self._address} was lost. Start it and its "
            f"workers again, or leave out --scheduler. {KEPT}"
        )
