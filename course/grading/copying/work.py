"""What each student wrote, question by question, apart from what they were given."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from course.cells import Cell, is_answer, is_locked, name_of, role_of, text_digest
from course.checking.questions import Question
from course.checking.result import Answer
from course.execution.notebooks.own_copy import NOTICE
from course.execution.notebooks.saved_notebook import Submitted
from course.execution.notebooks.template import Template
from course.execution.preparing.repair import match_cells
from course.grading.copying.skeletons import skeletons_in
from course.grading.copying.solution import solution_cells
from course.grading.copying.tokens import remarks_in
from course.grading.marks.marksheet import Marksheet
from course.grading.marks.scheme import Scheme, cell_key
from course.grading.marks.totals import Entry

Kind = Literal["code", "comments", "prose"]
LONGEST_TEXT = 20_000
"""In characters. What goes beyond it is pasted data, and would swamp the page."""


class Place(NamedTuple):
    """Where in the assignment something was written."""

    key: str
    """That of the marked cell that it belongs to."""
    title: str
    kind: Kind


@dataclass(eq=False)
class Work:
    student: str
    """Their id, or "" for the solution."""
    texts: dict[Place, str]
    copies: Mapping[str, str] = field(default_factory=dict)
    """By notebook, its copy number."""
    borrowed: Sequence[str] = ()
    """Other copy numbers, which some of their cells carry."""
    answers: Mapping[tuple[str, str], Answer] = field(default_factory=dict)
    """The by-hand numbers and letters that they gave, by the keys of `Handout.questions`."""


class Asked(NamedTuple):
    title: str
    question: Question
    notebook: str


class Handout:
    """An assignment as students were given it."""

    def __init__(self, scheme: Scheme) -> None:
        self._templates = scheme.templates
        self._titles = {item.key: item.title for item in scheme.items}
        self.questions = {
            (item.id, question.name): Asked(item.title, question, item.notebook)
            for item in scheme.items
            for name, exercise in self._templates[item.notebook].exercises.items()
            if item.key == cell_key(item.notebook, name)
            for question in exercise.questions
        }
        """By exercise and variable."""
        self._hints = {
            cell_key(notebook, name): exercise.hints
            for notebook, template in self._templates.items()
            for name, exercise in template.exercises.items()
        }
        self.skeletons = {key: skeletons_in(hints) for key, hints in self._hints.items()}
        """By a `Place`'s key."""

    def code(self) -> list[str]:
        return [cell["source"] for cell in self._cells() if cell["cell_type"] == "code"]

    def text(self) -> list[str]:
        """All of it, for code may be quoted or commented out."""
        hints = [hint for each in self._hints.values() for hint in each]
        remarks = [remarks_in(hint.replace("`", "\n")) for hint in hints]
        return [NOTICE, *(cell["source"] for cell in self._cells()), *hints, *remarks]

    def _cells(self) -> Iterator[Cell]:
        return (cell for template in self._templates.values() for cell in template.cells)

    @cached_property
    def solution(self) -> Work:
        notebooks = {}
        for notebook, template in self._templates.items():
            placed = match_cells(solution_cells(template), template.cells, ())
            answers = (each for each in placed if each.original and is_answer(each.original))
            notebooks[notebook] = [each.content for each in answers]
        return Work("", self.written_in(notebooks))

    def written_in(self, notebooks: Mapping[str, Iterable[Submitted]]) -> dict[Place, str]:
        """The cells that a student changed or added. Each must claim its name in the template."""
        found = defaultdict(list)
        for notebook, cells in notebooks.items():
            for key, in_answer, cell in self._own_cells(notebook, cells):
                title = self._titles.get(key, "At the end")
                if not in_answer:
                    # Apart, or one student's trials would hide how alike two answers are.
                    key, title = f"{key}/beside", f"{title}: other cells"
                if cell.cell_type == "code":
                    found[Place(key, title, "code")].append(cell.source)
                    if remarks := remarks_in(cell.source[:LONGEST_TEXT]):
                        found[Place(key, title, "comments")].append(remarks)
                else:
                    found[Place(key, title, "prose")].append(cell.source)
        return {place: "\n\n".join(texts)[:LONGEST_TEXT] for place, texts in found.items()}

    def _own_cells(
        self, notebook: str, cells: Iterable[Submitted]
    ) -> Iterator[tuple[str, bool, Submitted]]:
        """Each with its question, and whether it is an answer cell.

        One that the student added belongs to the same question as the one before it.
        """
        originals, has_checks = self._originals[notebook], self._templates[notebook].exercises
        key = next(iter(originals.values()), (None, ""))[1]
        for cell in cells:
            original, key = originals.get(cell.claim, (None, key))
            if original and not is_answer(original):
                # A lesson's text differs by copy, and holds no answers.
                is_lesson = has_checks and original["cell_type"] != "code"
                if is_lesson or is_locked(original):
                    continue
            untouched = original and text_digest(cell.source) == text_digest(original["source"])
            if cell.source.strip() and not untouched:
                yield key, bool(original and is_answer(original)), cell

    @cached_property
    def _originals(self) -> dict[str, dict[str, tuple[Cell, str]]]:
        return {name: _with_questions(name, each) for name, each in self._templates.items()}


def _with_questions(notebook: str, template: Template) -> dict[str, tuple[Cell, str]]:
    """Each cell by its name, with the key of its question.

    A task comes before the work on it, and any other marked cell comes after.
    """
    keys: list[str] = []
    task = ""
    for count, cell in enumerate(template.cells, start=1):
        key, role = cell_key(notebook, name_of(cell)), role_of(cell)
        if role.get("grade"):
            keys += [key] * (count - len(keys))
            task = ""
        elif role.get("task"):
            keys += [task or key] * (count - 1 - len(keys))
            task = key
    keys += [task or notebook] * (len(template.cells) - len(keys))
    return {name_of(cell): (cell, key) for cell, key in zip(template.cells, keys, strict=True)}


def read_work(sheet: Marksheet, handout: Handout, entry: Entry) -> Work | None:
    """The attempt that counts, as grading repaired it. None unless it has up-to-date marks."""
    student, outcome = entry.student.id, entry.outcome
    if entry.so_far is None or not outcome or not outcome.files:
        return None
    folder = sheet.folder(sheet.coursedir.autograded_directory, student)
    notebooks = {
        notebook: [
            Submitted(cell["cell_type"], _text(cell["source"]), name_of(cell))
            for cell in json.loads((folder / f"{notebook}.ipynb").read_bytes())["cells"]
        ]
        for notebook in sheet.scheme.templates
    }
    answers = {
        (result.exercise, name): answer
        for result in outcome.results
        for name, answer in result.answers.items()
    }
    texts = handout.written_in(notebooks)
    return Work(student, texts, outcome.copies, outcome.borrowed, answers)


def _text(source: str | list[str]) -> str:
    """An editor may have saved the graded notebook again, with each cell as a list of lines."""
    return source if isinstance(source, str) else "".join(source)
