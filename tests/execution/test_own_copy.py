"""Writing a copy's questions into text as authors lay it out."""

import re

import pytest

from course.cells import text_digest
from course.checking import Exercise, Mistake, Problem, Version, by_hand, choice, own_numbers
from course.execution.notebooks.own_copy import misfits, own_cells
from tests.own_copies import MINE
from tests.student.editions import exercise

REPLIES = dict.fromkeys("bc", ("slip", "No."))
PICK, OTHER = choice("pick", "a", REPLIES), choice("second", "a", REPLIES)
LISTED = "- **a.** {}\n- **b.** {}\n- **c.** {}"


def cells_with(text, *parts):
    cells = exercise("quiz")
    cells[0].source = f"### Exercise 1\n\n{text}"
    return cells, {"quiz": Exercise("quiz", "Quiz", "", parts, [])}


def in_order(part, *options):
    order = part.question.order(MINE)
    assert order != "abc"
    return [options["abc".index(letter)] for letter in order]


@pytest.mark.parametrize(
    "layout",
    [
        LISTED,
        "* (a) {}\n* (b) {}\n* (c) {}",
        "a) {}\n\nb) {}\n\nc) {}",
        "  - **(a)** {}  \n  - **(b)** {}  \n  - **(c)** {}  \nThe end.",
        "**a** {} &emsp; **b** {} &emsp; **c** {}",
        "| | |\n|---|---|\n| **a.** {} | **b.** {} |\n| **c.** {} | |",
    ],
)
def test_options_change_places_and_their_letters_stay(layout):
    options = "`f(b) x`", "$\\frac{a}{b}$ (c) too", "7"
    own = own_cells(*cells_with(layout.format(*options), PICK), MINE)[0]["source"]
    assert layout.format(*in_order(PICK, *options)) in own


def test_an_option_takes_its_further_lines_with_it():
    options = "one\n  and more", "`a | b`", "three\n  and more\n  again"
    own = own_cells(*cells_with(LISTED.format(*options), PICK), MINE)[0]["source"]
    assert LISTED.format(*in_order(PICK, *options)) in own


def test_lists_are_matched_to_questions_by_name_whatever_the_order_of_the_parts():
    text = f"`second`\n{LISTED}\n\n`pick`\n{LISTED}"
    own = own_cells(*cells_with(text.format(*"123456"), PICK, OTHER), MINE)[0]["source"]
    assert text.format(*in_order(OTHER, *"123"), *in_order(PICK, *"456")) in own


def doubling(number):
    return Problem(f"{number} apples", 2 * number, [Mistake("halved", number / 2, "")])


DOUBLED = by_hand("twice", doubling(4), draw=lambda rng: doubling(rng.randint(50, 99)))


def test_a_phrase_is_never_found_inside_a_longer_number():
    cells, exercises = cells_with("24 apples, 1.4 apples or 4 apples?", DOUBLED)
    own = own_cells(cells, exercises, MINE)
    assert (
        f"24 apples, 1.4 apples or {DOUBLED.question.problem(MINE).question}?" in own[0]["source"]
    )
    assert own_cells(own, exercises, MINE) == own
    assert text_digest(own[0]["source"]) == text_digest(cells[0].source)
    assert text_digest(own[0]["source"].replace("24", "25")) != text_digest(cells[0].source)


@pytest.mark.parametrize(
    ("text", "parts", "fault"),
    [
        ("5 apples", [DOUBLED], "holds it 0 times"),
        ("4 apples and 4 apples", [DOUBLED], "holds it 2 times"),
        (LISTED.format("4 apples", 2, 3), [DOUBLED, PICK], "overlap"),
        ("- **a.** 1\n- **b.** 2", [PICK], "must list the options abc, .* and lists ab"),
        (LISTED, [PICK, OTHER], "shares"),
        ("4 apples", [by_hand("x", doubling(4), draw=lambda _: doubling(0))], "None of 2000"),
        (
            "4",
            own_numbers(Version(["4"], {"x": doubling(4)}), lambda _: Version([], {})),
            "each of",
        ),
    ],
)
def test_text_that_does_not_fit_its_lesson_is_named(text, parts, fault):
    assert re.search(fault, misfits(*cells_with(text, *parts))["quiz"])
