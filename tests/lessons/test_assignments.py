"""Through real `nbgrader autograde`: the solutions score full marks, and the release scores 0."""

import shutil
import sys

import pytest

from course.assignments import RELEASE
from course.catalogue import exercises_of
from course.grading.copying.solution import MAY_BE_THE_SOLUTION
from course.grading.folder.gradebook import open_gradebook
from course.grading.folder.layout import load_course
from course.grading.folder.private_state import STATE_FOLDER
from course.grading.marks.outcome import Outcome
from tests.grading.classroom import nbgrader
from tests.notebooks import ASSIGNMENTS, ROOT, SOURCE


@pytest.mark.skipif(sys.platform != "linux", reason="grading needs Linux")
@pytest.mark.parametrize(
    "assignment",
    [pytest.param(a, id=a.id, marks=pytest.mark.xdist_group(a.id)) for a in ASSIGNMENTS],
)
def test_the_solutions_score_full_marks_and_the_release_nothing(assignment, tmp_path):
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    shutil.copytree(SOURCE / assignment.id, tmp_path / "source" / assignment.id)
    for student, folder in (("solved", SOURCE), ("untouched", RELEASE)):
        shutil.copytree(folder / assignment.id, tmp_path / "submitted" / student / assignment.id)

    # A fixed secret, so that a failure can be repeated.
    (tmp_path / STATE_FOLDER).mkdir()
    (tmp_path / STATE_FOLDER / "secret").write_bytes(b"fixed")

    finished = nbgrader(tmp_path, "autograde", assignment.id)
    assert finished.returncode == 0, finished.stderr

    solved, untouched = (
        Outcome.read(tmp_path / "autograded" / student / assignment.id)
        for student in ("solved", "untouched")
    )
    assert untouched.flags == untouched.repairs == []
    assert [flag.partition(":")[0] for flag in solved.flags] == [MAY_BE_THE_SOLUTION]
    assert [result for result in solved.results if result.status != "right"] == []
    assert {result.status for result in untouched.results} == {"not attempted"}
    with open_gradebook(load_course(tmp_path)) as gradebook:
        full = sum(exercise.points for exercise in exercises_of(assignment))
        assert gradebook.find_submission(assignment.id, "solved").score == full > 0
        assert gradebook.find_submission(assignment.id, "untouched").score == 0
