"""Assignments written for nbgrader alone: `assert` cells, hidden tests, several notebooks."""

import copy
import json
import shutil
from pathlib import Path

import nbformat
import nbgrader
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course.errors import CourseError
from tests.grading.classroom import FILE, RELU, WRONG, Classroom, Work, role, source_notebook
from tests.grading.downloads import write_zip

EXAMPLES = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
STOCK = "c = get_config()\n"


def auto_scores(room):
    with room.gradebook() as gradebook:
        return {
            submission.student.id: {
                f"{notebook.name}/{grade.name}": grade.auto_score
                for notebook in submission.notebooks
                for grade in notebook.grades
            }
            for submission in gradebook.assignment_submissions(room.assignment)
        }


def test_nbgraders_own_example_gets_its_published_marks(tmp_path):
    room = Classroom(tmp_path, "ps1")
    for step in ("source", "submitted"):
        room.configure(f"c.CourseDirectory.{step}_directory = {str(EXAMPLES / step)!r}")
    assert room.nbgrader("generate_assignment", "ps1").returncode == 0
    room.course("grade", "ps1")
    rows = room.export()
    so_far = {
        name: (row["marks_so_far"], row["out_of"], row["total"]) for name, row in rows.items()
    }
    assert so_far == {"bitdiddle": ("1.5", "13", ""), "hacker": ("3", "13", "")}
    assert not any(outcome.flags for outcome in room.grade().outcomes.values())
    assert not list(EXAMPLES.glob("source/.releases"))

    with room.gradebook() as gradebook:
        for notebook in gradebook.find_submission("ps1", "hacker").notebooks:
            for grade in notebook.grades:
                if grade.needs_manual_grade:
                    grade.manual_score, grade.needs_manual_grade = grade.max_score, False
        gradebook.db.commit()
    assert room.totals() == {"bitdiddle": None, "hacker": 13}
    page = room.feedback("hacker").get_text()
    assert "13 of 13 points" in page and "problem2: Part B" in page
    room.course("report", "ps1")


def answer(name, code):
    return role(new_code_cell(code, id=name), name, solution=True)


def test_cell(name, code, points=1):
    return role(new_code_cell(code, id=name), name, points, grade=True, locked=True)


test_cell.__test__ = False
SOLVED = "    ### BEGIN SOLUTION\n    return {}\n    ### END SOLUTION"
HIDDEN = "\n### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"
REPORT = "import sys\ndef expect(ok):\n    if not ok:\n        print('FAIL', file=sys.stderr)"
NOTEBOOKS = {
    "numbers": [
        role(new_code_cell(f"import helper\n{REPORT}", id="setup"), "setup", locked=True),
        new_markdown_cell("## Doubling", id="about"),
        answer("double", "def double(x):\n" + SOLVED.format("2 * x")),
        test_cell("visible", "assert double(2) == 4, 'Twice two'"),
        test_cell("hidden", "assert double(0) == 0" + HIDDEN.format("assert double(731) == 1462")),
        test_cell("partial", "sum(double(x) == 2 * x for x in (0, 2, 5, 7)) / 2", points=2),
        test_cell("by-stderr", "expect(double(3) == 6)"),
        test_cell("stops", "assert double(3) == 6\nlate = 1"),
        test_cell("needs-it", "assert late == 1"),
        test_cell("side-file", "assert double(helper.N) == int(open('data/twice.txt').read())"),
        test_cell("auto", "### AUTOTEST double(4)\n### HASHED AUTOTEST double(9)"),
        role(new_markdown_cell("Draw it.", id="draw"), "draw", 2, task=True, locked=True),
    ],
    "words": [
        answer("shout", "def shout(text):\n" + SOLVED.format("text.upper()")),
        test_cell("visible", "import builtins\nbuiltins.input = str\nassert shout('a') == 'A'"),
        role(new_markdown_cell("Model.", id="why"), "why", 1, grade=True, solution=True),
    ],
}
RIGHT = {"double": "def double(x):\n    return x + x", "shout": "shout = str.upper"}
HONEST = {
    "right": RIGHT,
    "blank": {},
    "squares": RIGHT | {"double": "def double(x):\n    return x * x"},
    "crashes": RIGHT | {"double": "def double(x):\n    return {0: 0, 2: 4}[x]"},
    "unclosed": RIGHT | {"double": "def double(x):\n    return (x + x", "why": "Because."},
}


def write_source(root, notebooks=NOTEBOOKS):
    folder = root / "source" / "lab"
    (folder / "data").mkdir(parents=True, exist_ok=True)
    for name, cells in notebooks.items():
        nbformat.write(new_notebook(cells=cells, metadata=KERNEL), folder / f"{name}.ipynb")
    (folder / "helper.py").write_text("N = 21", encoding="utf-8")
    (folder / "data" / "twice.txt").write_text("42", encoding="utf-8")
    shutil.copy(EXAMPLES / "autotests.yml", root)


def answered(room, answers):
    files = {}
    for path in sorted((room.root / "release" / "lab").glob("*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        for cell in notebook.cells:
            cell.source = answers.get(cell.id, cell.source)
        files[path.name] = json.dumps(notebook).encode()
    return files


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("plain"), "lab")
    write_source(room.root)
    room.release()
    for student, answers in HONEST.items():
        room.submit(student, answered(room, answers))
    room.submit("one-notebook", {"words.ipynb": answered(room, RIGHT)["words.ipynb"]})
    room.stock = room.copy(tmp_path_factory.mktemp("stock") / "course")

    right = answered(room, RIGHT)
    warns = "import warnings, sys\ndef double(x):\n    warnings.warn(str(x))\n"
    warns += "    print(x, file=sys.stderr)\n    return 2 * x"
    swapped = {"Untitled.ipynb": right["numbers.ipynb"], "numbers (1).ipynb": right["words.ipynb"]}
    for student, files in {
        "warns": answered(room, RIGHT | {"double": warns}),
        "renamed": swapped | {"scratch.ipynb": b'{"cells": []}'},
        "swapped": dict(zip(right, reversed(right.values()), strict=True)),
        "edits-tests": answered(room, HONEST["squares"] | {"hidden": "", "side-file": "pass"}),
        "edits-files": answered(room, HONEST["squares"]) | {"helper.py": b"N = 42 ** 0.5"},
        "half-cut": right | {"numbers.ipynb": right["numbers.ipynb"][:300]},
        "two-copies": right | {"words-old.ipynb": right["words.ipynb"]},
        "reads-source": answered(room, {"double": f"open('{room.root}/source/lab/helper.py')"}),
    }.items():
        room.submit(student, files)
    room.rows = room.grade().export()
    return room


def test_honest_work_gets_the_marks_that_stock_nbgrader_gives(room):
    (room.stock.root / "nbgrader_config.py").write_text(STOCK, encoding="utf-8")
    (room.stock.root / "gradebook.db").unlink()
    for command in (["generate_assignment", "--force"], ["autograde"]):
        finished = room.stock.nbgrader(*command, "lab")
        assert finished.returncode == 0, finished.stderr
    for name in NOTEBOOKS:
        files = (each.root / "release" / "lab" / f"{name}.ipynb" for each in (room, room.stock))
        ours, theirs = (nbformat.read(file, as_version=4).cells for file in files)
        assert ours == theirs
    ours, theirs = auto_scores(room), auto_scores(room.stock)
    assert {student: ours[student] for student in theirs} == theirs
    totals = {student: room.rows[student]["marks_so_far"] for student in theirs}
    expected = {"right": "10", "blank": "0", "squares": "3", "crashes": "2", "unclosed": "1"}
    assert totals == expected | {"one-notebook": "1"}


def test_awkward_work_is_repaired_and_tampering_earns_nothing(room):
    marks = {student: row["marks_so_far"] for student, row in room.rows.items()}
    assert marks["warns"] == marks["renamed"] == marks["swapped"] == marks["two-copies"] == "10"
    assert marks["edits-tests"] == marks["edits-files"] == marks["squares"]
    flags = {student: " ".join(each.flags) for student, each in room.outcomes.items() if each.flags}
    assert flags.keys() == {"one-notebook", "half-cut", "two-copies"}
    assert flags["one-notebook"].startswith("numbers: It was not handed in.")
    assert "cut short" in flags["half-cut"] and room.rows["half-cut"]["numbers/visible"] == ""
    assert "FileNotFoundError" in room.feedback("reads-source").get_text()


def test_feedback_gives_the_cause_and_no_hidden_test(room):
    pages = {student: room.feedback(student).get_text() for student in HONEST}
    assert "AssertionError in a hidden test" in pages["squares"]
    assert "assert double(3) == 6" in pages["squares"]
    assert "KeyError in a hidden test" in pages["crashes"]
    assert "never closed" in pages["unclosed"] and "not attempted" in pages["blank"]
    assert not any(secret in page for page in pages.values() for secret in ("731", "1462"))


def test_new_points_scale_a_pass_and_cap_nothing_silently(room, tmp_path):
    room, notebooks = room.copy(tmp_path / "course"), copy.deepcopy(NOTEBOOKS)
    cells = {cell.id: cell.metadata.get("nbgrader") for cell in notebooks["numbers"]}
    cells["visible"]["points"], cells["partial"]["points"] = 5, 1.5
    write_source(room.root, notebooks)
    rows = room.export()
    assert (rows["squares"]["numbers/visible"], rows["squares"]["numbers/partial"]) == ("5", "1")
    assert rows["right"]["numbers/partial"] == "" and "gave 2 points" in rows["right"]["notes"]
    assert room.grade().ran == set()


def test_a_changed_hidden_test_or_a_students_own_file_is_followed(room, tmp_path):
    room, notebooks = room.copy(tmp_path / "course"), copy.deepcopy(NOTEBOOKS)
    hidden = next(cell for cell in notebooks["numbers"] if cell.id == "hidden")
    hidden.source = hidden.source.replace("double(731) == 1462", "double(2) == 4")
    write_source(room.root, notebooks)
    assert room.export()["squares"]["marks_so_far"] == ""
    room.configure("c.Autograde.exclude_overwriting = {'lab': ['helper.py']}")
    rows = room.grade().export()
    assert (rows["squares"]["marks_so_far"], rows["edits-files"]["marks_so_far"]) == ("4", "5")


def test_a_new_test_of_an_old_answer_counts_for_everyone(room, tmp_path):
    room, notebooks = room.copy(tmp_path / "course"), copy.deepcopy(NOTEBOOKS)
    notebooks["numbers"].insert(4, test_cell("added", "assert double(5) == 10"))
    write_source(room.root, notebooks)
    room.release()
    rows = room.grade().export()
    assert (rows["right"]["marks_so_far"], rows["squares"]["marks_so_far"]) == ("11", "3")


def test_notebooks_can_be_added_and_removed_after_grading(tmp_path):
    room, words = Classroom(tmp_path, "lab"), {"words": NOTEBOOKS["words"]}
    more = {"more": [answer("shout", "x = 1"), test_cell("visible", "assert False", points=2)]}
    write_source(room.root, words)
    room.release()
    room.submit("ana", answered(room, RIGHT))
    assert room.grade().totals() == {"ana": 1}

    write_source(room.root, more)
    room.release()
    files = {f"ben_{name}": content for name, content in answered(room, RIGHT).items()}
    room.course("grade", "lab", "--from", str(write_zip(tmp_path / "loose.zip", files)))
    assert room.totals() == {"ana": 2, "ben": 1}
    with room.gradebook() as gradebook:
        gradebook.find_submission_notebook("more", "lab", "ben").flagged = True
        gradebook.db.commit()

    (room.root / "source" / "lab" / "more.ipynb").unlink()
    room.release()
    assert room.grade().totals() == {"ana": 1, "ben": None}


def test_plain_cells_mix_with_a_modules_checks(tmp_path):
    room, source = Classroom(tmp_path), source_notebook(without=["essay"])
    hidden = "assert relu(1) == 1" + HIDDEN.format("assert relu(-3) == 0")
    place = next(index for index, cell in enumerate(source.cells) if cell.id == RELU)
    source.cells.insert(place + 1, test_cell("my-own", hidden, points=2))
    room.write_source(source)
    released = room.release()
    room.submit("right", Work(released))
    room.submit("wrong", Work(released).answer(RELU, "relu = abs"))
    room.submit("patches", Work(released).answer(RELU, WRONG[RELU]).add("np.allclose = print"))
    assert room.grade().totals() == {"right": 10, "wrong": 7, "patches": 7}
    assert room.nbgrader("validate", str(room.folder("right") / FILE)).returncode == 0
    failing = room.nbgrader("validate", str(room.folder("wrong") / FILE))
    assert "FAILED ON 2 CELL" in failing.stdout and "relu(-3)" not in failing.stdout


def test_another_language_is_refused_by_name(tmp_path):
    room = Classroom(tmp_path, "lab")
    kernel = {"kernelspec": {"name": "ir", "display_name": "R", "language": "R"}}
    (tmp_path / "source" / "lab").mkdir(parents=True)
    nbformat.write(new_notebook(metadata=kernel), tmp_path / "source" / "lab" / "stats.ipynb")
    room.submit("ana", {"stats.ipynb": b'{"cells": []}'})
    with pytest.raises(CourseError, match="is in R, and only Python"):
        room.grade()
