"""Module 1, with one exercise dropped, two swapped and one reweighted in `source/` alone."""

import contextlib
import shutil
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from nbgrader.converters import NbGraderException

import course
from course.assignments import RELEASE, Assignment
from course.grading.nbgrader.numbering import NumberExercises
from tests.authoring.desks import (
    answer,
    course_command,
    editing,
    make_due,
    notebook_in,
    run_all,
    start,
)
from tests.execution.solved import Solved
from tests.grading.classroom import ASSIGNMENT, FORWARD, RELU, Classroom
from tests.notebooks import ROOT, SOURCE

COUNT = "count-dense-parameters"
MINE = "def relu(z):\n    return z * (z > 0)  # mine"


def module_in(parent):
    return notebook_in(parent, ASSIGNMENT)


def module_one(root):
    """Without its history, so that its releases know nothing of the student's stock copy."""
    shutil.copytree(SOURCE / ASSIGNMENT, root / "source" / ASSIGNMENT)
    shutil.copy(ROOT / "nbgrader_config.py", root)
    return Classroom(root)


def drop(draft, exercise):
    above = draft.cells[draft.ids.index(f"{exercise}-answer") - 1]
    above.source = above.source.partition("### Exercise")[0]
    draft.delete(exercise, f"{exercise}-answer")


def solve(path):
    with editing(path) as draft:
        for cell in Solved().cells:
            if cell["id"].endswith("-answer") and cell["id"] in draft.ids:
                draft.write(cell["id"], cell["source"])


@pytest.fixture(scope="module")
def edition(tmp_path_factory):
    room = module_one(tmp_path_factory.mktemp("edition"))
    with editing(module_in(room.root / "source")) as draft:
        drop(draft, RELU)
        end = draft.ids.index(COUNT) + 1
        moved = draft.cells[end - 3 : end]
        draft.delete(*(cell.id for cell in moved))
        place = draft.ids.index("depth-without-activations")
        draft.add(draft.ids[place], *moved)
        draft[FORWARD].metadata.nbgrader.points = 10
    room.release()
    return room


def test_the_release_is_numbered_in_order_and_the_source_verifies(edition):
    checks = Assignment(edition.root / "release" / ASSIGNMENT).checks
    assert list(checks.values()) == [f"1.{number}" for number in range(1, 17)]
    assert list(checks)[12] == COUNT
    assert course_command(edition.root, "verify", "1", "--seeds", 1)[0] == 0


@pytest.mark.skipif(sys.platform != "linux", reason="grading needs Linux")
def test_a_student_takes_it_finishes_it_and_is_graded(edition, tmp_path):
    start(work := tmp_path / "work")
    answer(module_in(work), {f"{RELU}-answer": MINE})
    shutil.copytree(work / ASSIGNMENT, edition.folder("stock"))
    solve(module_in(edition.folder("stock").parent))

    said = course_command(edition.root, "start", work, "--copy-only")[1]
    assert "Removed: Exercise 1.5: ReLU" in said
    taken = module_in(work).read_bytes()
    assert start(work)[1] == f"Your work is in {work}\n" and module_in(work).read_bytes() == taken
    shutil.copytree(RELEASE, module_one(tmp_path / "download").root / "release")
    assert "Kept your own" in course_command(tmp_path / "download", "start", work, "--copy-only")[1]
    with editing(module_in(work)) as draft:
        [kept] = [cell for cell in draft.cells if MINE in cell.source]
        draft.delete(kept.id)
        assert draft.texts == [
            c["source"] for c in Assignment(edition.root / "release" / ASSIGNMENT).cells()
        ]

    solve(module_in(work))
    shown = run_all(module_in(work), 'hint("1.13")\nhint("count-dense-parameters")')
    assert shown.count(": right, ") == 16 and "waits for" not in shown and "Your network" in shown
    assert "right, 10 of 10 points" in shown and "Hint 2 of" in shown
    assert "16 of 16 passed" in course_command(work, "progress")[1]
    code, said = course_command(work, "check", "1")
    assert code == 0 and "45 of 45 points; 16 of 16" in said

    shutil.copytree(work / ASSIGNMENT, edition.folder("edition"))
    edition.course("grade", "1")
    # Both hold the solution's own answers, so they are flagged, and their totals withheld.
    marks = {student: row["marks_so_far"] for student, row in edition.export().items()}
    assert marks == {"edition": "45", "stock": "45"}
    assert "Exercise 1.5: The sigmoid" in edition.feedback("edition").get_text()

    course_command(work, "reset", "1")
    assert module_in(work).read_bytes() == module_in(edition.root / "release").read_bytes()


def test_the_file_alone_is_gone_by_in_place_of_the_installed_one(edition, tmp_path):
    start(work := tmp_path / "work")
    shutil.copy(module_in(edition.root / "release"), module_in(work))
    assert "own edition" in start(work)[1]
    solve(module_in(work))
    answer(module_in(work), {f"{FORWARD}-answer": "def forward(X, layers):\n    return X"})
    run_all(module_in(work))
    assert "15 of 16 passed" in course_command(work, "progress")[1]
    code, said = course_command(work, "check", "1")
    assert code == 1 and "35 of 45 points; 15 of 16" in said and "Put back" not in said
    assert "no fresh copy" in course_command(work, "reset", "1")[1]

    make_due(work)
    with contextlib.chdir(work):
        course.review()
    [review] = work.glob("review/*.ipynb")
    with editing(review) as draft:
        assert "Exercise 1.15" in draft.texts[-3] and "NotImplementedError" in draft.texts[-2]
        draft.write(f"{FORWARD}-answer", Solved().cell(f"{FORWARD}-answer")["source"])
    assert "right, 10 of 10 points" in run_all(review)


def test_a_demonstration_of_dropped_work_is_left_out_and_named(tmp_path):
    room = module_one(tmp_path)
    with editing(module_in(tmp_path / "source")) as draft:
        drop(draft, "read-digits")
    done = room.nbgrader("generate_assignment", ASSIGNMENT)
    assert "Left out the cell 19d14122, under" in done.stderr
    assert "read_digits(" not in module_in(tmp_path / "release").read_text(encoding="utf-8")
    assert "read_digits(" in module_in(tmp_path / "source").read_text(encoding="utf-8")
    assert course_command(tmp_path, "verify", "1", "--seeds", 1)[0] == 0


def test_what_has_no_stand_in_is_named_and_the_advice_works(tmp_path):
    room = module_one(tmp_path)
    with editing(module_in(tmp_path / "source")) as draft:
        solution = Solved().cell("read-digits-answer")["source"]
        drop(draft, "read-digits")
        draft[f"{RELU}-answer"].source += "\nprint(read_digits)"
    with pytest.raises(NbGraderException, match=rf"cell \d+ \({RELU}-answer\).* uses read_digits"):
        room.release()
    assert not (tmp_path / "release").exists()
    with editing(module_in(tmp_path / "source")) as draft:
        draft["setup-imports"].source += f"\n{solution}"
    assert "read-digits" not in "".join(cell.source for cell in room.release().cells)


def test_the_stock_copy_is_not_pinned_by_starting_in_the_checkout(tmp_path):
    course_command(ROOT, "start", tmp_path, "--copy-only")
    assert module_in(tmp_path).read_bytes() == module_in(RELEASE).read_bytes()
    assert not (tmp_path / ".course-handouts").exists()


@pytest.mark.parametrize(
    ("written", "released"),
    [
        ([["2.7: A", "3.1", "2.x: B"], ["2.1"]], [["2.1: A", "2.2", "2.3: B"], ["2.4"]]),
        ([["x", "1 (3 points)", "4a", "xylophone"]], [["1", "2 (3 points)", "4a", "xylophone"]]),
        ([["4.12", "7.3"]], [["4.12", "7.3"]]),
    ],
)
def test_numbering(tmp_path, written, released):
    def text(numbers):
        return "```\n# Exercise 9\n```\n" + "\n".join(f"## Exercise {each}" for each in numbers)

    paths = [Path(tmp_path, f"part{index}.ipynb") for index in range(len(written))]
    for path, numbers in zip(paths, written, strict=True):
        nbformat.write(new_notebook(cells=[new_markdown_cell(text(numbers))]), path)
    for path, numbers in zip(paths, released, strict=True):
        resources = {"metadata": {"path": str(tmp_path)}, "nbgrader": {"notebook": path.stem}}
        notebook, _ = NumberExercises()(nbformat.read(path, 4), resources)
        assert notebook.cells[0].source == text(numbers)
