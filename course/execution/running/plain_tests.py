"""Marking one of nbgrader's plain test cells, by nbgrader's rules.

An error or a complaint on stderr gives nothing, a last value that is a number gives that many
points, and anything else gives them all.
"""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from course.checking.crashes import UNKNOWN_CRASH
from course.checking.failed_cells import Failure, caused_by
from course.checking.result import Result
from course.execution.job import Step
from course.execution.running.dataflow import CellRun

FAILED = "Your answer does not do what this test expects. Read the task again, line by line."
UNWRITTEN = "NotImplementedError"


def mark_test(step: Step, reply: dict[str, Any], run: CellRun, answer: CellRun | None) -> Result:
    """`run` is how the test's own statements fared, and `answer` the answer cell's above it."""
    assert step.blank
    if failure := next(iter(run.failures.values()), None):
        own = [*answer.failures.values()] if answer else []
        result = _failed(step, step.blank, failure)
        if own and own[0].got.startswith(UNWRITTEN):
            return step.blank
        return caused_by(result, own[0]) if own and result.status == "crashed" else result

    complaint = str(reply.get("complaint", ""))
    if complaint and not (step.harmless_stderr and re.search(step.harmless_stderr, complaint)):
        cause = "The test reported a failure."
        return replace(step.blank, status="wrong", got=cause, cause=cause, likely=FAILED)
    with suppress(ValueError):
        if (score := float(str(reply.get("value")))) >= 0:
            return replace(step.blank, status="partly right", score=min(score, 1e9), in_points=True)
    return replace(step.blank, status="right", score=1)


def _failed(step: Step, blank: Result, failure: Failure) -> Result:
    kind = re.split(r"\W", failure.got, maxsplit=1)[0]
    if kind == UNWRITTEN:
        return blank
    line = re.search(r"\nat line (\d+) of the cell", failure.got)
    # Only the lines that come before any hidden test are the same in both.
    shown = (
        line and step.source.split("\n")[: int(line[1])] == step.shown.split("\n")[: int(line[1])]
    )
    result = replace(caused_by(blank, failure), next_step="")
    if kind == "AssertionError":
        result = replace(result, status="wrong", mistake="wrong-value", likely=FAILED)
    if shown:
        return result
    likely = FAILED if result.mistake == UNKNOWN_CRASH.id else result.likely
    return replace(result, cause=f"{kind} in a hidden test", likely=likely)
