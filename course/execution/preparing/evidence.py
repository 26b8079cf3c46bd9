"""Demonstrations tagged `evidence`, which grading runs so that the marker sees what they show.

They run once every mark is settled, so nothing that they do can change one.
"""

from dataclasses import replace

from course.cells import Cell, is_evidence, name_of
from course.execution.job import Job
from course.execution.notebooks.saved_notebook import Submitted
from course.execution.notebooks.template import Template
from course.execution.preparing.plan import plan
from course.execution.preparing.preparation import Prepared
from course.execution.preparing.repair import Placed


def with_evidence(prepared: Prepared, template: Template) -> tuple[Job, list[Placed]]:
    """The job with its evidence, and the cells with any that the student deleted put at the end."""
    if not any(map(is_evidence, template.cells)):
        return prepared.job, prepared.cells
    insisted = [{**cell, "metadata": {}} if is_evidence(cell) else cell for cell in template.cells]
    wanted = _planned(insisted, template) - _planned(template.cells, template)
    # One that the student has edited, or relies on, has run in its place already.
    wanted -= {step.cell for step in prepared.job.steps}
    evidence = [cell for cell in template.cells if name_of(cell) in wanted]
    present = {name_of(cell.original) for cell in prepared.cells if cell.original}
    deleted = [_untouched(cell) for cell in evidence if name_of(cell) not in present]
    job = replace(prepared.job, evidence={name_of(cell): cell["source"] for cell in evidence})
    return job, [*prepared.cells, *deleted]


def _planned(cells: list[Cell], template: Template) -> set[str]:
    return {step.cell for step in plan([*map(_untouched, cells)], template, None)}


def _untouched(cell: Cell) -> Placed:
    return Placed(Submitted(cell["cell_type"], cell["source"]), cell)
