"""A Dask cluster of real worker processes."""

import subprocess
import sys

import pytest

from course.errors import CourseError
from tests.grading.classroom import RELU, WRONG, Classroom, Work

distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")


def start_worker(address, hidden):
    """The course folder is hidden from it, as it would be on another machine."""
    apart = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", str(hidden), "--die-with-parent"]
    worker = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--host", "127.0.0.1"]
    options = ["--nthreads", "1", "--no-nanny", "--no-dashboard"]
    return subprocess.Popen([*apart, *worker, *options], stderr=subprocess.DEVNULL)


def test_workers_that_share_no_disk_finish_the_class_though_one_is_killed(tmp_path):
    room = Classroom(tmp_path)
    expected = {f"student-{n:02}": {RELU} if n % 2 else set() for n in range(1, 11)}
    for student, lost in expected.items():
        work = Work().answer(RELU, WRONG[RELU]) if lost else Work()
        room.submit(student, work.add("import time\ntime.sleep(0.3)"))

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with distributed.LocalCluster(n_workers=0, **local) as cluster:
        workers = [start_worker(cluster.scheduler_address, tmp_path) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=120)
            room.grade(
                scheduler=cluster.scheduler_address,
                on_progress=lambda done, total: done == 2 and workers[0].kill(),
            )
            assert len(cluster.scheduler.workers) == 1
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert room.lost() == expected
    assert {outcome.status for outcome in room.outcomes.values()} == {"graded"}


def test_a_bad_address_is_named(tmp_path):
    with pytest.raises(CourseError, match="No Dask scheduler answers at nonsense://"):
        Classroom(tmp_path).grade(scheduler="nonsense://127.0.0.1")
