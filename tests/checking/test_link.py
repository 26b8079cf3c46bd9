"""What crosses between a check and a notebook, and what cannot."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as npst

from course.checking import Exercise, Part, Wrong, choice
from course.checking.judge import judge, judge_unseen
from course.checking.link import bench, plain
from course.checking.link.handles import Handle
from course.checking.link.notebook import NAMESPACE, GarbledError, Notebook

quick = settings(max_examples=150, derandomize=True, database=None, deadline=None)
DTYPES = npst.scalar_dtypes().map(lambda dtype: dtype.newbyteorder("="))
ARRAYS = npst.arrays(DTYPES, npst.array_shapes(min_dims=0, min_side=0, max_side=3))
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary() | ARRAYS
VALUES = st.recursive(
    LEAVES,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.integers(), inner),
    max_leaves=6,
)
WORDS = st.sampled_from(
    [
        "list",
        "dict",
        "array",
        "objects",
        "scalar",
        "bytes",
        "table",
        "series",
        "kept",
        "O",
        "f8",
        "V8",
    ]
)
NODES = st.recursive(WORDS | st.integers(-2, 9), lambda inner: st.lists(inner, max_size=5))


def there_and_back(value):
    return Notebook.here({}).run(bench.itself, value)


@quick
@given(VALUES)
def test_plain_data_comes_back_as_it_went(value):
    assert repr(there_and_back(value)) == repr(value)


def test_so_do_tables_paths_and_arrays_that_are_views():
    table = pd.DataFrame(
        {"age": [61, 45], "pain": ["none", None], "oldpeak": [1.5, np.nan]}, [7, 3]
    )
    pd.testing.assert_frame_equal(there_and_back(table), table)
    pd.testing.assert_series_equal(there_and_back(table["age"]), table["age"])
    assert there_and_back(Path("a/b")) == Path("a/b")
    for view in (np.arange(6).reshape(2, 3).T, np.broadcast_to(1.5, (2, 2))):
        assert np.array_equal(there_and_back(view), view)
        assert Notebook.here({}).run(np.ndarray.fill, view, 0) is None and view.any()


@quick
@given(NODES)
def test_whatever_a_notebook_says_is_plain_data_or_is_refused(node):
    reply = json.dumps(["list", "value", node]).encode() + b"\n" + bytes(8)
    try:
        value = Notebook(lambda request: reply).run(len)
    except GarbledError:
        return
    assert issubclass(type(value), str | int | list | dict | np.ndarray | np.generic | Handle)


def test_a_result_that_is_too_large_is_refused_before_it_is_copied():
    with pytest.raises(ValueError, match="more than 128 MB"):
        plain.write(np.broadcast_to(0.0, 2**25), repr)


def test_a_handle_is_never_asked_what_it_equals():
    class Agreeable:
        __array_interface__ = {"data": (8, False), "shape": (1,), "typestr": "<f8", "version": 3}

        def __eq__(self, other):
            return True

    handle = Notebook.here({"x": Agreeable()}).run(dict.get, NAMESPACE, "x")
    assert handle != 3 and not hasattr(handle, "__array_interface__")


def test_a_generator_that_crosses_does_not_foretell_the_checks_draws():
    rng = np.random.default_rng(0)
    theirs = Notebook.here({}).run(np.random.Generator.random, rng, 50)
    assert not np.isin(rng.random(5), theirs).any()


def test_what_a_lent_function_says_of_a_wrong_answer_is_kept_from_the_notebook():
    def refuse():
        raise Wrong("too-low", got="it should be 42", likely="")

    def peeking(lent):
        try:
            lent()
        except Exception as error:
            seen.append(repr(vars(error)) + str(error))
            raise

    seen, part = [], Part("", lambda attempt: attempt.call("f", lent=refuse))
    result = judge(Exercise("x", "", "", [part], []), {"f": peeking})
    assert result.mistake == "too-low" and seen and "42" not in seen[0]


def test_only_what_failed_is_tried_again_and_a_question_is_asked_once():
    calls = []

    def trains(attempt):
        calls.append("trains")

    def fails(attempt):
        calls.append("fails")
        raise Wrong("no", got="", likely="")

    class Guesses(dict):
        def __getitem__(self, name):
            calls.append("letter")
            return "ab"[calls.count("letter") > 1]

    parts = [Part("", trains), Part("", fails), choice("letter", "b", {"a": ("guess", "No.")})]
    exercise = Exercise("x", "", "", parts, [], stand_ins={"earlier": 1})
    assert judge_unseen(exercise, Guesses(letter=""), seed=5).score == 1
    assert calls == ["trains", "fails", "letter", "fails", "fails", "fails"]


@pytest.mark.parametrize(("unlucky_draws", "status"), [(2, "right"), (3, "wrong")])
def test_a_measured_score_that_passes_in_the_notebook_gets_further_draws(unlucky_draws, status):
    def measures(attempt):
        attempt.measured.append("an accuracy")
        drawn.append(attempt.rng.random())
        if drawn[-1] != drawn[0] and len(set(drawn)) <= 1 + unlucky_draws:
            raise Wrong("low", got="", likely="")

    drawn, exercise = [], Exercise("x", "", "", [Part("", measures)], [])
    assert judge(exercise, {}).status == "right"
    assert judge_unseen(exercise, {}, seed=5).status == status
