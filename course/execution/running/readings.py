"""Other ways to read a notebook than from top to bottom: which statement supplies each name.

Students run cells in any order, so the answer that passed for them may not be the one that stands
above its check.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from course.execution.python.names import BUILT_IN
from course.execution.running.dataflow import Dataflow, Line, State, Value


@dataclass(frozen=True)
class Reading:
    """In every reading, a name that nothing above supplies comes from further down."""

    index: int
    """The line before which the check is taken to stand."""
    note: str
    """What to tell a student whose mark comes from this reading."""
    corrected: bool = False
    """A cell that the student added further down replaces what it redefines."""
    as_given: bool = False
    """Given cells come before added ones, and lines above a failure before the rest."""


def readings(flow: Dataflow, exercise: str, names: set[str]) -> Iterator[Reading]:
    """The readings to try, in order, for an exercise whose answer is in these names."""
    check = flow.check_index[exercise]
    yield Reading(check, "Marked after running the code that it needs in working order.")
    below = [line for name in names for line in flow.changers[name] if line.index >= check]
    if written := [line for line in below if not line.is_blank]:
        cell = max(written, key=lambda line: line.index).step
        end = max(line.index for line in flow.lines if line.step is cell) + 1
        yield Reading(end, "Marked with the last version of your answer, below the check.")
    yield Reading(check, "Marked with the last version of the code that it uses.", corrected=True)
    yield Reading(check, "Marked with the answer cell, not with a later copy.", as_given=True)


class Resolver:
    """Works out, without running anything, what the names would hold in one reading."""

    def __init__(self, flow: Dataflow, reading: Reading, passed: State) -> None:
        """`passed` is other exercises' work as it was when it passed, which no copy may spoil."""
        self._flow, self._reading, self._passed = flow, reading, passed
        self._values: dict[Line, Value | None] = {}

    def state(self, names: set[str]) -> State:
        return self._flow.gather(names, partial(self._lookup, reader=None))

    def _lookup(self, name: str, reader: Line | None) -> Value | None:
        index = reader.index if reader else self._reading.index
        above = [line for line in reversed(self._flow.changers[name]) if line.index < index]
        settled = reader is not None and (
            reader.step.kind == "setup"
            or name in reader.changes
            or any(line.step is reader.step and name in line.names.binds for line in above)
        )
        if name in self._passed and not settled:
            return self._passed[name]
        preferred = [] if settled else self._preferred(name, above, index)
        written = [line for line in (*preferred, *above) if not line.is_blank]
        for line in (*written, *self._below(name, written, index), *above):
            value = self._value(line)
            if value and value not in self._flow.failed:
                return value
        return None

    def _preferred(self, name: str, above: list[Line], index: int) -> list[Line]:
        if self._reading.corrected and (above or name not in BUILT_IN):
            lines = reversed(self._flow.changers[name])
            return [line for line in lines if line.index >= index and line.step.kind == "added"]
        if self._reading.as_given:
            given = [line for line in above if line.step.kind != "added"]
            return sorted(given, key=self._follows_a_failure)
        return []

    def _below(self, name: str, written: list[Line], index: int) -> list[Line]:
        """Where nothing above binds the name: each cell's last word on it, nearest first."""
        # If a line that builds a model fails, another exercise's `model` is no substitute.
        if name in BUILT_IN or any(name in ln.names.binds - ln.names.imports for ln in written):
            return []
        lines = [ln for ln in self._flow.changers[name] if ln.index >= index and not ln.is_blank]
        cells = groupby(lines, key=lambda line: line.step.cell)
        return [line for _, group in cells for line in reversed(list(group))]

    def _follows_a_failure(self, line: Line) -> bool:
        return any(
            other.step is line.step and other.index < line.index for other in self._flow.failures
        )

    def _value(self, line: Line) -> Value | None:
        if line not in self._values:
            self._values[line] = None  # So that it cannot be its own input.
            self._values[line] = self._flow.value(line, partial(self._lookup, reader=line))
        return self._values[line]
