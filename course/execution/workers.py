"""Running jobs on this machine's cores. `cluster` runs the same jobs elsewhere."""

import hashlib
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import psutil

from course.execution.job import Job, Run, Setting
from course.execution.kernel.launcher import Launcher
from course.execution.runner import run_job
from course.execution.template import PACKAGE

# A change to any of these could change a mark.
MARKING_CODE = ("checking", "exercises", "numerics", "data", "execution")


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


def _default_jobs() -> int:
    """Every core, unless that would leave less than 2 GB, a notebook's budget, for each."""
    return max(1, min(len(os.sched_getaffinity(0)), psutil.virtual_memory().total // 2**31))
