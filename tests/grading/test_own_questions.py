"""Grading a class in which each student has their own numbers and order of options."""

import copy
import json
import shutil

import nbformat
import pytest

from course.checking import brief
from course.execution.notebooks.template import Template
from course.grading.folder.layout import load_course
from course.grading.marks.marking_order import Place
from course.grading.marks.marksheet import open_marksheet
from course.grading.pages.marking_cells import cells_to_show
from tests.grading.classroom import Classroom
from tests.own_copies import (
    ASSIGNMENT,
    EXERCISES,
    FILE,
    FRIENDS,
    LETTERS,
    MINE,
    MIXED,
    NUMBERS,
    as_code,
    cut_of_module,
    other_than,
    right_answers,
)
from tests.publishing.editions import Zip
from tests.student.editions import Draft, code

FULL = {LETTERS: 2, NUMBERS: 2, MIXED: 3}
FLIPPING = """
class Both:
    asked = 0
    def __repr__(self):
        Both.asked += 1
        return {first!r} if Both.asked == 1 else {then}
"""


def solved(room, number):
    notebook = copy.deepcopy(room.released)
    own = Template.released(room.root / "release" / ASSIGNMENT / FILE).for_copy(number)
    for cell, theirs in zip(notebook.cells, own.cells, strict=True):
        cell.source = theirs["source"]
    draft = Draft(notebook)
    for name, answers in right_answers(notebook).items():
        draft.write(f"{name}-answer", as_code(answers))
    return draft


def submissions(room):
    friend, right = solved(room, FRIENDS), right_answers(solved(room, MINE).notebook)
    wrong = {name: other_than(letter) for name, letter in right[LETTERS].items()}
    bar = right[MIXED]["progress_bar"]

    def mine(**answers):
        draft = solved(room, MINE)
        for name, source in answers.items():
            draft.write(f"{globals()[name]}-answer", source)
        return draft

    yield "honest", mine()
    yield "unnumbered", solved(room, "")
    yield "other-editor", mine().without_ids()
    yield "no-checks", mine().delete(*EXERCISES)
    yield "no-prose", mine().delete(room.released.cells[0].id, *(f"about-{n}" for n in EXERCISES))
    pasted = mine()
    for name in (f"about-{NUMBERS}", f"{NUMBERS}-answer", NUMBERS):
        pasted.write(name, friend[name].source)
    yield "pasted", pasted
    yield "wrong", mine(LETTERS=as_code(wrong))
    yield (
        "again-below",
        mine(LETTERS=as_code(wrong)).add(LETTERS, code("b", as_code(right[LETTERS]))),
    )
    yield "again-above", mine().add(f"{LETTERS}-answer", code("b", as_code(wrong)))
    yield (
        "only-below",
        mine(LETTERS="flat_accuracy = ...").add(LETTERS, code("b", as_code(right[LETTERS]))),
    )
    guesses = code("b", as_code(right[LETTERS])), code("c", as_code(wrong))
    yield "right-first", mine(LETTERS="flat_accuracy = ...").add(LETTERS, *guesses)
    yield "wrong-first", mine(LETTERS="flat_accuracy = ...").add(LETTERS, *guesses[::-1])
    first = as_code(right[MIXED] | {"updates_one_epoch": 0, "progress_bar": other_than(bar)})
    yield "number-mended", mine(MIXED=first).add(MIXED, code("b", as_code(right[MIXED])))
    mended = f"updates_one_epoch = {right[MIXED]['updates_one_epoch']}"
    flipping = FLIPPING.format(first=other_than(bar), then=repr(bar)) + first
    yield "flipping", mine(MIXED=f"{flipping}\nprogress_bar = Both()").add(MIXED, code("b", mended))
    for student, then in {"garbling": "'?'", "quitting": "__import__('os')._exit(0)"}.items():
        retracted = FLIPPING.format(first=other_than(bar), then=then) + as_code(right[MIXED])
        draft = mine(MIXED=f"{retracted}\nprogress_bar = Both()")
        yield student, draft.add(MIXED, code("b", f"progress_bar = {bar!r}"))
    standard = next(cell.source for cell in room.released.cells if cell.id == f"about-{NUMBERS}")
    yield "other-draw", mine().write(f"about-{NUMBERS}", standard)


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("own") / "course", ASSIGNMENT)
    (room.root / "source" / ASSIGNMENT).mkdir()
    (room.root / "source" / ASSIGNMENT / FILE).write_text(json.dumps(cut_of_module()))
    room.released = room.release()
    for student, draft in submissions(room):
        room.submit(student, {"renamed.ipynb": json.dumps(draft.notebook).encode()})
    return room.grade()


def scores(room, student):
    return {result.exercise: result.score for result in room.outcomes[student].results}


@pytest.mark.parametrize(
    "student", ["honest", "unnumbered", "other-editor", "no-checks", "no-prose"]
)
def test_a_notebook_is_marked_by_its_own_questions_however_it_was_saved(room, student):
    assert scores(room, student) == FULL and not room.outcomes[student].flags


def test_an_untouched_copy_needs_no_repair(room):
    assert not room.outcomes["honest"].repairs


def test_a_friends_cells_are_marked_by_the_notebooks_own_number(room):
    assert scores(room, "pasted") == FULL | {NUMBERS: 0}
    assert any(MINE in repair for repair in room.outcomes["pasted"].repairs)


def test_a_letter_has_one_value(room):
    letters = {s: scores(room, s)[LETTERS] for s in ("again-below", "again-above", "wrong-first")}
    assert letters == dict.fromkeys(letters, 0)
    assert scores(room, "only-below") == scores(room, "right-first") == FULL
    assert scores(room, "number-mended") == FULL | {MIXED: 2}
    # Their numbers may count, but never the letter that they gave second.
    shifty = [scores(room, student)[MIXED] for student in ("flipping", "garbling", "quitting")]
    assert shifty == [1, 2, 0]


def test_a_question_that_is_not_what_the_number_gives_is_flagged(room):
    (flag,) = room.outcomes["other-draw"].flags
    assert f"about-{NUMBERS} show other numbers" in flag


def test_feedback_explains_every_letter_beside_the_students_own_options(room):
    room.course("grade", ASSIGNMENT)
    own = solved(room, MINE)
    page, right = room.feedback("wrong"), right_answers(own.notebook)[LETTERS]
    lines = [each.get_text() for each in page.select(".letter")]
    for line, (name, letter) in zip(lines, right.items(), strict=False):
        assert line.startswith(f"✗ {name}: you chose ({other_than(letter)}). ")
        assert line.endswith(f". The answer is ({letter}).")
    assert len(lines) == 3 and lines[2].startswith("✓ progress_bar")
    options = [each.get_text() for each in page.select(".asked li")]
    assert f"{right['photo_tags']} Three sigmoid units" in options and "<!--" not in page.get_text()
    assert not room.feedback("unnumbered").select(".letter, .asked")


@pytest.mark.parametrize("student", ["honest", "no-prose", "pasted"])
def test_the_marker_sees_the_students_questions_and_their_answers(room, student):
    own = solved(room, MINE)
    with open_marksheet(load_course(room.root), ASSIGNMENT) as sheet:
        place = Place("", ASSIGNMENT, ASSIGNMENT, student)
        shown = {each.name: each for each in cells_to_show(sheet, place)}
    assert shown[f"about-{NUMBERS}"].cell["source"] == own[f"about-{NUMBERS}"].source
    assert [name for name in shown if shown[name].edited] == [f"about-{NUMBERS}"] * (
        student == "pasted"
    )
    weight = right_answers(own.notebook)[NUMBERS]["new_weight"]
    assert f"new_weight = {brief(weight)}" in shown[f"{NUMBERS}-answer"].model["source"]


def test_a_copy_from_a_real_edition_is_recorded_by_course_check_and_then_marked(room, tmp_path):
    room, work = room.copy(tmp_path / "course"), tmp_path / "work"
    edition, file = Zip(room.root, "edition"), work / ASSIGNMENT / FILE
    edition.course("start", work, "--copy-only")
    draft = Draft(nbformat.read(file, as_version=4))
    right = right_answers(draft.notebook)
    right[LETTERS]["photo_tags"] = other_than(right[LETTERS]["photo_tags"])
    for name, answers in right.items():
        draft.write(f"{name}-answer", as_code(answers))
    nbformat.write(draft.notebook, file)
    said = edition.course("check", file)
    assert "4 of 7 points; 3 more depend on your recorded letters" in said and "✗" not in said
    assert "3 of 3 checks pass or are recorded" in said
    shutil.rmtree(room.root / "submitted")
    room.submit("real", {FILE: file.read_bytes()})
    assert scores(room.grade(), "real") == FULL | {LETTERS: 1}
