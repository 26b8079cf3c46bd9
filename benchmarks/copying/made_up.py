"""A synthetic class for module 2 with two written questions added, in which some students copy."""

import json
import random
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
import numpy as np

from benchmarks.copying.disguises import disguised_code, disguised_prose
from benchmarks.copying.honest import Author, approaches
from course.cells import is_answer, name_of
from course.checking.problem import Problem
from course.copy_number import new_copy
from course.execution.notebooks.saved_notebook import Submitted
from course.grading.copying.work import Handout, Work
from course.grading.folder.classes import Class, Published, save_class
from course.grading.folder.layout import load_course
from course.grading.marks.scheme import Scheme
from tests.grading.classroom import role
from tests.notebooks import ROOT

ASSIGNMENT = "02-gradient-descent"
CLASS_ID = "K7Q2"
WRITTEN = {
    "choosing-a-rate": "How did you choose a learning rate, and what happens if it is wrong?",
    "why-batches": "Why do we train on shuffled mini-batches?",
}
WAYS = {
    "whole file": 3,
    "all answers": 3,
    "all code": 3,
    "half the code": 4,
    "one written answer": 3,
    "one source for four": 4,
}
"""How many of the 20 copiers take what. All but the first kind keep their own copy numbers."""


@dataclass
class Student:
    id: str
    copy: str
    written: dict[str, str] = field(default_factory=dict)
    """Code and prose, by exercise."""
    answers: dict[tuple[str, str], object] = field(default_factory=dict)
    source: str = ""
    """Whom they copied from, if anyone."""
    way: str = ""


def course_folder(root: Path) -> Scheme:
    shutil.copytree(ROOT / "source" / ASSIGNMENT, root / "source" / ASSIGNMENT)
    shutil.copy(ROOT / "nbgrader_config.py", root)
    path = root / "source" / ASSIGNMENT / f"{ASSIGNMENT}.ipynb"
    notebook, new = nbformat.read(path, as_version=4), nbformat.v4.new_markdown_cell
    for name, question in WRITTEN.items():
        answer = role(new("A model answer.", id=name), name, 2, grade=True, solution=True)
        notebook.cells += [new(f"### {question}", id=f"about-{name}"), answer]
    nbformat.write(notebook, path)
    save_class(load_course(root), Class(CLASS_ID, [Published([ASSIGNMENT])]))
    return Scheme(load_course(root), ASSIGNMENT)


class MadeUpClass:
    def __init__(self, scheme: Scheme, size: int, seed: int, ways=WAYS, edition=True) -> None:
        self._template, self.handout = scheme.templates[ASSIGNMENT], Handout(scheme)
        self._rng, self._edition = random.Random(seed), edition
        starters = {name_of(c): c["source"] for c in self._template.cells if is_answer(c)}
        self._starters = {
            name.removesuffix("-answer"): starter
            for name, starter in starters.items()
            if name.removesuffix("-answer") in approaches()
        }
        self.students = [self._honest(f"student-{number:03}") for number in range(size)]
        self._add_copying(ways)

    def works(self) -> list[Work]:
        """What the report would read if the class had been graded."""
        return [
            Work(
                student.id,
                self.handout.written_in({ASSIGNMENT: self._answer_cells(student)}),
                {ASSIGNMENT: student.copy},
                answers=student.answers,
            )
            for student in self.students
        ]

    def hand_in(self, root: Path) -> None:
        for student in self.students:
            own = {cell.claim: cell.source for cell in self._answer_cells(student)}
            cells = [
                {**cell, "source": own.get(name_of(cell), cell["source"])}
                for cell in self._template.for_copy(student.copy).cells
            ]
            notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
            folder = root / "submitted" / student.id / ASSIGNMENT
            folder.mkdir(parents=True)
            (folder / f"{ASSIGNMENT}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")

    def _answer_cells(self, student: Student) -> list[Submitted]:
        texts = dict(student.written)
        for (exercise, variable), answer in student.answers.items():
            texts[exercise] = f"{texts.get(exercise, '')}{variable} = {answer!r}\n"
        return [
            Submitted("markdown", text, name)
            if name in WRITTEN
            else Submitted("code", text, f"{name}-answer")
            for name, text in texts.items()
        ]

    def _honest(self, id: str) -> Student:
        rng, author = self._rng, Author(self._rng)
        student = Student(id, new_copy(CLASS_ID, rng.getrandbits(64)) if self._edition else "")
        diligence, skill = rng.betavariate(9, 1), rng.betavariate(5, 2)
        for name, starter in self._starters.items():
            if rng.random() < diligence:
                is_prose = name in WRITTEN
                student.written[name] = (
                    author.essay(name) if is_prose else author.code(name, starter)
                )
        for key, asked in self.handout.questions.items():
            if rng.random() < diligence:
                student.answers[key] = self._answer(asked.question.problem(student.copy), skill)
        return student

    def _answer(self, problem: Problem, skill: float) -> object:
        """Right, or a known mistake, or a slip of arithmetic."""
        rng, answer = self._rng, problem.answer
        if rng.random() > skill:
            if problem.mistakes and (isinstance(answer, str) or rng.random() < 0.7):
                answer = rng.choice(problem.mistakes).value
            else:
                answer = np.multiply(answer, rng.choice((1, 2, 10))) + rng.choice((-2, -1, 1, 2))
        return answer if isinstance(answer, str) else np.round(answer, 6).astype(float).tolist()

    def _add_copying(self, ways: dict[str, int]) -> None:
        """Nobody copies from a student who has left much undone, or who has copied."""
        rng, everyone = self._rng, self._rng.sample(self.students, len(self.students))
        copiers, others = everyone[: sum(ways.values())], everyone[sum(ways.values()) :]
        sources = [each for each in others if len(self._starters.keys() - each.written.keys()) <= 2]
        sources = [each for each in sources if WRITTEN.keys() & each.written.keys()]
        for way, count in ways.items():
            shared = sources.pop() if way == "one source for four" else None
            for _ in range(count):
                self._copy(copiers.pop(), shared or sources.pop(), way, Author(rng))

    def _copy(self, copier: Student, source: Student, way: str, hand: Author) -> None:
        copier.source, copier.way = source.id, way
        prose = [name for name in source.written if name in WRITTEN]
        code = [name for name in source.written if name not in WRITTEN]
        match way:
            case "whole file" | "all answers":
                copier.copy = source.copy if way == "whole file" else copier.copy
                copier.answers = dict(source.answers)
            case "all code" | "one source for four":
                prose = []
            case "half the code":
                code, prose = self._rng.sample(code, len(code) // 2), []
            case "one written answer":
                code, prose = [], [self._rng.choice(prose)]
        copier.written |= {name: disguised_code(source.written[name], hand) for name in code}
        copier.written |= {name: disguised_prose(source.written[name], hand) for name in prose}
