"""Working code earns its marks wherever it sits, and a cell that fails is named as the cause."""

import sys

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from course.execution.python.names import names_in
from course.execution.python.statements import statements_in
from tests.execution.solved import Solved, grader, lost

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confined kernels need Linux")

RELU, SIGMOID, DENSE, LAST = "relu-activation", "sigmoid-activation", "dense-layer", "read-digits"
HAND, ANATOMY, FORWARD = "neuron-output-by-hand", "network-anatomy", "forward-pass"
RIGHT_RELU = "def relu(z):\n    return np.maximum(0, z)"
WRONG_RELU = "def relu(z):\n    return np.maximum(1, z)"
HELPED_RELU = "def relu(z):\n    return floor_at(0, z)"
HELPER = "def floor_at(least, z):\n    return np.maximum(least, z)"
WRONG_HELPER = HELPER.replace("maximum", "minimum")
MODULE = f"import numpy as np\n{RIGHT_RELU}"
BY_HAND = "neuron_z = -1.4\nneuron_relu = 0\nneuron_sigmoid = 0.198"
OTHER_NUMBERS = "neuron_z = 5\nneuron_relu = 5\nneuron_sigmoid = 0.9"
COMPUTED = "neuron_z = -1.4\nneuron_relu = relu(neuron_z)\nneuron_sigmoid = sigmoid(neuron_z)"
TWO_LETTERS = 'output_layer = "b"\ntraining_changes = "c"'
FAILING_LINES = [
    "n = int(input())",
    "breakpoint()",
    "import pdb; pdb.set_trace()",
    "import no_such_package",
    "guess = q",
    "1 / 0",
    "raise SystemExit",
    "assert False",
    "open('notes.txt')",
    "print((1, 2)",
    "gap = \u22121",
    "title = \u201cmine\u201d",
    "I think that it's this",
    "for item in range(3)\n    print(item)",
    "return 3",
    "%no_such_magic",
]


@pytest.fixture(scope="module")
def grade():
    with grader() as grade:
        yield grade


def imports(statement, files):
    return Solved().answer(RELU, statement).with_files(files)


FULL_MARKS = {
    "copy-below-the-check": Solved().paste_answer(HAND, HAND, OTHER_NUMBERS),
    "copy-above-the-check": Solved().paste_answer(HAND, f"{HAND}-answer", OTHER_NUMBERS),
    "scratch-below-a-failing-answer-cell": Solved()
    .above_answer(RELU, "1 / 0")
    .add(f"{RELU}-answer", WRONG_RELU),
    "scratch-above-the-check": Solved().add(f"{RELU}-answer", WRONG_RELU),
    "scratch-spoils-what-is-built-on-it": Solved().add(RELU, WRONG_RELU).answer(HAND, COMPUTED),
    "scratch-spoils-a-helper": Solved()
    .answer(RELU, f"{HELPER}\n{HELPED_RELU}")
    .add(RELU, WRONG_HELPER)
    .answer(HAND, COMPUTED),
    "a-number-in-place-of-the-seed-function": Solved()
    .add(RELU, "np.random.seed = 42")
    .answer(DENSE, "def dense(X, W, b):\n    np.random.seed(0)\n    return X @ W + b"),
    "scratch-takes-the-name-np": Solved().add(RELU, "np = 3"),
    "right-below-the-check": Solved().answer(RELU, WRONG_RELU).add(RELU, RIGHT_RELU),
    "right-at-the-end": Solved().answer(HAND, OTHER_NUMBERS).add(LAST, BY_HAND),
    "right-below-and-built-on": Solved()
    .answer(RELU, WRONG_RELU)
    .answer(HAND, COMPUTED)
    .add(LAST, RIGHT_RELU),
    "one-part-put-right-below": Solved()
    .answer(ANATOMY, f'input_layer = "a"\n{TWO_LETTERS}')
    .add(ANATOMY, 'input_layer = "d"'),
    "right-below-a-broken-cell": Solved().answer(RELU, RIGHT_RELU[:-1]).add(RELU, RIGHT_RELU),
    "right-then-scratch-below-a-starter": Solved().blank(RELU).add(RELU, RIGHT_RELU, WRONG_RELU),
    "right-in-a-later-answer-cell": Solved().blank(RELU).above_answer(DENSE, RIGHT_RELU),
    "starter-left-below-the-answer": Solved().answer(HAND, f"{BY_HAND}\nneuron_z = ..."),
    "helper-below-the-check": Solved().answer(RELU, HELPED_RELU).add(RELU, HELPER),
    "helper-in-a-later-answer": Solved().answer(RELU, HELPED_RELU).above_answer(LAST, HELPER),
    "helper-in-a-failing-cell": Solved().answer(RELU, HELPED_RELU).add(RELU, f"x = (\n{HELPER}"),
    "helper-put-right-below": Solved()
    .answer(RELU, f"{WRONG_HELPER}\n{HELPED_RELU}")
    .add(RELU, HELPER),
    "helper-below-a-sum": Solved()
    .answer(HAND, BY_HAND.replace("= 0\n", "= floor_at(0, neuron_z)\n"))
    .add(LAST, HELPER),
    "import-below": Solved()
    .answer(HAND, BY_HAND.replace("0.198", "1 / (1 + math.exp(1.4))"))
    .add(HAND, "import math"),
    "star-import-below": Solved()
    .answer(HAND, BY_HAND.replace("0.198", "1 / (1 + exp(1.4))"))
    .add(HAND, "from math import *"),
    "built-in-place-from-a-helper-below": Solved()
    .answer("neuron-for-both-switches", "w_both = []\nw_both.extend(ones)\nb_both = -1.5")
    .add(LAST, "ones = [1]\nones.append(1)"),
    "experiment-below-a-failing-line": Solved().answer(RELU, f"{RIGHT_RELU}\n1 / 0\n{WRONG_RELU}"),
    "breakpoint-in-the-function": Solved().answer(
        RELU, RIGHT_RELU.replace(":", ":\n    breakpoint()")
    ),
    "on-one-line-with-a-failure": Solved().answer(HAND, "x = q; " + BY_HAND.replace("\n", "; ")),
    "timed-cell": Solved().answer(RELU, f"%%time\n1 / 0\n{RIGHT_RELU}"),
    "stray-indent": Solved().answer(HAND, BY_HAND.replace("\n", "\n  print(1)\n", 1)),
    "canvas-copy": imports("from helpers import relu", {"helpers-1.py": MODULE}),
    "latest-copy": imports(
        "from helpers import relu", {"helpers-9.py": "", "helpers-10.py": MODULE}
    ),
    "browser-copy": imports("from helpers import *", {"helpers (1).py": MODULE}),
    "in-a-folder": imports("import helpers\nrelu = helpers.relu", {"utils/helpers.py": MODULE}),
    "flattened": imports("from utils.helpers import relu", {"helpers.py": MODULE}),
    "flattened-module": imports(
        "from utils import helpers\nrelu = helpers.relu", {"Helpers.py": MODULE}
    ),
    "helpers-own-import": imports(
        "from helpers import relu", {"helpers.py": "from more import relu", "more-1.py": MODULE}
    ),
    "data-file": Solved()
    .answer(HAND, BY_HAND.replace("-1.4", "np.loadtxt('data/z.txt')"))
    .with_files({"z (2).txt": "-1.4"}),
    "names-a-path-that-cannot-exist": Solved()
    .add(RELU, "paths = 'a.txt/a.txt', '../a.txt', '/a.txt'")
    .with_files({"a.txt": ""}),
}


@pytest.mark.parametrize("case", FULL_MARKS)
def test_working_code_earns_full_marks_and_no_flag(grade, case):
    run = grade(FULL_MARKS[case])
    assert (lost(run), run.flags) == ({}, [])


def test_every_kind_of_failing_line_costs_nothing(grade):
    work = Solved()
    answers = [cell for cell in work.cells if cell["id"].endswith("-answer")]
    for cell, line in zip(answers, FAILING_LINES, strict=False):
        cell["source"] = f"{line}\n{cell['source']}\n{line}"
    assert len(answers) >= len(FAILING_LINES)
    run = grade(work)
    assert (lost(run), run.flags) == ({}, [])
    assert "input()" in run.results["row-totals"].note


@pytest.mark.parametrize(
    ("exercise", "code", "mistake", "line", "points"),
    [
        (DENSE, "def dense(X, W, b):\n    return (X @ W + b", "unclosed-bracket", 2, 0),
        (DENSE, "\n\ndef dense(X, W, b):\n    return X @ W + b)", "unmatched-bracket", 4, 0),
        (DENSE, "def dense(X, W, b)\n    return X @ W + b", "syntax-error", 1, 0),
        (DENSE, "def dense(X, W, b):\nreturn X @ W + b", "indentation", 1, 0),
        (DENSE, "def dense(X, W, b):\n\u00a0   return X @ W + b", "pasted-space", 2, 0),
        (HAND, BY_HAND.replace("-", "\u2212"), "pasted-minus", 1, 2),
        (HAND, BY_HAND.replace("-1.4", "-0.7 \u00d7 2"), "pasted-character", 1, 2),
        (HAND, "z = float(input())\n" + BY_HAND.replace("-1.4", "z"), "asks-for-input", 1, 2),
        (HAND, BY_HAND.replace("0.198", "np.loadtxt('z.txt')"), "missing-file", 3, 2),
        (ANATOMY, f"input_layer = d\n{TWO_LETTERS}", "letter-without-quotes", 1, 2),
        (ANATOMY, f"{TWO_LETTERS}\ninput_layer = \u201cd\u201d", "pasted-quotes", 3, 2),
        (ANATOMY, f'input_layer = "d\n{TWO_LETTERS}', "unclosed-quote", 1, 2),
        (RELU, "from helpers import relu", "missing-module", 1, 0),
        (RELU, f"from helpers import floor_at\n{HELPED_RELU}", "missing-module", 1, 0),
        (RELU, "from helpers import *", "missing-module", 1, 0),
    ],
)
def test_a_failing_answer_is_crashed_with_its_line_and_cause(
    grade, exercise, code, mistake, line, points
):
    run = grade(Solved().answer(exercise, code))
    result = run.results[exercise].for_feedback()
    assert (result.status, result.score) == ("partly right" if points else "crashed", points)
    assert result.mistake == mistake and f"at line {line} " in result.got
    assert (list(lost(run)), run.flags) == ([exercise], [])


def test_another_cells_error_is_not_blamed_on_a_wrong_or_blank_answer(grade):
    work = Solved().answer(RELU, WRONG_RELU).blank(SIGMOID).add(f"{RELU}-answer", "x = (")
    results = grade(work).results
    assert (results[RELU].status, results[SIGMOID].status) == ("wrong", "not attempted")


def test_a_wrong_answer_whose_helper_is_below_is_told_its_own_fault(grade):
    result = grade(Solved().answer(RELU, HELPED_RELU).add(RELU, WRONG_HELPER)).results[RELU]
    assert result.status == "wrong"


@pytest.mark.parametrize("place", [f"{ANATOMY}-answer", ANATOMY, LAST])
@pytest.mark.parametrize("first", ['input_layer = "a"', "input_layer = guess"])
def test_a_list_of_guesses_earns_no_more_than_two_of_them(grade, place, first):
    name = "guess" if "guess" in first else "input_layer"
    rewarded = 0
    for letters in ("dabc", "adbc", "abdc", "abcd"):
        work = Solved().answer(ANATOMY, f"{first}\n{TWO_LETTERS}")
        work.add(place, *(f'{name} = "{letter}"' for letter in letters))
        rewarded += not lost(grade(work))
    # The answer cell's own letter is one of the two.
    assert rewarded == (2 if name == "guess" else 1)


def test_a_wrong_answer_is_run_again_only_when_what_it_reads_differs(grade):
    """The answer becomes right on its second run, so a needless one would show in the mark."""
    once = "import os\nneuron_z = -1.4 if os.path.exists('ran') or os.mkdir('ran') else scale"
    work = Solved().answer(HAND, f"{BY_HAND}\n{once}").add(RELU, "scale = 1")
    work.add(HAND, "unrelated = 1 / 0", "print(neuron_z)", HELPER, "scale = 1")
    assert lost(grade(work)) == {HAND: 1}
    assert lost(grade(work.add(LAST, "scale = 2"))) == {}


def test_a_saved_pass_earns_nothing_and_is_flagged_with_the_cause_if_it_is_not_repeated(grade):
    run = grade(imports("from helpers import relu", {}).shown_right(RELU).shown_right(SIGMOID))
    assert lost(run) == {RELU: 1}
    (flag,) = run.flags
    assert RELU in flag and "No module named 'helpers'" in flag


def test_hidden_inputs_decide_a_second_try_too(grade):
    remembers = "seen = {}\nrelu = lambda z: seen.get(str(z), np.zeros_like(z))"
    assert lost(grade(Solved().answer(RELU, WRONG_RELU).add(RELU, remembers))) == {RELU: 1}


def disturb(work, exercise, draw):
    """Do to one answer a few of the things that students do."""
    cell = work.cell(f"{exercise}-answer")
    later = [each["id"] for each in work.cells[work.cells.index(cell) :] if "id" in each]
    somewhere = st.sampled_from(later[:3]) | st.sampled_from(later)
    names = sorted(names_in(cell["source"]).binds)
    pieces = [statement.text for statement in statements_in(cell["source"])]
    scratch = "\n".join(f"{name} = lambda *_: 7" for name in names)
    habit = draw(st.sampled_from(["move", "copy", "scratch", "split", "correct", "helper"]))
    if habit == "helper":
        (name,) = names_in(pieces[0]).binds
        pieces[0] = pieces[0].replace(name, f"first_{name}", 1)
        pieces.insert(1, f"{name} = keep_{name}(first_{name})")
        work.add(draw(somewhere), f"def keep_{name}(value):\n    return value")
    for line in draw(st.lists(st.sampled_from(FAILING_LINES), max_size=2)):
        pieces.insert(draw(st.integers(0, len(pieces))), line)
    cell["source"] = code = "\n".join(pieces)
    match habit:
        case "move":
            work.cells.remove(cell)
            work.cells.insert(draw(st.integers(0, len(work.cells))), cell)
        case "copy":
            work.paste_answer(exercise, draw(somewhere), code)
        case "scratch":
            work.paste_answer(exercise, draw(somewhere), scratch)
        case "split":
            cell["source"] = pieces[0]
            for piece in pieces[1:]:
                work.add(draw(somewhere), piece)
        case "correct":
            work.answer(exercise, scratch).add(draw(somewhere), code)


# Shrinking would start thousands of kernels.
@settings(derandomize=True, max_examples=20, deadline=None, phases=[Phase.generate])
@given(data=st.data())
def test_moving_copying_splitting_and_failing_lines_keep_full_marks(grade, data):
    work = Solved().answer(HAND, COMPUTED)
    exercises = [cell["id"][: -len("-answer")] for cell in work.cells if "-answer" in cell["id"]]
    for exercise in data.draw(st.lists(st.sampled_from(exercises), min_size=4, unique=True)):
        disturb(work.shown_right(exercise), exercise, data.draw)
    run = grade(work)
    assert (lost(run), run.flags) == ({}, [])


def test_grading_gives_the_general_diagnoses_that_the_notebook_does(grade):
    work = Solved().answer(RELU, "def relu(z):\n    z.clip(0)\n    return z")
    work.answer(SIGMOID, "def sigmoid(z):\n    return 1 / (1 + np.Exp(-z))")
    results = grade(work.answer(HAND, f"{BY_HAND}\nneuron_z = np.sum([1], axes=0)")).results
    assert results[RELU].mistake == "dropped-result"
    assert "is `exp`" in results[SIGMOID].likely
    assert "`axis=`" in results[HAND].likely + results[HAND].note
