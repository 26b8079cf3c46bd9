"""Where jobs run: on this machine's cores, or on a Dask cluster. The job is the same on both."""

import hashlib
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial

import psutil

from course.errors import CourseError
from course.execution.job import Job, Run, Setting
from course.execution.kernel.launcher import Launcher
from course.execution.runner import run_job
from course.execution.template import PACKAGE

CONNECT_SECONDS = 10
WORKER_WAIT_SECONDS = 60
# A change to any of these could change a mark.
MARKING_CODE = ("checking", "exercises", "numerics", "data", "execution")

_launcher_lock = threading.Lock()


@dataclass
class Workers:
    submit: Callable[[Job], Future[Run]]
    slots: int


def marking_code_digest() -> str:
    digest = hashlib.sha256()
    for path in sorted(path for name in MARKING_CODE for path in (PACKAGE / name).rglob("*.py")):
        digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()


@contextmanager
def local_workers(setting: Setting, jobs: int | None) -> Iterator[Workers]:
    """Threads only wait for kernels, so they are enough to fill every core."""
    launcher = Launcher(setting)
    slots = jobs or _default_jobs()
    pool = ThreadPoolExecutor(slots)
    try:
        run = partial(run_job, limits=setting.limits, start_kernel=launcher.start)
        yield Workers(partial(pool.submit, run), slots)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        launcher.close()
        pool.shutdown()


@contextmanager
def cluster_workers(setting: Setting, scheduler: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        advice = 'In the course folder, run: pip install ".[cluster]"'
        raise CourseError(f"--scheduler needs Dask. {advice}") from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CourseError(f"No Dask scheduler answers at {scheduler}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
            # Dask gives a lost worker's jobs to another.
            pool = client.get_executor(pure=False)
            submit = partial(pool.submit, _run_on_worker, setting, marking_code_digest())
            yield Workers(submit, sum(client.nthreads().values()))
        except (TimeoutError, KilledWorker) as error:
            raise CourseError(f"The cluster at {scheduler} has no working workers.") from error


def _run_on_worker(setting: Setting, code_digest: str, job: Job) -> Run:
    with _launcher_lock:
        launcher = _worker_launcher(setting, code_digest)
    return run_job(job, setting.limits, launcher.start)


@lru_cache(maxsize=1)
def _worker_launcher(setting: Setting, code_digest: str) -> Launcher:
    """A launcher that drops out of the cache closes its socket, which ends its warm process."""
    if code_digest != marking_code_digest():
        raise CourseError(
            "A worker has a different version of the course's exercises, and would give different "
            "marks. Install the same version on every worker."
        )
    return Launcher(setting)


def _default_jobs() -> int:
    """Every core, unless that would leave less than 2 GB, a notebook's budget, for each."""
    return max(1, min(len(os.sched_getaffinity(0)), psutil.virtual_memory().total // 2**31))
