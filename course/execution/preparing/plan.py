"""Deciding which cells of a repaired notebook run, and on which inputs."""

import hmac
from collections.abc import Collection
from dataclasses import replace
from typing import Literal

from course.cells import (
    answer_cells,
    is_check,
    is_locked,
    is_optional,
    is_test,
    name_of,
    role_of,
)
from course.checking.result import Result
from course.execution.job import Step
from course.execution.notebooks.template import Template
from course.execution.preparing.repair import Placed
from course.execution.python.names import names_in


def cell_id(cell: Placed, number: int) -> str:
    return name_of(cell.original) if cell.original else f"added-by-student-{number}"


def plan(
    cells: list[Placed], template: Template, secret: bytes | None, shown_right: Collection[str] = ()
) -> list[Step]:
    """The steps of a run. With no secret, the checks use the inputs that the notebook shows."""
    starters = {name_of(cell): cell["source"] for cell in template.cells}
    sources = {
        index: _source(cell, template)
        for index, cell in enumerate(cells)
        if cell.content.cell_type == "code"
    }
    steps, answers = [], answer_cells(template.cells)
    for index in _running(cells, sources):
        cell, original = cells[index], cells[index].original
        name = cell_id(cell, index + 1)
        step = Step("added", name, _label(cell, index), sources[index], by_student=True)
        if original and is_check(original):
            exercise = template.exercises[name]
            starter = names_in(starters.get(answer := answers.get(name, ""), ""))
            step = Step(
                "check",
                name,
                step.label,
                seed=_seed(secret, name),
                has_stand_ins=bool(exercise.stand_ins),
                answer=answer,
                names=tuple(sorted(starter.binds - starter.imports)),
                shown_right=name in shown_right,
                copy=template.copy,
                letters=tuple(each.name for each in exercise.choices if template.copy),
                blank=Result(
                    name,
                    exercise.title,
                    "not attempted",
                    0,
                    exercise.points,
                    section=exercise.section,
                ),
            )
        elif original and is_test(original):
            step = replace(
                step,
                kind="test",
                answer=answers.get(name, ""),
                by_student=False,
                blank=Result(name, name, "not attempted", 0, 1),
                shown=original["source"],
                harmless_stderr=template.harmless_stderr,
            )
        elif original:
            kind: Literal["setup", "given"] = "setup" if is_locked(original) else "given"
            step = replace(step, kind=kind, by_student=not cell.unchanged)
        steps.append(step)
    return steps


def _source(cell: Placed, template: Template) -> str:
    """A read-only cell runs with its hidden part, where the template has that."""
    whole = template.for_marker.get(name_of(cell.original)) if cell.original else None
    return str(whole["source"]) if whole else cell.content.source


def _label(cell: Placed, index: int) -> str:
    if cell.original and role_of(cell.original):
        return f"The {'check' if is_test(cell.original) else 'cell'} {name_of(cell.original)}"
    return f"Cell {index + 1}"


def _seed(secret: bytes | None, exercise: str) -> int | None:
    """Each exercise has its own, and none of them gives away the secret."""
    if secret is None:
        return None
    return int.from_bytes(hmac.digest(secret, exercise.encode(), "sha256")[:16])


def _running(cells: list[Placed], sources: dict[int, str]) -> list[int]:
    """Every code cell, but for untouched demonstrations and labs that nothing relies on."""
    names = {
        index: names_in(source)
        for index, source in sources.items()
        if source.strip() or is_test(cells[index].original or {"metadata": {}})
    }
    optional = {
        index
        for index in names
        if (original := cells[index].original) and is_optional(original) and cells[index].unchanged
    }

    def suppliers(name: str, reader: int) -> list[int]:
        binders = [index for index in names if name in names[index].binds and index != reader]
        # With no earlier one, a function may still be called after a later cell has bound it.
        earlier = [index for index in binders if index < reader]
        if not earlier:
            return binders[:1]
        binder = earlier[-1]
        between = [index for index in names if binder < index < reader]
        if binder in optional and name not in names[binder].imports:
            # One demonstration builds a model, and the next trains it.
            return [binder, *(index for index in between if name in names[index].reads)]
        return [binder, *(index for index in between if name in names[index].alters)]

    running = set(names) - optional
    waiting = list(running)
    while waiting:
        reader = waiting.pop()
        needed = {index for name in names[reader].reads for index in suppliers(name, reader)}
        waiting += needed - running
        running |= needed
    return sorted(running)
