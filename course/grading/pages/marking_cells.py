"""The cells on a marking page: the student's work as graded, among the questions as they are now.

Points and prose can change without a run, so the graded notebook's copies of them are not used.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat

from course.cells import Cell, answer_cells, is_answer, is_check, is_locked, name_of, text_digest
from course.checking import brief
from course.execution.notebooks.own_copy import copy_of
from course.execution.notebooks.template import Template
from course.grading.marks.marking_order import Place
from course.grading.marks.marksheet import Marksheet
from course.grading.marks.scheme import cell_key


@dataclass
class Shown:
    name: str
    cell: Cell
    key: str = ""
    """Empty unless the assignment now has this cell."""
    outputs: list[dict[str, Any]] = field(default_factory=list)
    model: Cell | None = None
    """The model answer."""
    edited: Cell | None = None
    """The student's version of one of the assignment's text cells, if they wrote in it."""
    is_check_call: bool = False
    """A test cell whose card says all there is to say."""


def cells_to_show(sheet: Marksheet, place: Place) -> list[Shown]:
    coursedir, notebook = sheet.coursedir, place.notebook
    template, file = sheet.scheme.templates[notebook], f"{notebook}.ipynb"
    graded = _cells_in(sheet.folder(coursedir.autograded_directory, place.student) / file)
    models = dict(_cells_in(sheet.folder(coursedir.source_directory, ".") / file))
    template = template.for_copy(copy_of(cell for _, cell in graded))
    models |= _own_models(template, models)
    earlier = template.earlier.texts
    current = {name_of(cell): cell for cell in template.cells}

    shown = []
    for name, theirs in graded:
        as_released = text_digest(theirs["source"]) in earlier.get(name, ())
        if name in current:
            shown.append(_merged(template, current[name], theirs, as_released))
        elif not as_released:
            shown.append(Shown(name, theirs, outputs=theirs.get("outputs", [])))

    position = 0
    for name, cell in current.items():
        names = [each.name for each in shown]
        if name not in names:
            shown.insert(position, _merged(template, cell, {**cell, "outputs": []}, True))
        position = names.index(name) + 1 if name in names else position + 1

    for each in shown:
        if each.name in current:
            each.key = cell_key(notebook, each.name)
            each.model = models.get(each.name) if is_answer(each.cell) else None
    return shown


def _own_models(template: Template, models: dict[str, Cell]) -> dict[str, Cell]:
    """The source's answers are to the standard questions, and this student had others."""
    own = {}
    for check, answer in answer_cells(template.cells).items() if template.copy else ():
        exercise = template.exercises.get(check)
        if not (exercise and exercise.questions and answer in models):
            continue
        lines = [f"# For copy number {template.copy}"] + [
            f"{each.name} = {brief(each.problem(template.copy).answer)}"
            for each in exercise.questions
        ]
        if len(exercise.questions) < len(exercise.parts):
            lines += ["", "# For the standard questions", models[answer]["source"]]
        own[answer] = models[answer] | {"source": "\n".join(lines)}
    return own


def _merged(template: Template, ours: Cell, theirs: Cell, as_released: bool) -> Shown:
    name, outputs = name_of(ours), theirs.get("outputs", [])
    if is_locked(ours):
        whole = template.for_marker.get(name, ours)
        return Shown(name, whole, outputs=outputs, is_check_call=is_check(ours))
    if is_answer(ours) or theirs["cell_type"] == "code":
        return Shown(name, {**theirs, "metadata": ours["metadata"]}, outputs=outputs)
    untouched = as_released or theirs["source"].strip() == ours["source"].strip()
    return Shown(name, ours, edited=None if untouched else theirs)


def _cells_in(path: Path) -> list[tuple[str, Cell]]:
    """Each cell with its name. Stale work may have no graded notebook."""
    cells = nbformat.reader.reads(path.read_bytes()).cells if path.exists() else []
    return [(name_of({"id": f"cell-{number}", **cell}), cell) for number, cell in enumerate(cells)]
