"""What a Dask worker does with a job, including one under which other workers have died."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, lru_cache

from course.errors import CourseError
from course.execution.fingerprint import package_digest
from course.execution.job import Job, Run, Setting
from course.execution.kernel.connection import Kernel
from course.execution.kernel.launcher import Launcher
from course.execution.running.replies import unmarked
from course.execution.running.runner import run_job

MOST_DEATHS = 3

_launcher_lock = threading.Lock()
_queue_lock = threading.Lock()


def run_on_worker(setting: Setting, code_digest: str, job: Job, name: str, deaths: int) -> Run:
    """Run the job, unless too many workers have died while running it.

    The scheduler keeps that count under `name`; `deaths` is the count from earlier runs. A dead
    worker cannot report, so the count is raised beforehand, and cleared by a worker that lives.
    """
    from distributed import get_client, get_worker

    client = get_client()
    deaths = client.get_metadata(name, default=deaths)
    if deaths >= MOST_DEATHS:
        return _given_up(job)
    with _launcher_lock:
        launcher = _launcher(setting, code_digest)

    def start_kernel() -> Kernel:
        kernel = launcher.start()
        client.set_metadata(name, deaths + 1)  # A death before now was not the submission's doing.
        return kernel

    # After one death a job has the worker to itself, so that it is not blamed for a neighbour.
    with _turn(get_worker().state.nthreads, alone=deaths > 0):
        try:
            return run_job(job, setting.limits, start_kernel)
        finally:
            client.set_metadata(name, 0)


def _given_up(job: Job) -> Run:
    reason = "worker that ran the notebook died"
    return Run(
        results={step.cell: unmarked(step, reason) for step in job.steps if step.blank},
        flags=[
            f"{MOST_DEATHS} cluster workers died while running this notebook, so it has no marks "
            "for its code. It may need more memory than they have. To try it again, use "
            "`course grade --force`."
        ],
    )


@contextmanager
def _turn(threads: int, alone: bool) -> Iterator[None]:
    """Hold one of the worker's places, or all of them."""
    with ExitStack() as held:
        with _queue_lock:
            for _ in range(threads if alone else 1):
                held.enter_context(_places(threads))
        yield


@cache
def _places(threads: int) -> threading.Semaphore:
    return threading.Semaphore(threads)


@lru_cache(maxsize=1)
def _launcher(setting: Setting, code_digest: str) -> Launcher:
    """A launcher that drops out of the cache closes its socket, which ends its warm process."""
    if code_digest != package_digest():
        raise CourseError(
            "A worker has a different version of the course's exercises, and would give different "
            "marks. Install the same version on every worker."
        )
    return Launcher(setting)
