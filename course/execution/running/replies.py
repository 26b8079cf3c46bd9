"""Reading what a kernel sends back. A student's code has run there, so nothing is assumed."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any, get_args

from course.checking.failed_cells import Failure
from course.checking.result import Result, Status
from course.execution.job import Step
from course.execution.kernel.connection import Reply
from course.execution.python.statements import statements_in
from course.execution.running.dataflow import CellRun
from course.support.text import storable

LONGEST_FIELD = 2000
MOST_OUTPUTS = 200
TEXT_KINDS = ("stdout", "stderr", "error", "display")
TOO_MUCH = (
    "Look for a loop that never ends, an array that is far too large, or code that does more than "
    "the task asks."
)
BASE64 = re.compile(r"[A-Za-z0-9+/=\n]+")


def read_result(record: Any, step: Step) -> Result | None:
    """The result, only if the record is complete, is for this exercise, and is in range."""
    try:
        result = Result.from_record(record)
        parts = [(storable(name)[:LONGEST_FIELD], passed is True) for name, passed in result.parts]
        texts: dict[str, Any] = {
            name: storable(value)[:LONGEST_FIELD]
            for name, value in vars(result).items()
            if name not in ("score", "points", "parts", "assisted", "reads", "in_points")
            if name not in ("answers", "recorded")
        }
        reads = [storable(name)[:LONGEST_FIELD] for name in result.reads[:MOST_OUTPUTS]]
    except (TypeError, KeyError, ValueError):
        return None
    sound = (
        result.exercise == step.cell
        and result.status in get_args(Status)
        and type(result.score) is type(result.points) is int
        and type(result.assisted) is bool
        and result.in_points is False
        and 0 <= result.score <= result.points > 0
    )
    return replace(result, parts=parts, reads=reads, **texts) if sound else None


def unmarked(step: Step, reason: str) -> Result:
    """The result of a check or test that left no record."""
    assert step.blank
    cause = f"No result: the {reason}."
    return replace(
        step.blank,
        status="crashed",
        mistake="stopped",
        got=cause,
        cause=cause,
        likely=TOO_MUCH,
        next_step="Run this check in the notebook. If it hangs, interrupt it (■) to see the line.",
    )


def read_cell_run(reply: Reply, source: str) -> CellRun:
    """Which of a cell's statements failed, and which were never reached."""
    run, items = CellRun(), reply.content.get("failures")
    for item in items[:MOST_OUTPUTS] if isinstance(items, list) else []:
        match item:
            case [int(line), int(column), dict(fields)]:
                with suppress(TypeError):
                    texts = {name: storable(text)[:LONGEST_FIELD] for name, text in fields.items()}
                    run.failures[line, column] = Failure(**texts)
    if not reply.trouble:
        return run
    statements, got = statements_in(source), f"The cell {reply.trouble}"
    match reply.content.get("stopped_at"):
        case [int(line), int(column)]:
            run.failures[line, column] = Failure("stopped", f"{got}\nat line {line}", TOO_MUCH)
            run.skipped = {each.position for each in statements if each.position > (line, column)}
    if reply.fatal:
        # A new kernel is given only the cell's definitions.
        lost = {each.position for each in statements if not each.is_definition}
        run.skipped = lost - set(run.failures)
    return run


def read_outputs(items: Any) -> list[tuple[str, str]]:
    outputs = []
    for item in items[:MOST_OUTPUTS] if isinstance(items, list) else []:
        match item:
            case ["png", str(content)] if BASE64.fullmatch(content):
                outputs.append(("png", content))
            case [str(kind), str(content)] if kind in TEXT_KINDS:
                outputs.append((kind, storable(content)))
    return outputs
