"""Running a source notebook's cells in this process, so that other answers can be tried in it."""

import ast
import linecache
import re
import textwrap
from pathlib import Path
from typing import Any

from course.cells import Cell, is_optional, is_test, load_notebook, name_of
from course.errors import CourseError
from course.execution.python.moved_names import with_current_names
from course.grading.nbgrader.dropped import mended

Namespace = dict[str, Any]
MAGIC = re.compile(r"(?m)^([ \t]*)(?:%time +(.*)|[%!].*)")


class Solutions:
    """A source notebook, run only as far as the exercises asked for so far."""

    def __init__(self, notebook: Path) -> None:
        self._notebook = notebook
        self._cells = [c for c in code_cells(notebook) if not (is_test(c) or is_optional(c))]
        self._namespace: Namespace = {"__name__": "__main__"}
        self._before = [dict(self._namespace)]
        """The names as they stood above each cell that has been reached."""

    def answered(self, exercise_id: str, answer: str) -> Namespace:
        """The notebook's names, with `answer` run in place of the exercise's solution."""
        names, name = [*map(name_of, self._cells)], f"{exercise_id}-answer"
        if name not in names:
            raise CourseError(f"{self._notebook} has no answer cell with the id {name}.")
        while len(self._before) <= names.index(name):
            run_code(self._cells[len(self._before) - 1]["source"], self._namespace)
            self._before.append(dict(self._namespace))
        namespace = dict(self._before[names.index(name)])
        run_code(textwrap.dedent(answer).strip() + "\n", namespace)
        return namespace


def code_cells(notebook: Path) -> list[Cell]:
    """With their solutions, and with the imports and stand-ins that a release would have."""
    cells = mended(load_notebook(notebook)["cells"], notebook.parent)
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    sources = with_current_names(cell["source"] for cell in code)
    return [cell | {"source": source} for cell, source in zip(code, sources, strict=True)]


def run_code(code: str, namespace: Namespace) -> None:
    """Execute as a notebook would, leaving the source where tracebacks can find it."""
    try:
        ast.parse(code)
    except SyntaxError:  # There is no IPython here, so its own commands are passed over.
        code = MAGIC.sub(lambda line: line[1] + (line[2] or "pass"), code)
    name = f"<cell {hash(code)}>"
    linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
    exec(compile(code, name, "exec"), namespace)
