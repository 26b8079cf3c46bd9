"""A student in a class: getting their own copy, keeping it, and being told only what they may."""

import json
import re
from collections import Counter
from datetime import date

import nbformat
import pytest

import course
from course.assignments import RELEASE
from course.cells import is_check, texts_of
from course.cli import main
from course.copy_number import class_of, copy_in, new_copy
from course.errors import CourseError
from course.execution.notebooks.stamp import make_stamp
from course.student import checks
from course.student.study.review_notebook import write_review_notebook
from course.student.work_folder import handouts
from course.student.work_folder.contents import work_in
from course.student.work_folder.own_number import NUMBERS_FILE
from course.student.work_folder.progress_file import create_progress, read_progress
from course.student.work_folder.update import update_folder
from course.support.digests import digest_of
from tests.own_copies import (
    ASSIGNMENT,
    CLASS,
    FILE,
    FRIENDS,
    LETTERS,
    MINE,
    MIXED,
    NUMBERS,
    be_edition,
    cut_of_module,
    other_than,
    right_answers,
)
from tests.student.editions import Draft


class Student:
    def __init__(self, root):
        self.root, self.work, self.history = root, root / "work", {}
        self.file = self.work / ASSIGNMENT / FILE
        self.release(Draft(cut_of_module(RELEASE)))

    def release(self, draft, assignment=ASSIGNMENT):
        release = digest_of(texts := texts_of(draft.cells))
        self.history[release] = texts
        draft.notebook.metadata["course"] = make_stamp(release, texts, self.history)
        (self.root / "release" / assignment).mkdir(parents=True, exist_ok=True)
        nbformat.write(draft.notebook, self.root / "release" / assignment / FILE)

    def start(self):
        said = []
        update_folder(self.work, self.root / "release", self.root / "no pages", said.append)
        create_progress(self.work)
        return "\n".join(said)

    def open(self):
        return Draft(nbformat.read(self.file, as_version=nbformat.NO_CONVERT))

    def save(self, draft):
        self.file.write_text(json.dumps(draft.notebook), encoding="utf-8")

    @property
    def number(self):
        return copy_in(self.open().texts).number


@pytest.fixture
def newcomer(tmp_path, monkeypatch):
    """A student who has not started yet."""
    monkeypatch.setattr(handouts.originals_for, "__defaults__", (tmp_path / "release",))
    monkeypatch.setattr(checks, "_copies_seen", Counter())
    return Student(tmp_path)


@pytest.fixture
def student(newcomer, monkeypatch):
    be_edition(monkeypatch, newcomer.root)
    newcomer.work.mkdir()
    (newcomer.work / NUMBERS_FILE).write_text(json.dumps([MINE]))
    newcomer.start()
    monkeypatch.chdir(newcomer.file.parent)
    return newcomer


def card(capsys, exercise, answers, call=None):
    capsys.readouterr()
    exec(call or f"course.check({exercise!r}, copy={MINE!r})", {"course": course, **answers})
    return capsys.readouterr().out


def test_a_checkout_hands_out_the_release_as_it_is(newcomer):
    newcomer.start()
    assert (
        newcomer.file.read_bytes() == (newcomer.root / "release" / ASSIGNMENT / FILE).read_bytes()
    )


def test_each_student_gets_one_number_of_the_class_for_every_assignment(newcomer, monkeypatch):
    be_edition(monkeypatch, newcomer.root)
    newcomer.start()
    number, other = newcomer.number, Student(newcomer.root / "another")
    other.start()
    assert class_of(number) == class_of(other.number) == CLASS and number != other.number
    assert f"Copy number `{number}`" in newcomer.open().texts[0]
    assert all(number in cell.source for cell in filter(is_check, newcomer.open().cells))
    assert newcomer.start() == ""

    (newcomer.work / NUMBERS_FILE).write_text("damaged")
    newcomer.release(Draft(cut_of_module(RELEASE)), "later")
    newcomer.start()
    assert number in (newcomer.work / "later" / FILE).read_text("utf-8")


def test_a_fresh_copy_has_the_same_questions_however_the_old_one_went(student):
    fresh = student.file.read_bytes()
    student.save(student.open().without_ids())
    assert main(["reset", "2"]) == 0 and student.file.read_bytes() == fresh
    student.file.write_text("{")
    assert main(["reset", "2"]) == 0 and student.file.read_bytes() == fresh
    student.file.unlink()
    student.start()
    assert student.file.read_bytes() == fresh
    # As on a new computer, to which only the notebook was brought.
    (student.work / NUMBERS_FILE).write_text(json.dumps([FRIENDS]))
    assert main(["reset", "2"]) == 0 and student.file.read_bytes() == fresh


@pytest.mark.parametrize("keeps_metadata", [True, False])
def test_an_update_mends_a_personal_cell_and_keeps_its_numbers(student, keeps_metadata):
    draft = student.open().write(f"{NUMBERS}-answer", "new_weight = 1")
    before = right_answers(draft.notebook)
    for cell in draft.cells:
        cell.source = cell.source.replace("\n", "\r\n")
    student.save(draft if keeps_metadata else draft.without_ids())
    later = Draft(cut_of_module(RELEASE))
    for cell in (later.cells[0], later[f"about-{NUMBERS}"], later[f"about-{LETTERS}"]):
        cell.source += "\n\nA correction."
    later[MIXED].source = f'import course\n\ncourse.check("{MIXED}", points=6)'
    student.release(later)

    said, draft = student.start(), student.open()
    assert "Updated" in said and "edited" not in said
    assert draft.ids == later.ids and draft[f"{NUMBERS}-answer"].source == "new_weight = 1"
    assert sum("A correction." in text for text in draft.texts) == 3
    assert draft[MIXED].source.endswith(f'points=6, copy="{MINE}")')
    assert right_answers(draft.notebook) == before and student.start() == ""


def test_notes_in_a_personal_cell_are_an_edit_and_are_kept(student):
    draft, later = student.open(), Draft(cut_of_module(RELEASE))
    draft[f"about-{NUMBERS}"].source = "My note.\n" + draft[f"about-{NUMBERS}"].source
    student.save(draft)
    later[f"about-{NUMBERS}"].source += "\n\nA correction."
    student.release(later)
    assert "Both versions are there" in student.start()
    assert sum("My note." in text for text in student.open().texts) == 1


def test_work_from_before_the_class_keeps_its_questions_until_it_is_reset(newcomer, monkeypatch):
    idle = Student(newcomer.root / "idle")
    newcomer.start(), idle.start()
    newcomer.save(newcomer.open().write(f"{NUMBERS}-answer", "new_weight = 0.395"))
    be_edition(monkeypatch, newcomer.root)
    assert "now has your own questions" in idle.start() and class_of(idle.number) == CLASS
    assert f"course reset {ASSIGNMENT}" in newcomer.start() and newcomer.number == ""
    monkeypatch.chdir(newcomer.work)
    assert main(["reset", ASSIGNMENT]) == 0
    assert class_of(newcomer.number) == CLASS and newcomer.start() == ""


def test_no_copy_is_made_whose_text_would_not_be_what_it_is_marked_by(newcomer, monkeypatch):
    be_edition(monkeypatch, newcomer.root)
    edited = Draft(cut_of_module(RELEASE))
    edited[f"about-{NUMBERS}"].source = edited[f"about-{NUMBERS}"].source.replace("0.40", "0.4")
    newcomer.release(edited)
    assert "Tell your instructor" in newcomer.start() and not newcomer.file.exists()


def test_numbers_are_checked_at_once_with_their_diagnosis(student, capsys):
    right = right_answers(student.open().notebook)[NUMBERS]
    assert "right, 2 of 2" in card(capsys, NUMBERS, right)
    assert "wrong, 0 of 2" in card(capsys, NUMBERS, {"new_weight": 0.395, "new_bias": -0.7})
    row = re.search(r"`new_weight` \|(.*)\|", student.open()[f"about-{NUMBERS}"].source)[1]
    weight, gradient, rate = map(float, row.split("|"))
    assert "uphill" in card(capsys, NUMBERS, right | {"new_weight": weight + rate * gradient})


def test_nothing_that_a_student_sees_depends_on_whether_a_letter_is_right(student, capsys):
    right, seen = right_answers(student.open().notebook), set()
    for letter in "abcd":
        cards = [
            card(capsys, LETTERS, dict.fromkeys(right[LETTERS], letter)),
            card(capsys, MIXED, right[MIXED] | {"progress_bar": letter}),
        ]
        main(["progress"])
        shown = [*cards, capsys.readouterr().out, str(read_progress(student.work))]
        seen.add("\n".join(shown).replace(f'"{letter}"', "?") + str(course.passed(LETTERS)))
    (text,) = seen
    assert "recorded, 2 points to be marked" in text and "2 of 3 points, with 1 to be" in text
    assert "2 of 3 passed or recorded" in text and "reviews={}" in text
    assert "one letter in quotes" in card(capsys, LETTERS, dict.fromkeys(right[LETTERS], "z"))
    half = card(capsys, LETTERS, {"flat_accuracy": "a", "photo_tags": ...})
    assert 'flat_accuracy = "a"' in half and "`photo_tags` is still blank".replace("`", "") in half


def test_instant_replies_are_in_the_students_own_letters(student, monkeypatch, capsys):
    be_edition(monkeypatch, student.root, instant_replies=True)
    right = right_answers(student.open().notebook)[LETTERS]
    assert "right, 2 of 2" in card(capsys, LETTERS, right)
    wrong = right | {"photo_tags": other_than(right["photo_tags"])}
    assert "partly right, 1 of 2" in card(capsys, LETTERS, wrong)


def test_a_check_with_no_number_or_another_says_what_it_went_by(student, capsys):
    right, bare = right_answers(student.open().notebook)[NUMBERS], f"course.check({NUMBERS!r})"
    assert "standard questions" in card(capsys, NUMBERS, right, bare)
    assert card(capsys, NUMBERS, right) == card(capsys, NUMBERS, right, bare)
    pasted = f"course.check({NUMBERS!r}, copy={new_copy(CLASS, 3)!r})"
    assert "other checks here have another" in card(capsys, NUMBERS, right, pasted)
    with pytest.raises(CourseError, match="not a copy number"):
        course.check(NUMBERS, copy=MINE[:-1])


def test_a_review_asks_the_students_own_question(student):
    (work,) = work_in(student.work)
    review = write_review_notebook(work, student.file, [LETTERS], date.today())
    *_, prompt, _, check = nbformat.read(review, as_version=4).cells
    assert student.open()[f"about-{LETTERS}"].source.endswith(prompt.source)
    assert MINE in check.source
