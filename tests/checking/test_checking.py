"""The checker itself, on exercises made up for the purpose."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

import course
from course.authoring.solutions import run_code
from course.catalogue import all_exercises
from course.checking import Exercise, Mistake, Part, Problem, Wrong, by_hand, choice
from course.checking.card import card_html, card_text
from course.checking.judge import judge, judge_unseen
from course.checking.latest import remember
from course.checking.result import RECORD_MIME_TYPE, Result
from course.errors import CourseError
from course.student.work_folder.progress_file import read_progress

RELU_FOR_TEN = 'course.check("relu-activation", points=10)'


def doubles(attempt):
    x = attempt.rng.uniform(1, 9, 3).round(2)
    attempt.compare(attempt.call("double", x=x), 2 * x, [Mistake("squared", x**2, "A square.")])


DOUBLE = Exercise(
    "double", "Double", "Doubling", [Part("values", doubles, 2)], ["a", "b"], stand_ins={"two": 2}
)


def namespace_of(code):
    namespace = {}
    run_code(code, namespace)
    return namespace


@pytest.mark.parametrize(
    ("code", "status", "mistake"),
    [
        ("", "not attempted", ""),
        ("def double(x):\n    raise NotImplementedError", "not attempted", ""),
        ("def double(x):\n    return x * x", "wrong", "squared"),
        ("def double(x):\n    print(2 * x)", "wrong", "no-return"),
        ("def double():\n    return 2", "wrong", "wrong-signature"),
        ("def double(x):\n    return sum(x)", "wrong", "wrong-shape"),
        ("double = 4", "wrong", "not-a-function"),
        ("def double(x):\n    return 2 * x if x > 0 else 0", "crashed", "scalar-if"),
        ("def double(x):\n    raise SystemExit", "crashed", "crashed"),
        ("def double(v):\n    v *= 2\n    return v", "right", ""),
        ("double = lambda x: [[2 * v] for v in x]", "right", ""),
    ],
)
def test_verdicts(code, status, mistake):
    result = judge(DOUBLE, namespace_of(code))
    assert (result.status, result.mistake) == (status, mistake)
    assert result.score == (2 if status == "right" else 0)


def test_a_crash_shows_the_students_line_and_none_of_ours():
    card = card_text(judge(DOUBLE, namespace_of("def double(x):\n    return x[99]")))
    assert "line 2, in double: return x[99]" in card
    assert "attempt.py" not in card


def test_an_unsolved_earlier_exercise_costs_nothing_and_is_put_back():
    namespace = namespace_of("two = ...\ndef double(x):\n    return two * x")
    assert judge(DOUBLE, namespace).status == "right"
    assert namespace["two"] is Ellipsis


def test_a_hard_coded_answer_fails_on_unseen_inputs_without_disclosing_them():
    shown = judge(DOUBLE, namespace_of("double = lambda x: 0 * x")).got.split("should be ")[1]
    namespace = namespace_of(f"double = lambda x: {shown}")
    assert judge(DOUBLE, namespace).status == "right"
    result = judge_unseen(DOUBLE, namespace, seed=7)
    assert (result.score, result.mistake) == (0, "fails-on-unseen-inputs")
    assert not any(character.isdigit() for character in result.tried + result.got)


def test_parts_earn_their_own_points():
    parts = [by_hand("a", Problem("", 3)), choice("b", "c", {"a": ("slip", "No.")}, points=2)]
    result = judge(Exercise("two", "Two", "S", parts, []), {"a": 4, "b": " C) "})
    assert (result.status, result.score) == ("partly right", 2)
    assert Result.from_record(result.to_record()) == result


def test_a_students_text_stays_text_on_the_card():
    html = card_html(judge(DOUBLE, namespace_of("double = lambda x: '<script>x()</script>'")))
    assert "<script>" not in html and "&lt;script&gt;" in html


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(1, 2**24 - 2))
def test_a_count_is_accepted_in_any_form_and_its_neighbours_never(count):
    problem = Problem("", count)
    forms = (float, str, Fraction, np.float32, np.int64, np.array, np.atleast_2d, pd.Series)
    for form in forms:
        problem.judge(form(count))
    for neighbour in (count - 1, count + 1):
        with pytest.raises(Wrong):
            problem.judge(neighbour)


@pytest.mark.parametrize("given_answer", [0.836, 83.6, "83.6%", " 83.6 % ", 51 / 61])
def test_a_proportion_may_be_a_fraction_or_a_percentage(given_answer):
    problem = Problem("", 51 / 61, tolerance=0.001, proportion=True)
    problem.judge(given_answer)
    with pytest.raises(Wrong):
        Problem("", 0.5, tolerance=0.001, proportion=True).judge(given_answer)


@pytest.mark.parametrize(
    ("given_answer", "mistake"), [((0, 105), "comma-in-number"), (0.11, "too-few-decimals")]
)
def test_slips_of_form_are_named_and_the_answer_is_not_shown(given_answer, mistake):
    with pytest.raises(Wrong) as raised:
        Problem("", 0.10536, tolerance=0.0005).judge(given_answer)
    assert raised.value.mistake == mistake
    assert "0.105" not in raised.value.got + raised.value.likely


def test_hints_come_one_at_a_time_and_a_typo_gets_a_suggestion(capsys):
    exercise = list(all_exercises())[-1]
    course.hint(exercise.id)
    assert "Hint 2" not in capsys.readouterr().out
    course.hint(exercise.id)
    assert "Hint 2" in capsys.readouterr().out
    with pytest.raises(CourseError, match=exercise.id):
        course.hint(exercise.id[:-1])


def test_a_live_card_gives_its_own_cells_error_and_no_other():
    relu = "def relu(z):\n    return z * (z > 0)"
    steps = [
        ("\n" + relu[:-1], "relu-activation", "crashed", "unclosed-bracket", "line 3"),
        ("answer = c", "relu-activation", "crashed", "unclosed-bracket", "line 3"),
        (relu, "relu-activation", "right", "", ""),
        ("answer = c", "relu-activation", "right", "", ""),
        ("hint(row-totals)", "relu-activation", "right", "", ""),
        ("import numpy as np\nnp.random.seed = 42", "relu-activation", "right", "", ""),
        (f"np.random.seed(1)\n{relu}", "relu-activation", "right", "", ""),
        ("answer = c", "sigmoid-activation", "not attempted", "", ""),
        (f"import nowhere\n{relu}", "relu-activation", "crashed", "missing-module", "line 1"),
        (f"{relu}\n1 / 0", "relu-activation", "right", "", "ZeroDivisionError"),
        ("neuron_z = \u22121.4", "neuron-output-by-hand", "crashed", "pasted-minus", "line 1"),
        (
            "output_layer = 'b'\ninput_layer = d",
            "network-anatomy",
            "partly right",
            "letter-without-quotes",
            "line 2",
        ),
    ]
    codes = [code for step in steps for code in (step[0], f"course.check({step[1]!r})")]
    codes.insert(0, "import course\nfrom course import hint")
    notebook = new_notebook(cells=[new_code_cell(code) for code in codes])
    NotebookClient(notebook, allow_errors=True).execute()
    for (_, _, status, mistake, words), cell in zip(steps, notebook.cells[2::2], strict=True):
        result = Result.from_record(cell.outputs[0].data[RECORD_MIME_TYPE])
        assert (result.status, result.mistake) == (status, mistake)
        said = result.got + result.note
        assert words in said and bool(words) == bool(said)
    (overwriting,) = (cell for cell in notebook.cells if cell.source.endswith("seed = 42"))
    assert "np.random.seed(...)" in overwriting.outputs[0].data["text/plain"]


def test_a_demonstration_waits_for_work_that_passed_only_with_stand_ins(monkeypatch):
    monkeypatch.setattr("course.student.checks.find_exercise", lambda _: DOUBLE)
    for two, ready in (("...", False), ("2", True)):
        namespace = namespace_of(f"two = {two}\ndef double(x): return two * x")
        remember(judge(DOUBLE, namespace), namespace)
        assert course.passed("double") is ready


def test_a_card_is_out_of_the_cells_points_and_progress_is_not(work_folder, monkeypatch, capsys):
    namespace_of("import course\nrelu = lambda z: z * (z > 0)\n" + RELU_FOR_TEN)
    assert "right, 10 of 10 points" in capsys.readouterr().out
    assert read_progress(work_folder).scores == {"relu-activation": 1}
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    code = f"import course\nrelu = lambda z: z * (z > 0)\nscore = {RELU_FOR_TEN}"
    assert namespace_of(code)["score"] == 10
    with pytest.raises(CourseError, match="points"):
        course.check("relu-activation", points="ten")


def test_feedback_keeps_an_exceptions_type_and_line_but_not_its_message():
    result = judge(DOUBLE, namespace_of("def double(x):\n    raise KeyError(x)"))
    assert "array" in result.got
    shown = result.for_feedback()
    assert (shown.tried, shown.got) == ("", "KeyError at line 2 of your cell: `raise KeyError(x)`")


def test_a_record_from_before_the_newer_fields_loads():
    record = {"exercise": "e", "title": "E", "status": "wrong", "score": 0, "points": 1}
    result = Result.from_record({**record, "parts": [], "got": "3, but it should be 4"})
    assert result.for_feedback().got == ""
