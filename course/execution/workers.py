"""Running jobs on this machine's cores. `cluster` runs the same jobs elsewhere."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import psutil

from course.execution.job import Job, Run, Setting
from course.execution.kernel.launcher import Launcher
from course.execution.running.runner import run_job


@dataclass
class Workers:
    submit: Callable[[Job], Future[Run]]
    slots: int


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


def _default_jobs() -> int:
    """Every core, unless that would leave less than 2 GB, a notebook's budget, for each."""
    return max(1, min(len(os.sched_getaffinity(0)), psutil.virtual_memory().total // 2**31))
