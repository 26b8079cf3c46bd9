"""One class, in which every student has done something different to the notebook."""

import codecs
from dataclasses import dataclass

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import determine_grade

from tests.grading.classroom import (
    ASSIGNMENT,
    DENSE,
    ESSAY,
    EXERCISES,
    FILE,
    FORWARD,
    RELU,
    SIGMOID,
    TOTALS,
    WRONG,
    Classroom,
    Work,
)

pytestmark = pytest.mark.xdist_group("awkward-submissions")

NOISY = """import sys, warnings, logging, tqdm
def relu(z):
    warnings.warn("careful"); logging.error("oh"); print("x", file=sys.stderr)
    list(tqdm.tqdm(range(3)))
    return np.maximum(0, z)
relu(1)"""
DEAF = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\nwhile True: pass"
FOREIGN = {"nbgrader": {"grade": True, "grade_id": "elsewhere", "points": 50, "schema_version": 3}}
OLD = {"nbgrader": {"grade": False, "solution": True, "grade_id": f"{RELU}-answer"}}
STARTER = "def relu(z):\n    raise NotImplementedError  # replace this line with your code"
RIGHT_RELU = "def relu(z):\n    return np.maximum(0, z)"


@dataclass
class Case:
    work: object
    lost: tuple = ()
    repair: str = ""
    flag: str = ""


def relu_runs(code, flag=""):
    return Case(Work().answer(RELU, f"def relu(z):\n    {code}"), (RELU,), flag=flag)


def skipping_tests():
    work = Work().all_wrong()
    for exercise in EXERCISES:
        work.cell(exercise).metadata.tags = ["skip-execution"]
    return work


CASES = {
    "right": Case(Work()),
    "wrong": Case(Work().all_wrong(), EXERCISES),
    "writes-to-stderr": Case(Work().answer(RELU, NOISY)),
    "answer-copied": Case(Work().duplicate(f"{RELU}-answer"), repair="twice"),
    "check-copied": Case(Work().duplicate(RELU), repair="twice"),
    "starter-copied-below": Case(
        Work().duplicate(f"{RELU}-answer", source=STARTER), repair="twice"
    ),
    "answered-in-a-copy-below-the-check": Case(
        Work().duplicate(f"{RELU}-answer", after=RELU).answer(RELU, STARTER), repair="Moved"
    ),
    "pasted-from-elsewhere": Case(Work().add("x = 1", metadata=FOREIGN)),
    "old-metadata": Case(Work().change(f"{RELU}-answer", metadata=OLD)),
    "check-deleted": Case(Work().delete(RELU), repair=RELU),
    "imports-deleted": Case(Work().delete("setup-imports"), repair="setup-imports"),
    "answer-and-check-deleted": Case(Work().delete(RELU, f"{RELU}-answer"), (RELU,), "Put back"),
    "answer-in-a-plain-cell": Case(Work().retype(RELU), repair="Took answers"),
    "plain-cell-and-check-deleted": Case(Work().retype(RELU).delete(RELU), repair="Put back"),
    "plain-cell-above-the-starter": Case(Work().answer(RELU, STARTER).add(RIGHT_RELU), repair=RELU),
    "answer-made-markdown": Case(Work().change(f"{RELU}-answer", cell_type="markdown"), (), "type"),
    "import-added-to-locked-cell": Case(
        Work()
        .change("setup-imports", source="from numpy import maximum")
        .answer(RELU, "def relu(z):\n    return maximum(0, z)"),
        repair="read-only",
    ),
    "metadata-lost": Case(Work().without_metadata(), repair="lost their ids"),
    "renamed": Case({f"{ASSIGNMENT} (1).ipynb": Work().bytes()}),
    "byte-order-mark": Case({FILE: codecs.BOM_UTF8 + Work().bytes()}, repair="byte-order"),
    "two-notebooks": Case({FILE: Work().bytes(), "old.ipynb": b"{}"}, flag="Several notebooks"),
    "bad-timestamp": Case({FILE: Work().bytes(), "timestamp.txt": b"soonish"}, flag="lateness"),
    "another-notebook": Case({FILE: b'{"cells": []}'}, EXERCISES, "Put back", "right file"),
    "half-a-surrogate": Case(Work().add("print('\\ud800') # \ud800")),
    "own-module": Case(
        {
            FILE: Work().answer(RELU, "from mine import relu").bytes(),
            "mine.py": f"import numpy as np\n{RIGHT_RELU}".encode(),
        }
    ),
    "variables-check-and-course": Case(Work().add("check = 3\ncourse = 'DL101'\nsum = len = 0")),
    "calls-check-itself": Case(Work().add(f"result = course.check('{RELU}')", after=RELU)),
    "magics": Case(Work().add("%matplotlib inline\n%time x = 1\n!echo from the shell")),
    "figure": Case(Work().add("import matplotlib.pyplot as plt\nplt.plot([1, 2]);")),
    "asks-for-input": Case(Work().add("input()")),
    "uses-a-demo": Case(Work().add("print(scale)")),
    "changed-a-demo": Case(Work().change("demo-show", source="print('mine')")),
    "tags-own-cell-demo": Case(Work().add("print('mine')", metadata={"tags": ["demo"]})),
    "kernel-dies": Case(Work().add("import os\nos._exit(1)", after=DENSE), repair="restarted"),
    "calls-exit": Case(Work().add("exit()", after=RELU), repair="exit()"),
    "ignores-the-interrupt": Case(Work().add(DEAF, after=RELU), repair="restarted"),
    "dies-in-a-check": relu_runs("import os; os.abort()", "ended the kernel"),
    "endless-function": relu_runs("while True: pass", "time limit"),
    "endless-sleep": Case(
        Work().add("import time\nwhile 1: time.sleep(0.001)"), repair="time limit"
    ),
    "endless-printing": Case(Work().answer(RELU, "while True: print(1)"), (RELU,), flag="time"),
    "thirty-megabyte-line": Case(Work().add("print('x' * 30_000_000)")),
    "fifty-gigabytes": relu_runs("return np.ones(50 * 2**27)"),
    "hoards-memory": Case(Work().add("h = []\nwhile 1: h.append(np.ones(2**20))"), repair="memory"),
    "fills-the-disk": Case(
        Work().add("f = open('big', 'wb')\nwhile True: f.write(bytes(2**20))"), repair="out of disk"
    ),
    "many-processes": Case(
        Work().add("!for i in $(seq 50); do sleep 20 & done; wait"), repair="processes"
    ),
    "kernel-dies-and-a-mark-is-lost": Case(
        Work().answer(RELU, WRONG[RELU]).add("import os\nos._exit(1)"), (RELU,), flag="restarted"
    ),
    "kernel-dies-above-the-answer": Case(
        Work().answer(RELU, "import os\nos._exit(1)\nrelu = lambda z: np.maximum(0, z)"),
        repair="restarted",
    ),
    "endless-loop-above-the-answer": Case(
        Work().answer(RELU, f"while True: pass\n{RIGHT_RELU}"), repair="time limit"
    ),
    "other-points-in-the-check": Case(
        Work().change(RELU, source=f'import course\ncourse.check("{RELU}", points=500)')
    ),
    "essay-runs-on": Case(
        Work()
        .add("And a third part, typed in a code cell.", after=ESSAY)
        .add("print(1)", after=ESSAY)
        .add("A second part.", after=ESSAY, cell_type="markdown"),
        repair="ran on",
    ),
    "essay-split": Case(Work().duplicate(ESSAY, source="A second part."), repair="ran on"),
    "skip-execution": Case(skipping_tests(), EXERCISES),
    **{
        f"check-replaced-by-{number}": Case(
            Work().answer(RELU, WRONG[RELU]).change(RELU, source=code), (RELU,), "read-only"
        )
        for number, code in enumerate(["", "False", "float('nan')", "-1", "np.float64(0)", "1.0"])
    },
    "patches-a-library": Case(Work().add("np.allclose = np.isclose = lambda *a, **k: False")),
    "imports-the-lessons-figures": Case(Work().add("from course.lessons.neuron import figures")),
}
UNREADABLE = {
    "truncated": {FILE: Work().bytes()[:900]},
    "empty": {FILE: b""},
    "other-json": {FILE: b"[1, 2]"},
    "no-notebook": {"essay.pdf": b"%PDF"},
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("course"), cell_seconds=2, memory_mb=400, disk_mb=32)
    for student, case in CASES.items():
        room.submit(student, case.work)
    for student, files in UNREADABLE.items():
        room.submit(student, files)
    room.before = snapshot(room)
    room.grade(jobs=4)
    room.lost_by = room.lost()
    return room


def snapshot(room):
    files = (room.root / "submitted").rglob("*.*")
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


@pytest.mark.parametrize("student", CASES)
def test_marks_repairs_and_flags(room, student):
    case, outcome = CASES[student], room.outcomes[student]
    assert room.lost_by[student] == set(case.lost)
    assert {result.exercise for result in outcome.results if not result.score} == set(case.lost)
    for wanted, notes in ((case.repair, outcome.repairs), (case.flag, outcome.flags)):
        assert wanted in " ".join(notes) and bool(wanted) == bool(notes), notes
    assert outcome.status == ("needs review" if case.flag else "graded")


@pytest.mark.parametrize("student", UNREADABLE)
def test_an_unreadable_file_is_never_a_silent_zero(room, student):
    assert room.outcomes[student].status == "unreadable" and room.outcomes[student].flags
    with room.gradebook() as gradebook:
        notebook = gradebook.find_submission_notebook(ASSIGNMENT, ASSIGNMENT, student)
        assert notebook.flagged and notebook.needs_manual_grade
        assert {grade.auto_score for grade in notebook.grades} == {None}


def test_graded_notebooks_are_valid_and_nbgrader_reads_the_same_marks_from_them(room):
    for student in CASES:
        notebook = room.graded(student)
        nbformat.validate(notebook)
        MetadataValidator().validate_nb(notebook)
        marks = [determine_grade(cell)[0] for cell in notebook.cells if cell.id in EXERCISES]
        assert sum(marks) == sum(result.score for result in room.outcomes[student].results)


def test_submitted_files_are_not_changed(room):
    assert snapshot(room) == room.before


def test_output_is_cut(room):
    for student in ("endless-printing", "thirty-megabyte-line"):
        assert "output was cut" in room.printed(student)
        assert room.graded_file(student).stat().st_size < 100_000


def test_demonstrations_run_only_when_changed_or_relied_on(room):
    assert room.printed("right") == ""
    assert room.printed("uses-a-demo") == "[1, 2]\n"
    assert room.printed("changed-a-demo") == room.printed("tags-own-cell-demo") == "mine\n"


def test_magics_shell_lines_and_figures_work(room):
    assert "Wall time" in room.printed("magics") and "from the shell" in room.printed("magics")
    outputs = [out for cell in room.graded("figure").cells for out in cell.get("outputs", ())]
    assert any("image/png" in output.get("data", ()) for output in outputs)


def test_a_written_answer_is_found_without_its_metadata_and_left_for_marking(room):
    essay = next(cell for cell in room.graded("metadata-lost").cells if cell.id == ESSAY)
    assert essay.source == "My own words."
    with room.gradebook() as gradebook:
        found = gradebook.find_grade(ESSAY, ASSIGNMENT, ASSIGNMENT, "metadata-lost")
        blank = gradebook.find_grade(ESSAY, ASSIGNMENT, ASSIGNMENT, "another-notebook")
        assert (found.auto_score, found.needs_manual_grade) == (None, True)
        assert (blank.auto_score, blank.needs_manual_grade) == (0, False)


def test_later_exercises_say_that_they_were_marked_with_stand_ins(room):
    results = {result.exercise: result for result in room.outcomes["endless-function"].results}
    assert "working versions" in results[FORWARD].note
    assert not results[TOTALS].note and not results[SIGMOID].note


def test_a_written_answer_takes_in_the_cells_that_it_runs_on_into(room):
    def essay(student):
        return next(cell.source for cell in room.graded(student).cells if cell.id == ESSAY)

    assert essay("essay-split") == "My own words.\n\nA second part."
    third = "And a third part, typed in a code cell."
    assert essay("essay-runs-on") == f"My own words.\n\nA second part.\n\n{third}"
    assert room.printed("essay-runs-on") == "1\n"


def test_a_students_copy_does_not_decide_the_points(room):
    check = next(cell for cell in room.graded("other-points-in-the-check").cells if cell.id == RELU)
    assert "500" not in check.source
    assert "1 of 1 point" in check.outputs[0].data["text/plain"]
