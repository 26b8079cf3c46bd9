"""`course verify`."""

import shutil

import pytest

from tests.authoring.desks import (
    BY_HAND,
    LEAKY,
    NAME,
    course_command,
    editing,
    notebook_in,
    replace_in,
)
from tests.grading.test_plain_assignments import EXAMPLES


def test_a_new_assignment_passes_and_its_source_is_left_alone(room):
    with editing(notebook_in(room.root / "source")) as draft:
        draft["silence"].source += "\n%matplotlib inline\nopen('saved.txt', 'w').close()"
    code, said = course_command(room.root, "verify", NAME)
    assert code == 0 and "11 of 11 as expected" in said and "nothing failed" in said
    assert not list(room.root.rglob("saved.txt"))


def test_each_kind_of_failure_is_named_with_its_card(room):
    folder = room.root / "source" / NAME
    replace_in(folder / "lesson_answers.py", "0.2 * -4 + 3", "3")
    replace_in(folder / "lesson_answers.py", '"sign-lost"', '"misnamed"')
    replace_in(folder / "lesson_answers.py", "= -0.2", "= oops")
    replace_in(folder / "lesson_answers.py", "= -1", "= 2.2")
    with editing(notebook_in(folder.parent)) as draft:
        draft.write("silence", "undefined")
        draft.write(f"{BY_HAND}-answer", "total_output = 2.2")
        draft[f"{BY_HAND}-answer"].source += "\n### BEGIN SOLUTION\npass\n### END SOLUTION"
        draft[f"{LEAKY}-answer"].source = draft[f"{LEAKY}-answer"].source.replace("e * z", "e")
    code, said = course_command(room.root, "verify", NAME)
    assert code == 1
    assert [line.partition("FAILED: ")[2] for line in said.splitlines() if "FAILED" in line] == [
        LEAKY,
        BY_HAND,
        "the cell silence",
        f"{LEAKY}, seed 0",
        f'WRONG["{LEAKY}"][2] should be misnamed, and is sign-lost',
        f'RIGHT["{BY_HAND}"][0], seed 0',
        f'WRONG["{BY_HAND}"][1] could not be run',
        f'WRONG["{BY_HAND}"][2] should be no-activation, and is right',
    ]
    assert "✗ A leak by hand: wrong" in said and "as in plain ReLU" in said


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("lesson_answers.py", "RIGHT = {'week-1-leaky': []}", f'Did you mean "{LEAKY}"'),
        ("lesson_answers.py", f"WRONG = {{{LEAKY!r}: ['x = 1']}}", "list of (mistake id, cell)"),
        ("lesson_answers.py", "RIGHT = {", "SyntaxError"),
        ("lesson.py", "\nLESSON = oops", "lesson.py, line 2: NameError"),
    ],
)
def test_a_broken_file_is_named(room, file, text, cause):
    (room.root / "source" / NAME / file).write_text(text)
    code, said = course_command(room.root, "verify", NAME)
    assert code == 2 and cause in said


def test_a_plain_assignments_hidden_tests_are_run(room):
    folder = shutil.copytree(EXAMPLES / "source" / "ps1", room.root / "source" / "ps1")
    assert course_command(room.root, "verify", "ps1")[0] == 0
    replace_in(folder / "problem1.ipynb", "sum_of_squares(11) == 506", "sum_of_squares(11) == 5")
    code, said = course_command(room.root, "verify", "ps1")
    assert code == 1 and "FAILED: correct_sum_of_squares" in said


def test_a_phrase_that_the_notebook_lacks_fails_here_and_stops_publishing(room):
    replace_in(notebook_in(room.root / "source"), "with slope 0.2 get", "of slope 0.2 get")
    code, said = course_command(room.root, "verify", NAME)
    assert code == 1 and f"FAILED: {BY_HAND}" in said and "holds it 0 times" in said
    code, said = course_command(room.root, "publish", NAME, "--out", room.root / "class.zip")
    assert code and "holds it 0 times" in said and not (room.root / "class.zip").exists()
