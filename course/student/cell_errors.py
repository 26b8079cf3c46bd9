"""Watching a live notebook's cells fail, so that a card can give the real cause."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from IPython import get_ipython

from course.checking.failed_cells import Failure, beside, caused_by, diagnose, line_in_cell
from course.checking.result import Result
from course.execution.names import names_in, names_of
from course.execution.statements import blank_top, statements_in


@dataclass(frozen=True)
class _FailedCell:
    failure: Failure
    unreached: frozenset[str]
    """The names that it would have bound. Any value that they have is an older one."""


_failed: dict[str, _FailedCell] = {}
"""By the cell's id, and by each name whose latest cell it is."""


def watch_cells() -> None:
    if shell := get_ipython():
        shell.events.register("post_run_cell", _note)
        _note(shell.last_execution_result)


def with_cell_errors(judge: Callable[[], Result], namespace: dict[str, Any]) -> Result:
    """Judge an answer in the light of how its cell last ran."""
    result = judge()
    keys = [key for key in (*result.reads, f"{result.exercise}-answer") if key in _failed]
    if not keys:
        return result
    unreached = [name for name in keys if name in _failed[name].unreached]
    # An earlier version would give a green card that no clean run could repeat.
    if stale := {name: namespace.pop(name) for name in unreached if name in namespace}:
        try:
            result = judge()
        finally:
            namespace.update(stale)
    if unreached or result.status == "not attempted":
        return caused_by(result, _failed[(unreached or keys)[0]].failure)
    return beside(result, _failed[keys[0]].failure)


def _note(run: Any) -> None:
    if run is None or run.info is None:
        return
    source = run.info.raw_cell
    keys = {*names_in(source).binds, run.info.cell_id or ""}
    error = run.error_before_exec or run.error_in_exec
    for key in keys:
        _failed.pop(key, None)
    if error is None:
        return
    statements = statements_in(source)
    line = (line_in_cell(error) or 1) + len(blank_top(source))
    if broken := next((each.error for each in statements if each.error), None):
        # IPython calls an unclosed bracket "incomplete input", and points at the last line.
        error, line = broken, broken.lineno or 1
    starts = [each.position[0] for each in statements if each.position[0] <= line]
    stopped = 0 if run.error_before_exec else max(starts, default=0)
    unreached = [names_of(each).binds for each in statements if each.position[0] >= stopped]
    cell = _FailedCell(diagnose(error, source, line), frozenset().union(*unreached))
    _failed.update(dict.fromkeys(keys, cell))
