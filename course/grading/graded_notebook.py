"""The graded notebook: the repaired cells, with the outputs of this run and of no other."""

from typing import Any

from course.cells import Cell, is_test, role_of
from course.checking.card import card_bundle
from course.checking.result import Result
from course.execution.job import Run
from course.execution.notebooks.own_copy import copy_of
from course.execution.notebooks.template import Template
from course.execution.preparing.plan import cell_id
from course.execution.preparing.repair import Placed


def graded_notebook(cells: list[Placed], run: Run, template: Template) -> dict[str, Any]:
    template = template.for_copy(copy_of([cell.original for cell in cells if cell.original]))
    written = []
    for number, cell in enumerate(cells, start=1):
        name, content = cell_id(cell, number), cell.content
        entry: Cell = {
            "id": cell.original["id"] if cell.original else name,
            "cell_type": content.cell_type,
            "metadata": cell.original["metadata"] if cell.original else {},
            "source": content.source,
        }
        if cell.original and is_test(cell.original):
            entry["source"] = cell.original["source"]  # The student's copy may name other points.
        if name in template.for_marker:
            entry |= {key: template.for_marker[name][key] for key in ("source", "metadata")}
        if content.cell_type == "code":
            ran = name in run.outputs or name in run.results
            entry["execution_count"] = number if ran else None
            entry["outputs"] = [_output(*output) for output in run.outputs.get(name, ())]
            if name in run.results:
                # nbgrader's own tools stop at a test's first error or value, so those come last.
                entry["outputs"][:0] = _card(run.results[name], entry, number)
        elif attachments := (cell.original or {}).get("attachments", {}) | content.attachments:
            entry["attachments"] = attachments
        written.append(entry)
    return {"cells": written, "metadata": template.metadata, "nbformat": 4, "nbformat_minor": 5}


def points_for(result: Result, cell: Cell) -> float:
    """The cell says what an exercise is worth, and the record what share of it was earned."""
    return float(_scaled(result, cell).score)


def _scaled(result: Result, cell: Cell) -> Result:
    return result.out_of(float(role_of(cell)["points"]))


def _card(result: Result, cell: Cell, number: int) -> list[dict[str, Any]]:
    # The bare number is what nbgrader's own tools read as the cell's score.
    score = {"text/plain": repr(points_for(result, cell))}
    return [
        {"output_type": "display_data", "data": card_bundle(_scaled(result, cell)), "metadata": {}},
        {"output_type": "execute_result", "data": score, "metadata": {}, "execution_count": number},
    ]


def _output(kind: str, content: str) -> dict[str, Any]:
    if kind in ("stdout", "stderr"):
        return {"output_type": "stream", "name": kind, "text": content}
    if kind == "error":
        lines = content.splitlines() or [""]
        name, _, value = lines[-1].partition(": ")
        return {"output_type": "error", "ename": name, "evalue": value, "traceback": lines}
    data = {"image/png" if kind == "png" else "text/plain": content}
    return {"output_type": "display_data", "data": data, "metadata": {}}
