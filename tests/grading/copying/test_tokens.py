"""What a disguise can change without changing the tokens, and what it cannot."""

import pytest

from course.grading.copying.tokens import code_phrases, prose_phrases, remarks_in

ORIGINAL = """def score(X, w):
    total = 0
    scale = np.clip(w, a_min=0, a_max=1)
    for row in X:
        total = total + 2 * row @ scale
    return total / len(X)"""


def statements(code):
    return sorted(phrase.tokens for phrase in code_phrases(code))


@pytest.mark.parametrize(
    "edits",
    [
        {
            "total": "acc",
            "row": "r",
            "scale": "s",
            "score": "f",
            "X": "rows",
            "w,": "v,",
            "w)": "v)",
        },
        {"(w, a_min": "(\n        w,  # weights\n        a_min", " = 0": "=0.0"},
        {"w):": 'w: list) -> float:\n    """Scores."""\n    import math'},
        {"    total = 0\n": "", "    for": "    total: int = 0\n    for"},
        {"total = total +": "total +=", "a_min=0, a_max=1": "a_max=1, a_min=0"},
        {"2 * row": "row * 2", "return total / len(X)": "mean = total / len(X)\n    return mean"},
        {"def": "%%time\ndef"},
    ],
)
def test_a_disguise_leaves_the_same_statements(edits):
    code = ORIGINAL
    for old, new in edits.items():
        assert old in code
        code = code.replace(old, new)
    assert statements(code) == statements(ORIGINAL)


@pytest.mark.parametrize(
    "edit", [("clip", "round"), ("2 *", "3 *"), ("len(X)", "len(w)"), ("len", "sum"), ("/", "-")]
)
def test_other_code_has_other_statements(edit):
    assert statements(ORIGINAL.replace(*edit)) != statements(ORIGINAL)


def test_code_that_does_not_parse_is_still_compared_without_its_names():
    broken = ORIGINAL.replace("in X:", "in X")
    assert len(statements(broken)) == 6
    assert statements(broken.replace("total", "acc")) == statements(broken)


@pytest.mark.parametrize(
    "code", ["x = " + " + ".join("1" * 2500), "x = 0x" + "f" * 5000, "x = 1e999", "\0", "(" * 500]
)
def test_no_code_is_too_odd_to_read(code):
    assert statements(f"y = 2\n{code}")


def test_prose_is_read_without_its_case_punctuation_or_markup():
    assert prose_phrases("The **ﬁrst** step,\nthen…") == prose_phrases("the first step then")
    assert prose_phrases("学习率 is 0")[0].tokens == ("学", "习", "率", "is", "0")
    assert remarks_in('def f():\n    """Says."""\n    return 1  # one') == "Says.\none"
