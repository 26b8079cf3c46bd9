"""Finding the notebook that a kernel serves, and reading its code cells as last saved."""

import ast
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

from course.assignments import assignments_in
from course.cells import (
    CHECK_CALL,
    Cell,
    answer_cells,
    headings_above,
    is_answer,
    is_locked,
    is_optional,
    is_test,
    load_notebook,
    name_of,
)
from course.checking.result import RECORD_MIME_TYPE
from course.errors import CourseError
from course.execution.python.names import Names, names_in
from course.execution.python.statements import statements_in

Kind = Literal["set-up", "answer", "check", "demonstration", "added"]

USES_COURSE = re.compile(r"(?m)^\s*(?:import|from) course\b")
WORK = ast.Call | ast.For | ast.While | ast.comprehension


@dataclass(frozen=True)
class CodeCell:
    id: str
    index: int
    """Its place among the code cells."""
    kind: Kind
    source: str
    heading: str = ""
    exercise: str = ""
    """The one that it answers or checks."""
    shows_pass: bool = False

    @cached_property
    def names(self) -> Names:
        if self.kind != "demonstration":
            return names_in(self.source)
        # Or a name that is set and then used under `if course.passed(...)` would be sought above.
        lines: list[str] = []
        for statement in statements_in(self.source):
            match statement.node:
                case ast.If(test, body, []):
                    lines += map(ast.unparse, [test, *body])
                case _:
                    lines.append(statement.text)
        return names_in("\n".join(lines))

    @property
    def is_students(self) -> bool:
        return self.kind in ("answer", "added")

    @cached_property
    def only_defines(self) -> bool:
        """Whether it is valid and calls nothing, so that it cannot train or loop for ever."""
        return all(
            each.is_definition
            or (each.node and not any(isinstance(node, WORK) for node in ast.walk(each.node)))
            for each in statements_in(self.source)
        )

    @property
    def label(self) -> str:
        what = {"answer": "your answer", "added": "your own cell", "set-up": "the set-up cell"}
        where = f' under "{self.heading}"' if self.heading else ""
        return what.get(self.kind, "the demonstration") + where


def saved_cells(namespace: Mapping[str, Any], cell_id: str | None) -> list[CodeCell]:
    """Those of the notebook in which a cell is being run, or none if no person has it open."""
    if "google.colab" in sys.modules:
        return _cells_in_colab()
    if in_vs_code := namespace.get("__vsc_ipynb_file__"):
        return _cells_in_file(Path(in_vs_code))
    # nbval and nbconvert may inherit a session's name, but they send no cell's id.
    if not (cell_id and namespace.get("__session__")):
        return []
    path = Path(namespace["__session__"])
    if path.is_file():
        return _cells_in_file(path)
    # It has been renamed since its kernel started.
    newest_first = sorted(path.parent.glob("*.ipynb"), key=lambda each: -_version_of(each))
    copies = map(_cells_in_file, newest_first)
    return next((cells for cells in copies if any(cell.id == cell_id for cell in cells)), [])


def released_cells(exercise_id: str) -> list[CodeCell]:
    """Those of the course's own notebook that has this exercise."""
    notebooks = (_cells_in_file(path) for each in assignments_in() for path in each.notebooks)
    return next((cells for cells in notebooks if any(c.exercise == exercise_id for c in cells)), [])


def _version_of(path: Path) -> int:
    return path.stat().st_mtime_ns if path.exists() else 0


def _cells_in_file(path: Path) -> list[CodeCell]:
    with suppress(CourseError, OSError):  # It may be half written.
        return _read(path, _version_of(path))
    return []


@lru_cache(maxsize=8)
def _read(path: Path, _version: int) -> list[CodeCell]:
    return _code_cells(load_notebook(path)["cells"])


@cache
def _cells_in_colab() -> list[CodeCell]:
    """Colab keeps no file beside the kernel, but its page gives the notebook on request."""
    with suppress(Exception):  # It does not promise this request.
        reply = sys.modules["google.colab"]._message.blocking_request("get_ipynb", timeout_sec=10)
        return _code_cells(
            [
                cell | {"id": cell["metadata"]["id"], "source": "".join(cell["source"])}
                for cell in reply["ipynb"]["cells"]
            ]
        )
    return []


def _code_cells(cells: list[Cell]) -> list[CodeCell]:
    cells = [{"metadata": {}, **cell} for cell in cells]
    answered = {answer: test for test, answer in reversed(answer_cells(cells).items())}
    found: list[CodeCell] = []
    for cell, heading in zip(cells, headings_above(cells), strict=True):
        if cell["cell_type"] == "code":
            call = CHECK_CALL.fullmatch(cell["source"])
            exercise = call[1] if call else answered.get(name_of(cell), "")
            kind = "check" if call else _kind_of(cell)
            facts = cell["source"], heading, exercise, _shows_pass(cell)
            found.append(CodeCell(cell["id"], len(found), kind, *facts))
    return found if any(USES_COURSE.search(cell.source) for cell in found) else []


def _kind_of(cell: Cell) -> Kind:
    if is_test(cell):
        return "check"
    if is_answer(cell):
        return "answer"
    if is_locked(cell):
        return "set-up"
    return "demonstration" if is_optional(cell) else "added"


def _shows_pass(cell: Cell) -> bool:
    cards = (output.get("data", {}).get(RECORD_MIME_TYPE, {}) for output in cell.get("outputs", ()))
    return any(card.get("status") in ("right", "recorded") for card in cards)
