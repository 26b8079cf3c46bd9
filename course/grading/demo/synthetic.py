"""A made-up class for demonstrations and benchmarks, derived from any assignment's solutions."""

import ast
import copy
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

import nbformat
from nbformat import NotebookNode

from course.grading.nbgrader.starters import SOLUTION_REGION

Effort = Literal["right", "wrong", "blank"]

WRITTEN_ANSWER = "Synthetic text from {student}, standing in for a written answer."
SLIPS_PER_ANSWER = 3
"""Few, so that the same mistakes recur across a class, as real ones do."""
LONG_ANSWER = 150
CONFUSED_NAMES = {"mean": "sum", "log": "log2", "maximum": "minimum", "argmax": "argmin"}
CONFUSED_LETTERS = {"a": "b", "b": "c", "c": "a", "d": "a"}


class SyntheticClass:
    """Submissions that start from the released notebook and borrow the source's answers."""

    def __init__(self, source: Path, release: Path) -> None:
        self._release = nbformat.read(release, as_version=4)
        solutions = filter(_answer_id, nbformat.read(source, as_version=4).cells)
        self._solutions = {_answer_id(cell): cell for cell in solutions}
        self._slips = {
            answer: _slips(cell.source)
            for answer, cell in self._solutions.items()
            if cell.cell_type == "code"
        }

    @property
    def answers(self) -> list[str]:
        """The ids of all the answer cells, in notebook order."""
        return list(self._solutions)

    @property
    def code_answers(self) -> list[str]:
        """The ids of the answer cells that hold code, in notebook order."""
        return list(self._slips)

    def students(self, size: int) -> Iterator[tuple[str, NotebookNode]]:
        """`student-01` is all right, `student-02` is blank, and the rest are in between."""
        for number in range(1, size + 1):
            rng = random.Random(number)
            weights = {1: (1, 0, 0), 2: (0, 0, 1)}.get(number, (rng.uniform(2, 14), 3, 1))
            choices: list[Effort] = ["right", "wrong", "blank"]
            efforts = {answer: rng.choices(choices, weights)[0] for answer in self._solutions}
            student = f"student-{number:02}"
            yield student, self.submission(student, efforts)

    def submission(self, student: str, efforts: dict[str, Effort]) -> NotebookNode:
        """One student's notebook. Answers that `efforts` leaves out stay as they were released."""
        rng = random.Random(student)
        notebook = copy.deepcopy(self._release)
        for cell in notebook.cells:
            answer = _answer_id(cell)
            effort = efforts.get(answer, "blank")
            if effort == "blank":
                continue
            if cell.cell_type != "code":
                cell.source = WRITTEN_ANSWER.format(student=student)
            elif effort == "right":
                cell.source = _restated(self._solutions[answer].source)
            elif self._slips[answer]:
                cell.source = rng.choice(self._slips[answer])
        label = f"**Synthetic work by {student}, who is not a real person.**"
        notebook.cells.insert(0, nbformat.v4.new_markdown_cell(label, id="synthetic"))
        return notebook


def write_class(root: Path, assignment: str, size: int) -> list[str]:
    """Fill a course folder's `submitted/`, and return the students' ids."""
    name = f"{assignment}.ipynb"
    made_up = SyntheticClass(*(root / step / assignment / name for step in ("source", "release")))
    students = []
    for student, notebook in made_up.students(size):
        folder = root / "submitted" / student / assignment
        folder.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, folder / name)
        students.append(student)
    return students


def _answer_id(cell: NotebookNode) -> str:
    marks = cell.metadata.get("nbgrader", {})
    return str(marks["grade_id"]) if marks.get("solution") else ""


def _restated(solution: str) -> str:
    """A long answer is put another way, since a notebook of the solution's own is flagged."""
    tree = ast.parse(solution)
    for node in ast.walk(tree) if len(solution) > LONG_ANSWER else ():
        match node:
            case ast.FunctionDef(body=[*_, ast.Return(ast.expr() as value)]):
                node.body[-1:] = ast.parse(
                    f"found = [({ast.unparse(value)})]\nreturn found[0]"
                ).body
    return ast.unparse(tree)


def _slips(solution: str) -> list[str]:
    """Versions of a solution cell with one small change each. A change may turn out harmless."""
    lines = {
        line
        for region in SOLUTION_REGION.finditer(solution)
        for line in range(*(solution.count("\n", 0, end) + 1 for end in region.span()))
    }
    tree = ast.parse(solution)
    if any(isinstance(node, ast.While) for node in ast.walk(tree)):
        return []  # A changed loop might never end.
    slips: list[str] = []
    for alter in (_misremember, _miscalculate):
        for position, node in enumerate(ast.walk(tree)):
            if getattr(node, "lineno", 0) in lines and alter(node):
                slips.append(_with_change(solution, position, alter))
    return slips[:SLIPS_PER_ANSWER]


def _with_change(code: str, position: int, alter: Callable[[ast.AST], ast.AST | None]) -> str:
    tree = ast.parse(code)
    target = list(ast.walk(tree))[position]

    class Change(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST | None:
            return alter(node) if node is target else self.generic_visit(node)

    return ast.unparse(Change().visit(tree) or tree)


def _misremember(node: ast.AST) -> ast.AST | None:
    """A term left out, a sign dropped, or a look-alike chosen."""
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub(), _):
            return left
        case ast.BinOp(left, ast.MatMult(), right):
            return ast.BinOp(left, ast.Mult(), right)
        case ast.UnaryOp(ast.USub(), operand):
            return operand
        case ast.Attribute(value, name) if name in CONFUSED_NAMES:
            return ast.Attribute(value, CONFUSED_NAMES[name], ast.Load())
        case ast.Constant(str(letter)) if letter in CONFUSED_LETTERS:
            return ast.Constant(CONFUSED_LETTERS[letter])
    return None


def _miscalculate(node: ast.AST) -> ast.AST | None:
    match node:
        case ast.Constant(bool()):
            return None
        case ast.Constant(int(number)):
            return ast.Constant(number + 1)
        case ast.Constant(float(number)):
            return ast.Constant(1 - number if 0 < number < 0.5 else number / 2)
    return None
