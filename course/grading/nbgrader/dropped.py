"""Mending a notebook from which exercises have been dropped, so that nothing waits for them."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from course.catalogue import lessons_with
from course.cells import (
    Cell,
    headings_above,
    is_answer,
    is_check,
    is_optional,
    load_notebook,
    name_of,
)
from course.errors import CourseError
from course.execution.notebooks.template import Template
from course.execution.python.names import ANY_NAME, BUILT_IN, WORD, names_in

PASSED_CALL = re.compile(r"""course\.passed\(((?:\s*["'][\w-]+["']\s*,?)+)\s*\)""")
GIVEN = """\
# This edition leaves out the exercise on `{name}`, so here is a working version to use.
import course

{name} = course.stand_in("{exercise}", "{name}")"""


class StandInForDropped(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb.cells = nbformat.from_dict(mended(nb.cells, Path(resources["metadata"]["path"])))
        return nb, resources


def mended(cells: Sequence[Cell], folder: Path) -> list[Cell]:
    """A source notebook's cells, with a stand-in for each lost name that a lesson has one for.

    No `course.passed` is left waiting for a check that the notebook does not have, and
    demonstrations of dropped work are left out.
    """
    checks = [name_of(cell) for cell in cells if is_check(cell)]
    if not checks:
        return list(cells)
    exercises = [each for lesson in lessons_with(checks, folder) for each in lesson.exercises]
    # A task may offer an earlier function that our own solution does without.
    words = {word for cell in cells for word in WORD.findall(cell["source"])}
    may_use = {f"{each.id}-answer": each.stand_ins.keys() & words for each in exercises}
    suppliers = {name: each.id for each in reversed(exercises) for name in each.stand_ins}
    bound, result = _bound_by(cells), []

    def still_checked(call: re.Match[str]) -> str:
        awaited = re.findall(r"[\w-]+", call[1])
        kept = [f'"{name}"' for name in awaited if name in checks]
        return call[0] if len(kept) == len(awaited) else f"course.passed({', '.join(kept)})"

    for cell in cells:
        if cell["cell_type"] == "code":
            wanted = {*names_in(cell["source"]).reads}
            wanted.update(may_use.get(name_of(cell), ()) if is_answer(cell) else ())
            for name in sorted(wanted & suppliers.keys() - bound):
                result.append(_given(name, suppliers[name]))
                bound.add(name)
            cell = cell | {"source": PASSED_CALL.sub(still_checked, cell["source"])}
        result.append(cell)
    if {each.id for each in exercises} - set(checks):
        while stranded := [cell for cell, _ in _stranded(result) if is_optional(cell)]:
            result = [cell for cell in result if cell not in stranded]
    return result


def left_out(template: Template) -> list[str]:
    """The demonstrations and labs that the release goes without."""
    kept = set(map(name_of, template.cells))
    cells = load_notebook(template.path)["cells"] if template.exercises else []
    return [
        f'{name_of(cell)}, under "{heading}"'
        for cell, heading in zip(cells, headings_above(cells), strict=True)
        if is_optional(cell) and name_of(cell) not in kept
    ]


def require_nothing_lost(templates: Iterable[Template]) -> None:
    """Name the cells that use what a dropped exercise defined, where there is no stand-in."""
    for template in templates:
        listed = {each.id for lesson in template.lessons for each in lesson.exercises}
        if listed <= template.exercises.keys():
            continue
        cells = load_notebook(template.path)["cells"]
        places = {
            name_of(cell): f'cell {number} ({name_of(cell)}), under "{heading}"'
            for number, (cell, heading) in enumerate(
                zip(cells, headings_above(cells), strict=True), start=1
            )
        }
        needs = [
            f"  {places[name_of(cell)]}, uses {', '.join(sorted(lost))}"
            for cell, lost in _stranded(mended(cells, template.path.parent), template.cells)
        ]
        if needs:
            raise CourseError(
                f"{template.path} uses names that none of its cells defines any more:\n"
                + "\n".join(needs)
                + "\nDelete those cells too, or give the dropped solution in a read-only cell."
            )


def _stranded(cells: Sequence[Cell], header: Iterable[Cell] = ()) -> list[tuple[Cell, set[str]]]:
    """The cells that use names which no cell defines, and those names."""
    code = [(cell, names_in(cell["source"])) for cell in cells if cell["cell_type"] == "code"]
    if any(ANY_NAME in names.alters for _, names in code):
        return []
    bound = _bound_by([*cells, *header]) | BUILT_IN
    return [(cell, lost) for cell, names in code if (lost := set(names.reads - bound))]


def _bound_by(cells: Iterable[Cell]) -> set[str]:
    code = (cell["source"] for cell in cells if cell["cell_type"] == "code")
    return {name for source in code for name in names_in(source).binds}


def _given(name: str, exercise: str) -> Cell:
    cell_id = f"setup-given-{name}"[:64]
    roles = {"grade": False, "solution": False, "task": False, "locked": True}
    metadata = {"nbgrader": {**roles, "grade_id": cell_id, "schema_version": 3}}
    source = GIVEN.format(name=name, exercise=exercise)
    return dict(nbformat.v4.new_code_cell(source, id=cell_id, metadata=metadata))
