"""Releasing again after grading has begun, and marking copies of the earlier releases."""

import itertools
import json

import pytest
from nbgrader.converters import NbGraderException

from course.student.work_folder.notebook_update import updated
from tests.grading.classroom import (
    ASSIGNMENT,
    DENSE,
    ESSAY,
    FILE,
    RELU,
    SIGMOID,
    WRONG,
    Classroom,
    Work,
    role,
    source_notebook,
)
from tests.grading.marks.interruptions import stopped_at


def released(room):
    folder = room.root / "release" / ASSIGNMENT
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_failed_release_leaves_the_last_one(room):
    before = released(room)
    room.edit_source(f"{RELU}-answer", source="### BEGIN SOLUTION\nIt never ends.")
    failed = room.nbgrader("generate_assignment", ASSIGNMENT, "--force")
    assert failed.returncode == 1 and "Traceback" not in failed.stderr
    assert "no end solution statement" in failed.stderr
    assert released(room) == before

    room.write_source(source_notebook(without=[RELU]))
    for write in itertools.count():
        with stopped_at(write, "full disk") as run, pytest.raises(NbGraderException):
            room.release()
            raise NbGraderException
        if not run.stopped:
            break
        assert released(room) == before
    assert write > 1 and b"def relu" not in released(room)[FILE]
    assert not list(room.root.glob(".release-*"))


def test_a_release_replaces_the_side_files_and_runs_the_hooks(room):
    source = room.root / "source" / ASSIGNMENT
    (source / "old.csv").touch()
    room.release()
    (source / "old.csv").rename(source / "new.csv")
    room.configure(
        "def note(assignment, student, notebooks):\n"
        "    with open('hooks.txt', 'a') as file:\n"
        "        print(student, len(notebooks), file=file)\n"
        "c.GenerateAssignment.post_convert_hook = c.Autograde.post_convert_hook = note\n"
        "c.GenerateFeedback.pre_convert_hook = note"
    )
    assert room.nbgrader("generate_assignment", ASSIGNMENT, "--force").returncode == 0
    assert set(released(room)) == {FILE, "new.csv"}
    for command in ("autograde", "generate_feedback"):
        assert room.nbgrader(command, ASSIGNMENT, "--student", "late").returncode == 0
    calls = (room.root / "hooks.txt").read_text(encoding="utf-8").splitlines()
    assert calls == ["* 1", "late 1", "late 1"]


@pytest.fixture(scope="module")
def grown(tmp_path_factory):
    """`dense-layer`, worth 2 of the 8 points, was added after the first release."""
    room = Classroom(tmp_path_factory.mktemp("grown"))
    room.write_source(source_notebook(without=[ESSAY, DENSE]))
    first = room.release()
    room.submit("perfect", Work(first))
    room.grade().write_source(source_notebook(without=[ESSAY]))
    second = room.release()
    deleted = (DENSE, f"{DENSE}-answer", f"about-{DENSE}")
    stripped = Work(first).without_metadata()
    stripped.notebook.metadata = {}
    for student, work in {
        "slipped": Work(first).answer(SIGMOID, WRONG[SIGMOID]),
        "caught-up": Work(first).add(WRONG[DENSE], after=SIGMOID, id=f"{DENSE}-answer"),
        "deleted-it": Work(second).delete(*deleted),
        "other-editor": stripped,
    }.items():
        room.submit(student, work)
    room.rows = room.grade().export()
    return room


def test_nobody_is_charged_for_an_exercise_that_their_copy_lacked(grown):
    perfect, slipped = grown.rows["perfect"], grown.rows["slipped"]
    assert (perfect["total"], perfect["out_of"], perfect["repairs"]) == ("8", "8", "")
    assert slipped["total"] == "6.67"
    assert f"left out: {DENSE}" in perfect["notes"]
    page = grown.feedback("perfect").get_text()
    assert "not in your copy" in page and "deleted" not in page


def test_it_counts_for_those_who_had_it(grown):
    assert grown.rows["caught-up"]["total"] == grown.rows["deleted-it"]["total"] == "6"
    assert "Put back deleted cells" in grown.rows["deleted-it"]["repairs"]


def test_a_copy_that_has_lost_its_stamp_is_excused_and_looked_at(grown):
    row = grown.rows["other-editor"]
    assert (row["total"], row["marks_so_far"]) == ("", "8")
    assert "does not say which release" in row["notes"]


def test_new_points_for_a_written_answer_make_a_new_release_and_nothing_else_does(room):
    first = room.release().metadata.course.release
    assert room.release().metadata.course.release == first
    copy = released(room)[FILE]
    room.edit_source(ESSAY, points=9)
    second = room.release().metadata.course.release
    assert second != first and first.encode() not in released(room)[FILE]
    content, _ = updated(copy, room.root / "release" / ASSIGNMENT / FILE, second)
    assert json.loads(content)["cells"][-1]["metadata"]["nbgrader"]["points"] == 9


def test_an_answer_to_a_dropped_question_is_not_taken_for_its_successors(room):
    source = source_notebook()
    source.cells[-2].update(id="about-other", source="Describe overfitting.")
    role(source.cells[-1], "other", 4, grade=True, solution=True).id = "other"
    room.write_source(source)
    room.release()
    row = room.grade().export()["late"]
    assert (row["total"], row["repairs"]) == ("12", "") and "left out: other" in row["notes"]
