"""A short cut of module 2 with numbers and letters, and students who hold their own copies."""

import copy
import functools

import nbformat

from course import edition
from course.catalogue import find_exercise
from course.copy_number import new_copy
from tests.lessons import own_answers
from tests.notebooks import SOURCE

CLASS, ASSIGNMENT = "K7Q2", "02-gradient-descent"
FILE = f"{ASSIGNMENT}.ipynb"
MINE, FRIENDS = new_copy(CLASS, 1), new_copy(CLASS, 2)
NUMBERS, LETTERS, MIXED = "update-by-hand", "reading-losses", "counting-updates"
EXERCISES = (LETTERS, NUMBERS, MIXED)


@functools.cache
def _module(folder):
    return nbformat.read(folder / ASSIGNMENT / FILE, as_version=4)


def cut_of_module(folder=SOURCE):
    notebook = copy.deepcopy(_module(folder))
    ids = [cell.id for cell in notebook.cells]
    places = [0, 1, *(ids.index(name) + step for name in EXERCISES for step in (-2, -1, 0))]
    notebook.cells = [notebook.cells[place] for place in places]
    for name, cell in zip(EXERCISES, notebook.cells[2::3], strict=True):
        cell.id = f"about-{name}"
    return notebook


def be_edition(monkeypatch, folder, **options):
    """Have this process take itself for a class edition."""
    (file := folder / "edition.json").write_text(edition.Edition(CLASS, **options).to_json())
    monkeypatch.setattr(edition, "EDITION_FILE", file)


def right_answers(notebook):
    """By exercise, what this copy's text leads to."""
    standard, own = (own_answers.texts_of_questions(n.cells) for n in (cut_of_module(), notebook))
    return {n: own_answers.answers(find_exercise(n), standard[n], own[n]) for n in EXERCISES}


def as_code(answers):
    return "\n".join(f"{name} = {value!r}" for name, value in answers.items())


def other_than(letter):
    return "b" if letter == "a" else "a"
