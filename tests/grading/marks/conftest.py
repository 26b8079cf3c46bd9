import contextlib
from dataclasses import replace
from datetime import datetime

import pytest

from course.execution.workers import local_workers
from tests.grading.classroom import Classroom, Work

DUE = datetime(2027, 3, 2, 12)


@pytest.fixture(scope="module", autouse=True)
def warm_kernels():
    """These tests grade hundreds of times, so they share the process that kernels fork from."""
    started = {}
    with contextlib.ExitStack() as stack, pytest.MonkeyPatch.context() as patch:

        def shared(setting, jobs):
            setting = replace(setting, exercises=tuple(sorted(setting.exercises)), private=())
            if setting not in started:
                started[setting] = stack.enter_context(local_workers(setting, 2))
            return contextlib.nullcontext(started[setting])

        patch.setattr("course.grading.pipeline.local_workers", shared)
        yield


@pytest.fixture(scope="module")
def marked_once(tmp_path_factory, warm_kernels):
    room = Classroom(tmp_path_factory.mktemp("marked"))
    released = room.release()
    room.set_due(DUE)
    for student, day in (("early", 1), ("late", 3)):
        room.hand_in(student, Work(released), DUE.replace(day=day))
    room.course("grade", "1")
    room.mark("early", 4, "Well put.")
    room.mark("late", 2)
    room.course("grade", "1")
    return room


@pytest.fixture
def room(marked_once, tmp_path):
    """Two students with right code, marked by hand: `early` has 12 of 12, and `late` 10."""
    return marked_once.copy(tmp_path / "course")
