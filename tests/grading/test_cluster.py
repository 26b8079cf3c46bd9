"""A Dask cluster of real worker processes."""

import json
import logging
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import pytest

from course.errors import CourseError
from course.execution import cluster as cluster_module
from tests.grading.classroom import RELU, WRONG, Classroom, Work

distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")

LOCAL = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
# A confined notebook cannot reach its worker, so this stands in for the system's memory killer.
FRAGILE = """
import os, time
from course.execution import cluster_worker

def run_job(job, limits, start_kernel, run_job=cluster_worker.run_job):
    if any("# too big" in step.source for step in job.steps):
        start_kernel()
        time.sleep(0.3)
        os._exit(1)
    return run_job(job, limits, start_kernel)

cluster_worker.run_job = run_job
"""


@pytest.fixture(autouse=True)
def state_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


@contextmanager
def dask(program, *arguments):
    command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *map(str, arguments)]
    options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen([*command, *options], stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def class_with_a_killer(tmp_path):
    room = Classroom(tmp_path)
    room.submit("a-killer", Work().add("# too big"))
    room.submit("b-neighbour", Work().add("import time\ntime.sleep(0.6)"))
    room.submit("c-wrong", Work().answer(RELU, WRONG[RELU]))
    (tmp_path / "fragile.py").write_text(FRAGILE)
    return room, str(tmp_path / "fragile.py")


def assert_only_the_killer_is_held(room):
    lost, held = room.lost(), room.outcomes["a-killer"]
    assert (lost["b-neighbour"], lost["c-wrong"]) == (set(), {RELU})
    assert [each.status for each in room.outcomes.values()] == ["needs review", "graded", "graded"]
    assert "3 cluster workers died" in held.flags[0]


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

    with distributed.LocalCluster(n_workers=0, **LOCAL) as cluster:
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


def test_a_submission_that_kills_workers_is_held_while_they_come_back(tmp_path):
    room, fragile = class_with_a_killer(tmp_path)
    # With no failures allowed, Dask gives up on the killer's neighbours too.
    options = {"threads_per_worker": 2, "scheduler_kwargs": {"allowed_failures": 0}}
    with distributed.LocalCluster(n_workers=1, preload=[fragile], **options, **LOCAL) as cluster:
        room.grade(scheduler=cluster.scheduler_address)
    assert_only_the_killer_is_held(room)


def test_without_workers_grading_stops_and_reruns_get_past_the_killer(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "WORKER_WAIT_SECONDS", 1)
    room, fragile = class_with_a_killer(tmp_path)

    def grade_on_a_new_cluster():
        with distributed.LocalCluster(n_workers=0, **LOCAL) as cluster:
            address = cluster.scheduler_address
            with dask("worker", address, "--nthreads", 2, "--no-nanny", "--preload", fragile):
                cluster.wait_for_workers(1, timeout=120)
                room.grade(scheduler=address)

    for _ in range(3):
        with pytest.raises(CourseError, match="no workers for 1 s.*marks so far are kept"):
            grade_on_a_new_cluster()
    grade_on_a_new_cluster()
    assert_only_the_killer_is_held(room)
    assert not list((tmp_path / "state").rglob("lost-workers/*"))
    assert room.grade(force=True).lost()["a-killer"] == set()


@pytest.mark.parametrize("fate", ["SIGKILL", "SIGSTOP"])
def test_a_lost_scheduler_is_named_and_a_rerun_goes_on(tmp_path, monkeypatch, caplog, fate):
    monkeypatch.setattr(logging.getLogger("distributed.client"), "handlers", [caplog.handler])
    room, details = Classroom(tmp_path), tmp_path / "scheduler.json"
    for student in "abcde":
        room.submit(student, Work().add("import time\ntime.sleep(0.3)"))
    with ExitStack() as stack:
        scheduler = stack.enter_context(dask("scheduler", "--port", 0, "--scheduler-file", details))
        while not (details.exists() and details.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.1)
        address = json.loads(details.read_text())["address"]
        stack.enter_context(dask("worker", address, "--nthreads", 1, "--no-nanny"))

        def lose_it(done, total):
            if done == 1:
                monkeypatch.setattr(cluster_module, "SCHEDULER_WAIT_SECONDS", 1)
                monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 1)
                scheduler.send_signal(getattr(signal, fate))

        with pytest.raises(CourseError, match="scheduler at tcp://127.0.0.1:.* was lost"):
            room.grade(scheduler=address, on_progress=lose_it)
    assert "Traceback" not in caplog.text
    kept = {student: room.graded_file(student).stat().st_mtime_ns for student in room.lost()}
    assert 0 < len(kept) < 5
    assert room.grade().lost() == dict.fromkeys("abcde", set())
    assert kept == {student: room.graded_file(student).stat().st_mtime_ns for student in kept}


def test_a_bad_address_is_named(tmp_path):
    room = Classroom(tmp_path)
    room.submit("ana", Work())
    with pytest.raises(CourseError, match="No Dask scheduler answers at nonsense://"):
        room.grade(scheduler="nonsense://127.0.0.1")
