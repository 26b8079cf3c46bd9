"""Running the grader more than once: resubmissions, changed exercises, kills and locks."""

import sqlite3
import subprocess
import sys
import threading
import time
from dataclasses import replace

import pytest

from course.catalogue import built_in_lessons, find_exercise
from course.checking.judge import judge
from course.errors import CourseError
from course.grading.marks.outcome import OUTCOME_FILE
from tests.grading.classroom import (
    ASSIGNMENT,
    ESSAY,
    EXERCISES,
    FILE,
    RELU,
    SIGMOID,
    TOTALS,
    WRONG,
    Classroom,
    Work,
    source_notebook,
)

UNSEEDED = """import random
print(random.random(), random.Random().random(), np.random.rand(), np.random.default_rng().random())
print(hash("text"), list({"a", "b", "c", "d"}))"""
UNSEEDED_KERAS = """
layers = [keras.layers.Dense(4), keras.layers.Dropout(0.5), keras.layers.Dense(1)]
model = keras.Sequential(layers)
model.compile("sgd", "mse")
history = model.fit(np.random.rand(64, 3), np.random.rand(64), batch_size=8, verbose=0)
model.save("model.keras")
print(history.history["loss"][0])"""


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)


def written_at(room, student):
    return room.graded_file(student).stat().st_mtime_ns


def give_manual_mark(room, student):
    with room.gradebook() as gradebook:
        grade = gradebook.find_grade(ESSAY, ASSIGNMENT, ASSIGNMENT, student)
        grade.manual_score, grade.needs_manual_grade = 3, False
        gradebook.find_comment(ESSAY, ASSIGNMENT, ASSIGNMENT, student).manual_comment = "Good."
        gradebook.db.commit()


def manual_mark(room, student):
    with room.gradebook() as gradebook:
        grade = gradebook.find_grade(ESSAY, ASSIGNMENT, ASSIGNMENT, student)
        comment = gradebook.find_comment(ESSAY, ASSIGNMENT, ASSIGNMENT, student)
        return grade.score, comment.comment, grade.needs_manual_grade


def test_a_resubmission_gets_its_own_marks_and_an_unchanged_one_is_skipped(room):
    for student in ("worse", "crashes", "truncated", "same"):
        room.submit(student, Work())
    give_manual_mark(room.grade(), "worse")
    before = written_at(room, "same")

    room.submit("worse", Work().all_wrong().delete(*EXERCISES))
    room.submit("crashes", Work().answer(RELU, "import os\nos._exit(1)"))
    room.submit("truncated", {FILE: b'{"cells": ['})
    room.submit("same", Work())
    everything = set(EXERCISES)
    expected = {"worse": everything, "crashes": {RELU}, "truncated": everything, "same": set()}
    assert room.grade().lost() == expected
    assert written_at(room, "same") == before and len(room.outcomes) == 4
    assert manual_mark(room, "worse") == (3, "Good.", True)


def test_changing_the_exercises_regrades_the_class_and_keeps_manual_marks(room):
    first = source_notebook()
    first.cells = [cell for cell in first.cells if SIGMOID not in cell.id]
    room.write_source(first)
    room.submit("student-01", Work())
    give_manual_mark(room.grade(), "student-01")

    second = source_notebook()
    second.cells = [cell for cell in second.cells if TOTALS not in cell.id]
    next(cell for cell in second.cells if cell.id == RELU).metadata.nbgrader.points = 0.3
    room.write_source(second)
    with room.grade().gradebook() as gradebook:
        grades = gradebook.find_submission_notebook(ASSIGNMENT, ASSIGNMENT, "student-01").grades
        marks = {grade.name: grade.auto_score for grade in grades}
    assert marks[RELU] == 0.3 and marks[SIGMOID] > 0 and TOTALS not in marks
    assert manual_mark(room, "student-01") == (3, "Good.", False)

    second.cells.pop()
    room.write_source(second)
    with room.grade().gradebook() as gradebook:
        assert ESSAY not in {
            c.name for c in gradebook.find_notebook(ASSIGNMENT, ASSIGNMENT).grade_cells
        }
    room.write_source(source_notebook())
    assert manual_mark(room.grade(), "student-01") == (3, "Good.", False)


def test_a_test_cell_that_could_not_fail_gives_no_final_mark(room):
    room.edit_source(RELU, source=f'course.check("{RELU}")\nprint("Done")')
    with pytest.raises(CourseError, match="must hold only"):
        room.grade()
    room.edit_source(RELU, source="relu(1) == 1")
    room.submit("right", Work())
    room.submit("wrong", Work().answer(RELU, WRONG[RELU]))
    outcomes = room.grade().outcomes
    assert not outcomes["right"].flags and "ended in False" in outcomes["wrong"].flags[0]


def test_unseeded_code_runs_the_same_way_whatever_the_number_of_jobs(room):
    students = [f"student-{number:02}" for number in range(1, 5)]
    for student in students:
        room.submit(student, Work().add(UNSEEDED))
    printed = {
        room.printed(student)
        for jobs in (1, 3)
        if room.grade(jobs=jobs, force=True)
        for student in students
    }
    assert len(printed) == 1 and len(printed.pop().splitlines()) == 2


def test_an_unseeded_keras_model_trains_the_same_way_in_every_kernel(room):
    source = source_notebook()
    source.cells[0].source += "\nimport keras"
    room.write_source(source)
    for student in ("student-01", "student-02"):
        room.submit(student, Work().add(UNSEEDED_KERAS))
    room.grade(jobs=2)
    assert room.printed("student-01") == room.printed("student-02")
    assert float(room.printed("student-01")) > 0
    assert room.outcomes["student-01"].flags == []


def test_missing_pretrained_weights_stop_grading_and_cost_no_marks(room, monkeypatch):
    def offline():
        raise CourseError("Could not download the weights.")

    monkeypatch.setattr("course.data.pretrained.fetch_weights", offline)
    source = source_notebook()
    source.cells[0].source += "\nfrom course.data import pretrained"
    room.write_source(source)
    room.submit("student-01", Work())
    with pytest.raises(CourseError, match="weights"):
        room.grade()
    assert room.lost() == {}


def test_a_lessons_own_missing_download_stops_grading_too(room, monkeypatch):
    def offline():
        raise CourseError("Could not download the tables.")

    lesson = replace(built_in_lessons()["neuron"], fetch_downloads=offline)
    monkeypatch.setitem(built_in_lessons(), "neuron", lesson)
    room.submit("student-01", Work())
    with pytest.raises(CourseError, match="tables"):
        room.grade()
    assert room.lost() == {}


def test_hidden_inputs_are_not_the_notebooks_own(room):
    seen = {}

    def row_totals(X):
        return seen.setdefault(X.tobytes(), X.sum(axis=1).tolist())

    judge(find_exercise(TOTALS), {"row_totals": row_totals})
    recite = f"row_totals = lambda X: {seen}.get(X.tobytes(), np.zeros(len(X)))"
    room.submit("student-01", Work().answer(TOTALS, recite))
    result = room.grade().outcomes["student-01"].results[0]
    assert (result.score, result.mistake) == (0, "fails-on-unseen-inputs")


def test_late_penalties_follow_the_due_date_and_extensions(room):
    room.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    for student, day in (("early", 1), ("late", 3), ("extended", 3)):
        stamp = f"2027-01-0{day} 12:00:00 UTC".encode()
        room.submit(student, {FILE: Work().bytes(), "timestamp.txt": stamp})
    with room.grade().gradebook() as gradebook:
        gradebook.update_or_create_assignment(ASSIGNMENT, duedate="2027-01-02 12:00:00 UTC")
        gradebook.grant_extension(ASSIGNMENT, "extended", days=2)
    with room.grade().gradebook() as gradebook:
        submissions = gradebook.assignment_submissions(ASSIGNMENT)
        shares = {s.student.id: s.late_submission_penalty / s.score for s in submissions}
    assert shares == {"early": 0, "late": 1, "extended": 0}


def test_the_total_time_is_limited(tmp_path):
    room = Classroom(tmp_path, cell_seconds=1, total_seconds=1.5)
    loop = "while True: pass"
    room.submit("student-01", Work().add(loop, after=RELU).add(loop, after=RELU))
    assert room.grade().lost()["student-01"] == set(EXERCISES) - {TOTALS, RELU}
    assert "in all" in room.outcomes["student-01"].flags[-1]


def test_a_gradebook_locked_for_over_five_seconds_is_waited_for(room):
    room.submit("student-01", Work())
    room.grade().submit("student-01", Work().answer(RELU, WRONG[RELU]))
    other = sqlite3.connect(room.root / "gradebook.db", check_same_thread=False)

    def lock(done, total):
        if not done:
            other.execute("BEGIN EXCLUSIVE")
            threading.Timer(6, other.close).start()

    assert room.grade(on_progress=lock).lost() == {"student-01": {RELU}}


def test_a_killed_run_loses_nothing_and_the_next_goes_on_from_there(room):
    expected = {f"student-{n:02}": set(EXERCISES) if n % 2 else set() for n in range(1, 9)}
    for student, lost in expected.items():
        work = Work().all_wrong() if lost else Work()
        room.submit(student, work.add("import time\ntime.sleep(0.3)"))
    command = [sys.executable, "-m", "nbgrader", "autograde", ASSIGNMENT]
    with subprocess.Popen(command, cwd=room.root, stderr=subprocess.DEVNULL) as grader:
        while grader.poll() is None and not list(room.root.glob(f"autograded/*/*/{OUTCOME_FILE}")):
            time.sleep(0.01)
        grader.kill()
    done = [path.parts[-3] for path in room.root.glob(f"autograded/*/*/{OUTCOME_FILE}")]
    before = [written_at(room, student) for student in done]
    assert done and grader.returncode < 0
    assert room.grade().lost() == expected
    assert [written_at(room, student) for student in done] == before
