"""Watching a live notebook's cells fail, so that a card can give the real cause."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from IPython import get_ipython

from course.checking.card import show
from course.checking.diagnoses.overwritten import put_back
from course.checking.failed_cells import Failure, beside, caused_by, diagnose, line_in_cell
from course.checking.result import Result
from course.execution.python.names import names_in, names_of
from course.execution.python.statements import blank_top, statements_in
from course.support import markup


@dataclass(frozen=True)
class _FailedCell:
    failure: Failure
    cell: str | None
    unreached: frozenset[str]
    """The names that it would have bound."""


_failed: dict[str, _FailedCell] = {}
"""By the cell's id, and by each name whose latest cell it is."""
_bound_by: dict[str, str | None] = {}
"""The id of the cell that gave each name its value."""


def watch_cells() -> None:
    if shell := get_ipython():
        shell.events.register("post_run_cell", _note)
        for event in ("pre_execute", "post_execute"):
            shell.events.register(event, _mend_libraries)
        _note(shell.last_execution_result)


def with_cell_errors(judge: Callable[[], Result], namespace: dict[str, Any]) -> Result:
    """Judge an answer in the light of how its cell last ran."""
    result = judge()
    failed = {k: _failed[k] for k in (*result.reads, f"{result.exercise}-answer") if k in _failed}
    unreached = [name for name, cell in failed.items() if name in cell.unreached]
    # A value from an earlier version of the cell would give a green card that no run could repeat.
    stale = [name for name in unreached if _bound_by.get(name) == failed[name].cell]
    if hidden := {name: namespace.pop(name) for name in stale if name in namespace}:
        try:
            result = judge()
        finally:
            namespace.update(hidden)
    missing = [name for name in unreached if name in hidden or name not in namespace]
    if failed and (missing or result.status == "not attempted"):
        return caused_by(result, failed[(missing or [*failed])[0]].failure)
    # A failed copy that left the answer as it was has no bearing on it.
    own = [cell for key, cell in failed.items() if key not in unreached]
    return beside(result, own[0].failure) if own else result


def _mend_libraries() -> None:
    for name in put_back():
        text = (
            f"`{name}` is a function, and `{name} = ...` replaced it without calling it. It has "
            f"been put back. Write `{name}(...)`, with the value between the brackets."
        )
        show(markup.note_bundle(text, markup.ORANGE))


def _note(run: Any) -> None:
    if run is None or run.info is None:
        return
    source, cell = run.info.raw_cell, run.info.cell_id
    bound = names_in(source).binds
    keys = {*bound, cell or ""}
    error = run.error_before_exec or run.error_in_exec
    for key in keys:
        _failed.pop(key, None)
    if error is None:
        _bound_by.update(dict.fromkeys(bound, cell))
        return
    statements = statements_in(source)
    line = (line_in_cell(error) or 1) + len(blank_top(source))
    if broken := next((each.error for each in statements if each.error), None):
        # IPython calls an unclosed bracket "incomplete input", and points at the last line.
        error, line = broken, broken.lineno or 1
    starts = [each.position[0] for each in statements if each.position[0] <= line]
    stopped = 0 if run.error_before_exec else max(starts, default=0)
    rest = (names_of(each).binds for each in statements if each.position[0] >= stopped)
    unreached = frozenset[str]().union(*rest)
    _bound_by.update(dict.fromkeys(bound - unreached, cell))
    _failed.update(dict.fromkeys(keys, _FailedCell(diagnose(error, source, line), cell, unreached)))
