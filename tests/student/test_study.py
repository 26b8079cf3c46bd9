"""Progress, review, practice and the Feynman labs."""

import json
import subprocess
import sys
from datetime import date, timedelta

import ipywidgets as widgets
import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import course
from course.catalogue import all_drills, drills_of, exercises_of, reflection_of
from course.checking import Wrong
from course.checking.result import Result
from course.cli import main
from course.errors import CourseError
from course.student.study.feynman import FeynmanPanel
from course.student.study.practice import PracticePanel
from course.student.study.review_notebook import write_review_notebook
from course.student.study.schedule import due, record_check, reschedule
from course.student.work_folder.contents import work_in
from course.student.work_folder.progress_file import (
    PROGRESS_FILE,
    Progress,
    Review,
    changing_progress,
    read_progress,
)
from tests.notebooks import ASSIGNMENTS, SOURCE, code_cells

FIRST = ASSIGNMENTS[0]
TOMORROW = date.today() + timedelta(1)


@pytest.fixture
def exercise():
    """One that no drill rehearses, so that it comes back as itself."""
    drilled = {name for drill in drills_of(FIRST) for name in drill.exercises}
    return next(each for each in exercises_of(FIRST) if each.id not in drilled)


def result_of(exercise, status):
    score = exercise.points * (status == "right")
    return Result(exercise.id, exercise.title, status, score, exercise.points)


def test_a_slip_comes_back_next_day_then_at_longer_gaps_then_retires():
    progress, start, shown = Progress(), date(2030, 1, 1), []
    reschedule(progress, "drill:x", False, start)
    for day in range(100):
        if due(progress, start + timedelta(day)):
            shown.append(day)
        reschedule(progress, "drill:x", True, start + timedelta(day))
    assert shown == [1, 4, 11, 25, 55]
    assert not progress.reviews


def test_putting_it_right_the_same_day_passes_it_and_keeps_the_review(
    work_folder, exercise, capsys
):
    for status in ("wrong", "right", "not attempted"):
        record_check(result_of(exercise, status))
    assert due(read_progress(work_folder), TOMORROW) == [f"exercise:{exercise.id}"]
    assert main(["progress"]) == 0
    assert f" 1 of {len(exercises_of(FIRST))} passed" in capsys.readouterr().out


def test_only_a_review_notebook_moves_a_due_exercise_on(work_folder, exercise):
    key = f"exercise:{exercise.id}"
    with changing_progress(work_folder) as progress:
        progress.reviews[key] = Review(str(date.today()))
    record_check(result_of(exercise, "right"))
    assert due(read_progress(work_folder), date.today()) == [key]

    work = work_in(work_folder)[0]
    path = write_review_notebook(work, work.notebooks[0], [exercise.id], date.today())
    notebook = nbformat.read(path, as_version=4)
    *_, prompt, answer, check = notebook.cells
    assert "Exercise" in prompt.source and exercise.id in check.source
    answer.source = next(cell.source for cell in code_cells(FIRST) if cell.id == answer.id)
    NotebookClient(notebook, resources={"metadata": {"path": path.parent}}).execute()
    assert read_progress(work_folder).reviews[key].successes == 1


def test_two_notebooks_writing_at_once_lose_nothing(work_folder):
    code = (
        "import sys, pathlib\n"
        "from course.student.work_folder.progress_file import changing_progress\n"
        "for n in range(30):\n"
        "    with changing_progress(pathlib.Path()) as p: p.scores[sys.argv[1] + str(n)] = 1"
    )
    writers = [subprocess.Popen([sys.executable, "-c", code, name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert len(read_progress(work_folder).scores) == 60


def test_a_crash_while_saving_leaves_the_old_file(work_folder):
    before = (work_folder / PROGRESS_FILE).read_bytes()
    code = (
        "import os, pathlib\n"
        "from course.student.work_folder.progress_file import changing_progress\n"
        "os.fsync = lambda _: os._exit(9)\n"
        "with changing_progress(pathlib.Path()) as p: p.scores['lost'] = 1"
    )
    assert subprocess.call([sys.executable, "-c", code]) == 9
    assert (work_folder / PROGRESS_FILE).read_bytes() == before
    with changing_progress(work_folder) as progress:
        assert not progress.scores


def test_a_version_1_file_opens_whole(work_folder):
    stored = {
        "version": 1,
        "scores": {"relu": 2},
        "reviews": {"drill:x": {"due": "2027-01-03", "successes": 1}},
        "notes": {"01-neuron:gap": "Shapes"},
    }
    (work_folder / PROGRESS_FILE).write_text(json.dumps(stored))
    expected = Progress(stored["scores"], {"drill:x": Review("2027-01-03", 1)}, stored["notes"])
    assert read_progress(work_folder) == expected


@pytest.mark.parametrize(("content", "cause"), [('{"ver', "damaged"), ('{"version": 2}', "newer")])
def test_an_unusable_file_is_named_and_left_alone(work_folder, exercise, content, cause):
    (work_folder / PROGRESS_FILE).write_text(content)
    with pytest.raises(CourseError, match=cause):
        record_check(result_of(exercise, "wrong"))
    assert (work_folder / PROGRESS_FILE).read_text() == content


@pytest.mark.parametrize("mode", ["autograde", "validate"])
def test_grading_leaves_progress_alone(work_folder, monkeypatch, mode):
    monkeypatch.setattr(
        "course.student.checks.judge", lambda each, _, copy: result_of(each, "wrong")
    )
    monkeypatch.setattr(
        "course.student.checks.judge_unseen", lambda each, *_, copy: result_of(each, "wrong")
    )
    monkeypatch.setenv("NBGRADER_EXECUTION", mode)
    assert course.check(exercises_of(FIRST)[0].id) == 0
    assert read_progress(work_folder) == Progress()


@pytest.mark.parametrize("drill", all_drills().values(), ids=lambda drill: drill.id)
def test_drills_draw_fresh_problems_whose_slips_are_told_from_the_answer(drill):
    problems = [drill.draw(np.random.default_rng(seed)) for seed in range(100)]
    assert len({problem.question for problem in problems}) >= 15
    for problem in problems:
        assert problem.working
        problem.judge(problem.answer)
        for mistake in problem.mistakes:
            with pytest.raises(Wrong):
                problem.judge(mistake.value)


@pytest.mark.parametrize("drill", all_drills().values(), ids=lambda drill: drill.id)
def test_practice_shows_the_working_only_after_an_attempt(work_folder, drill):
    panel = PracticePanel([drill], np.random.default_rng(0))
    panel.answer.value = "no idea"
    assert "Try again" in panel.reply.value and "Working" not in panel.reply.value
    panel.answer.value = str(np.asarray(panel.problem.answer).tolist())
    assert "✓" in panel.reply.value and "Working" in panel.reply.value
    assert not read_progress(work_folder).reviews
    panel.ask()
    panel.answer.value = str(np.asarray(panel.problem.mistakes[0].value).tolist())
    assert "✗" in panel.reply.value
    assert due(read_progress(work_folder), TOMORROW) == [f"drill:{drill.id}"]


@pytest.mark.parametrize("assignment", ASSIGNMENTS, ids=lambda each: each.id)
def test_a_feynman_lab_hides_its_answers_and_keeps_what_was_written(work_folder, assignment):
    panel, experiment = FeynmanPanel(assignment.id), reflection_of(assignment).experiment
    rows = panel.widget.children
    at = rows.index(panel.boxes["self-check"])
    compare, view = rows[at + 1 : at + 3]
    assert isinstance(compare, widgets.Button)
    compare.click()
    assert "attempt first" in view.value
    panel.boxes["self-check"].value = "<b>my guess</b>"
    compare.click()
    assert "attempt first" not in view.value
    assert FeynmanPanel(assignment.id).boxes["self-check"].value == "<b>my guess</b>"
    assert due(read_progress(work_folder), TOMORROW) == [f"recall:{assignment.id}"]
    assert len({experiment.outcome(value) for value in experiment.values}) == len(experiment.values)


def test_check_passes_a_solved_notebook_and_catches_a_deleted_cell(work_folder, capsys):
    notebook = nbformat.read(FIRST.notebook(SOURCE), as_version=4)
    nbformat.write(notebook, "renamed (1).ipynb")
    assert main(["check", "renamed (1).ipynb"]) == 0

    answer = next(cell for cell in notebook.cells if cell.id.endswith("-answer"))
    answer.source = "row_totals = defined_in_a_deleted_cell"
    nbformat.write(notebook, FIRST.notebook(work_folder))
    assert main(["check", "1"]) == 1
    total = len(exercises_of(FIRST))
    assert f"{total - 1} of {total} checks pass" in capsys.readouterr().out
    assert read_progress(work_folder) == Progress()


def test_the_study_tools_open_without_the_slow_import_of_nbformat():
    code = "import sys; from course import feynman, practice, progress; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "course.student.study.feynman" in loaded and "nbformat" not in loaded
