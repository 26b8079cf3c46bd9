"""Nothing that a person entered is lost, or is taken for a verdict on other work."""

import itertools
import sqlite3
import tarfile
import threading
from pathlib import Path

import pytest
from nbformat.v4 import new_output

from course.errors import CourseError
from course.grading.folder import gradebook
from tests.grading.classroom import ASSIGNMENT, ESSAY, FILE, RELU, Classroom, Work, source_notebook
from tests.grading.marks.interruptions import STOPS, stopped_at

TWO_NOTEBOOKS = {"other.ipynb": b"{}"}


@pytest.mark.parametrize("stop", STOPS)
def test_a_regrade_stopped_at_any_write_changes_nothing(room, stop):
    room.flag("late")
    before = room.export()
    for write in itertools.count():
        with stopped_at(write, stop) as run:
            room.grade(force=True)
        assert room.export() == before
        if not run.stopped:
            break
    assert write > 8 and room.grade().export() == before
    assert (before["early"]["total"], before["late"]["notes"]) == ("12", "Flagged in Formgrader.")
    assert not list(room.root.rglob("*.partial"))


def test_a_persons_flag_outlives_a_resubmission_and_gradings_own_does_not(room):
    room.flag("early")
    room.submit("late", TWO_NOTEBOOKS)
    assert room.grade().totals()["late"] is None
    (room.folder("late") / "other.ipynb").unlink()
    room.submit("early", Work().add("x = 1"))
    room.grade().mark("early", 4)
    assert room.totals() == {"early": None, "late": 10}


def test_a_flag_that_was_cleared_is_raised_again_only_for_a_new_reason(room):
    room.submit("late", TWO_NOTEBOOKS)
    room.grade().flag("late", False)
    assert room.grade(force=True).totals()["late"] == 10
    room.submit("late", {"third.ipynb": b"{}"})
    assert room.grade().totals()["late"] is None


def test_a_comment_stays_with_the_answer_that_it_was_about(room):
    def after_handing_in(work):
        room.submit("early", work)
        row = room.grade().export()["early"]
        return row["total"], "Well put." in room.feedback("early").get_text()

    first = Work(room.release())
    first.cell(f"{RELU}-answer").outputs = [new_output("stream", text="Only the outputs differ.")]
    assert after_handing_in(first) == ("12", True)
    assert after_handing_in(Work().add("x = 1")) == ("", True)
    assert after_handing_in(Work().change(ESSAY, source="Other words.")) == ("", False)
    assert "given for an earlier attempt" in room.export()["early"]["notes"]
    assert after_handing_in(first) == ("", True)


def test_extra_credit_for_earlier_work_has_to_be_confirmed(room):
    room.mark("early", None, cell=RELU, extra=2)
    assert room.totals()["early"] == 14
    room.submit("early", Work().add("x = 1"))
    room.grade().mark("early", 4)
    assert room.totals()["early"] is None
    room.mark("early", None, cell=RELU, extra=2)
    assert room.totals()["early"] == 14


@pytest.mark.parametrize("regraded_between", [True, False])
def test_a_question_that_is_removed_and_put_back_has_its_marks_again(room, regraded_between):
    room.mark("early", 0.5, cell=RELU)
    room.write_source(source_notebook(without=[ESSAY, RELU]))
    assert ESSAY not in {cell.id for cell in room.release().cells}
    if regraded_between:
        assert room.grade().totals() == {"early": 7, "late": 7}
    room.write_source(source_notebook())
    room.release()
    assert room.grade().totals() == {"early": 11.5, "late": 10}
    assert "Well put." in room.feedback("early").get_text()


def test_a_locked_gradebook_is_announced_and_then_named(room, monkeypatch, capsys):
    monkeypatch.setattr(gradebook, "QUIET_SECONDS", 0.1)
    other = sqlite3.connect(room.root / "gradebook.db", check_same_thread=False)
    other.execute("BEGIN EXCLUSIVE")
    with monkeypatch.context() as patch, pytest.raises(CourseError, match="locked.*Close whatever"):
        patch.setattr(gradebook, "LOCK_WAIT_SECONDS", 0.5)
        room.grade()
    assert "Waiting for the gradebook" in capsys.readouterr().err
    threading.Timer(1, other.close).start()
    assert room.totals() == {"early": 12, "late": 10}


def test_a_class_folder_made_by_the_first_release_opens_whole(tmp_path):
    """0.1.0 made it from Blackboard downloads, under a `zero` penalty. Its export is inside."""
    with tarfile.open(Path(__file__).with_name("class-of-0.1.0.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    room = Classroom(tmp_path)
    with room.gradebook() as book:  # As if it had charged a penalty that was not due.
        book.find_submission_notebook(ASSIGNMENT, ASSIGNMENT, "flagged").late_submission_penalty = 2
        book.db.commit()
    assert set(room.totals().values()) == {None}

    moved = room.course("grade", ASSIGNMENT).partition("Needs your attention")[0]
    assert moved.endswith("─ flagged 9/12 11/12 so far ")
    final = {"marked": 10.5, "cleared": 11, "late": 0, "extended": 11, "twice": 11}
    withheld = dict.fromkeys(["flagged", "unmarked", "truncated", "absent"])
    assert room.totals() == final | withheld
    assert room.export()["flagged"]["notes"] == "Flagged in Formgrader."
    assert "Say why it is linear." in room.feedback("marked").get_text()
    assert list(tmp_path.glob(f"intake/{ASSIGNMENT}/earlier/twice/**/{FILE}"))
