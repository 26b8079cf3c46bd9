"""The student's side of an instructor's own assignments, and of plain nbgrader ones."""

import contextlib
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

import course
from course.errors import CourseError
from course.student.work_folder.contents import contents_of
from course.student.work_folder.progress_file import Review, changing_progress, read_progress
from tests.authoring.conftest import room  # noqa: F401
from tests.authoring.desks import (
    BY_HAND,
    ESSAY,
    LEAKY,
    NAME,
    SOLVED,
    answer,
    course_command,
    editing,
    make_due,
    notebook_in,
    replace_in,
    run_all,
    start,
)
from tests.grading.classroom import Classroom, role
from tests.grading.test_plain_assignments import EXAMPLES


@pytest.fixture
def teacher(room):  # noqa: F811
    room.release()
    return room


@pytest.fixture
def work(teacher, tmp_path):
    assert start(tmp_path / "work", "--from", teacher.root / "release" / NAME)[0] == 0
    return tmp_path / "work"


def test_hints_progress_practice_and_review_use_its_own_lesson(work):
    wrong = "def leaky_relu(z, slope):\n    return slope * z"
    answer(notebook_in(work), {f"{LEAKY}-answer": wrong, f"{BY_HAND}-answer": "total_output = 3"})
    shutil.copy(notebook_in(work), work / NAME / f"{NAME}-Copy1.ipynb")
    nbformat.write(new_notebook(), work / NAME / "Untitled.ipynb")
    assert "Find each output first" in run_all(notebook_in(work), "hint(2)")
    assert set(read_progress(work).reviews) == {f"exercise:{LEAKY}", f"drill:{NAME}-leak"}
    make_due(work)
    shutil.rmtree(work / "01-neuron")
    said = course_command(work, "progress")[1]
    assert "0 of 2 passed" in said and "Due for review: 2" in said and "01-neuron" not in said
    drills = contents_of(work).drills
    assert f"{NAME}-leak" in drills and "neuron-output" not in drills

    with contextlib.chdir(work):
        course.review()
        course.practice(f"{NAME}-leak")
        with pytest.raises(CourseError, match="has no Feynman lab"):
            course.feynman(NAME)
    [review] = work.glob("review/*.ipynb")
    answer(review, {f"{LEAKY}-answer": SOLVED[f"{LEAKY}-answer"]})
    assert "right, 2 of 2" in run_all(review)
    progress = read_progress(work)
    assert (progress.reviews[f"exercise:{LEAKY}"].successes, progress.scores[LEAKY]) == (1, 0)


def test_broken_files_and_old_records_hide_nothing_else_and_can_be_mended(work):
    gone = {key: Review("2020-01-01") for key in ("exercise:gone", "drill:gone", "recall:gone")}
    with changing_progress(work) as progress:
        progress.scores, progress.reviews = {"gone": 1, "row-totals": 1}, dict(gone)
    (work / NAME / "lesson.py").write_text("LESSON = (")
    notebook_in(work, "03-keras").write_text("{")
    code, said = course_command(work, "progress")
    assert code == 0 and " 1 of 17 passed" in said and "Nothing is due for review." in said
    assert "SyntaxError" in said and "03-keras.ipynb cannot be read" in said
    with contextlib.chdir(work):
        for tool in (course.progress, course.review, course.practice):
            tool()
    notebook_in(work, "03-keras").rename(notebook_in(work, "03-keras").with_stem("old"))
    start(work)
    assert course_command(work, "reset", NAME)[0] == 0
    assert "damaged" in said and "damaged" not in course_command(work, "progress")[1]
    assert read_progress(work).reviews == gone


def test_a_later_handout_updates_it_and_an_earlier_one_does_not(teacher, work, tmp_path):
    first = shutil.copytree(teacher.root / "release" / NAME, tmp_path / f"{NAME} (1)")
    answer(notebook_in(work), SOLVED)
    with editing(notebook_in(teacher.root / "source")) as draft:
        draft.delete("about-by-hand", BY_HAND, f"{BY_HAND}-answer")
    replace_in(teacher.root / "source" / NAME / "lesson.py", "chooses between", "picks from")
    teacher.release()
    said = course_command(teacher.root / "source", "start", work, "--copy-only")[1]
    assert "Removed: Exercise 2: A leak by hand" in said
    assert "later release" in start(work, "--from", first)[1]
    assert "picks from" in (work / NAME / "lesson.py").read_text("utf-8")
    assert "2 of the 2 points" in course_command(work, "check", NAME)[1]
    assert "total_output = 2.2" in notebook_in(work).read_text("utf-8")


def test_solutions_and_work_are_kept_apart(teacher, work, tmp_path):
    source, loose = teacher.root / "source", tmp_path / "Downloads"
    for folder in (teacher.root, tmp_path, source, source / "x", teacher.root / "release" / NAME):
        assert "separate folder" in start(folder)[1]
    loose.mkdir()
    assert "no released notebook" in start(work, "--from", loose)[1]
    shutil.copy(notebook_in(work), loose)
    refusals = {
        source: "solutions",
        source / NAME: "solutions",
        work: "in use as work",
        work / NAME: "in use as work",
        loose: "not one assignment's folder",
        notebook_in(work): "not a folder",
    }
    for given, cause in refusals.items():
        code, said = start(work, "--from", given)
        assert code == 2 and cause in said
    assert not list(work.rglob("lesson_answers.py"))


def test_a_folder_that_was_only_unzipped_is_checked_by_its_own_copy(teacher, tmp_path):
    start(work := tmp_path / "work")
    shutil.copytree(teacher.root / "release" / NAME, work / NAME)
    answer(notebook_in(work), SOLVED)
    assert f"{ESSAY}: still blank" in course_command(work, "check", NAME)[1]
    answer(notebook_in(work), {ESSAY: "Because."})
    code, said = course_command(work, "check", notebook_in(work))
    assert code == 0 and "3 of the 3 points" in said and f"{ESSAY}: written" in said
    assert "--from FOLDER" in course_command(work, "reset", NAME)[1]
    start(work, "--from", teacher.root / "release")
    assert course_command(work, "reset", NAME)[0] == 0


def test_a_plain_assignment_is_checked_by_its_visible_tests(tmp_path):
    teacher = Classroom(tmp_path / "course", "ps1")
    shutil.copytree(EXAMPLES / "source" / "ps1", teacher.root / "source" / "ps1")
    teacher.release()
    for number, handout in enumerate([teacher.root / "release", EXAMPLES / "release" / "ps1"]):
        start(work := tmp_path / f"work-{number}", "--from", handout)
        assert start(work)[1] == f"Your work is in {work}\n"
        assert "run `course check ps1`" in course_command(work, "progress")[1]
        with editing(work / "ps1" / "problem1.ipynb") as draft:
            cell = next(cell for cell in draft.cells if cell.source.startswith("def squares"))
            cell.source = "def squares(n):\n    return [k * k for k in range(1, n + 1)]"
        code, said = course_command(work, "check", "ps1")
        assert (
            code == 1
            and "1 of the 3 points" in said.partition("In 2 of 2 notebooks: Not finished")[2]
        )


def test_a_strangers_notebook_is_not_taken_for_a_module(tmp_path):
    setup = role(new_code_cell("import course", id="setup-imports"), "setup-imports", locked=True)
    nbformat.write(new_notebook(cells=[setup]), tmp_path / "mine.ipynb")
    code, said = course_command(tmp_path, "check", "mine.ipynb")
    assert code == 2 and "holds no check" in said

    tests = [
        role(new_code_cell(text, id=name), name, 2, grade=True, locked=True)
        for name, text in (
            ("seen", "assert open('data.txt').read() == 'x'"),
            ("unseen", ""),
        )
    ]
    (tmp_path / "data.txt").write_text("x")
    nbformat.write(new_notebook(cells=[setup, *tests]), tmp_path / "mine.ipynb")
    code, said = course_command(tmp_path, "check", "mine.ipynb")
    assert code == 0 and "2 of 2 points; 1 of 1" in said and "are hidden: unseen" in said
