"""Which statement gave each name its value, and from what: the record that a retry works from."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from course.checking.failed_cells import Failure
from course.execution.job import Step
from course.execution.python.names import ANY_NAME, BUILT_IN, Names, names_of
from course.execution.python.statements import Position, Statement, statements_in


@dataclass
class CellRun:
    """How a cell's statements fared."""

    failures: dict[Position, Failure] = field(default_factory=dict)
    skipped: set[Position] = field(default_factory=set)
    """Never reached, because the cell was stopped."""


@dataclass(eq=False)
class Line:
    """A top-level statement, at its place in the notebook."""

    index: int
    step: Step
    statement: Statement
    names: Names
    changes: frozenset[str]
    """The names that it binds, or whose values it changes in place."""

    @property
    def is_blank(self) -> bool:
        """Whether it is starter code: `name = ...`, or a function that only raises."""
        match self.statement.node:
            case ast.Assign(value=ast.Constant(value)):
                return value is Ellipsis
            case ast.FunctionDef(body=[*_, ast.Raise(ast.Name("NotImplementedError"))]):
                return True
        return False


@dataclass(eq=False)
class Value:
    """What a statement gives from certain inputs. The same text and inputs are the same object."""

    line: Line
    inputs: "State"
    deferred: frozenset[str]
    """The names that it reads later, when it is called."""


State = dict[str, Value]
Lookup = Callable[[str], Value | None]


class Dataflow:
    """A finished run of the notebook, kept up to date as statements are run again."""

    def __init__(self, steps: list[Step], runs: dict[str, CellRun]) -> None:
        self.lines: list[Line] = []
        self.changers: dict[str, list[Line]] = defaultdict(list)
        self.check_index: dict[str, int] = {}
        """For each exercise, how many lines lie above its check."""
        self.at_check: dict[str, State] = {}
        self.held: State = {}
        """What the kernel holds now."""
        self.failed: set[Value] = set()
        self.failures: dict[Line, Failure] = {}
        self._values: dict[object, Value] = {}
        for step in steps:
            if step.kind == "check":
                self.check_index[step.cell] = len(self.lines)
                self.at_check[step.cell] = dict(self.held)
            else:
                self._add_cell(step, runs[step.cell])

    def value(self, line: Line, lookup: Lookup) -> Value:
        """What the line gives when `lookup` supplies its names."""
        names = line.names
        if isinstance(line.statement.node, ast.FunctionDef | ast.ClassDef):
            inputs = {name: found for name in names.immediate if (found := lookup(name))}
        else:
            inputs = self.gather(names.reads | (line.changes - names.binds), lookup)
        deferred = names.deferred.union(*(value.deferred for value in inputs.values()))
        key = (line.statement.text, frozenset(inputs.items()))
        return self._values.setdefault(key, Value(line, inputs, deferred))

    def gather(self, names: Iterable[str], lookup: Lookup) -> State:
        """The values of these names, and of all that calling them would read."""
        state: State = {}
        waiting, asked = sorted(names), set()
        while waiting:
            if (name := waiting.pop()) in asked:
                continue
            asked.add(name)
            if value := lookup(name):
                state[name] = value
                waiting += sorted(value.deferred)
            elif name not in BUILT_IN:
                waiting.append(ANY_NAME)
        return state

    def record(self, line: Line, value: Value, failure: Failure | None) -> None:
        """Note that the line has just been run."""
        if failure:
            self.failed.add(value)
            self.failures[line] = failure
        else:
            self.failed.discard(value)
            self.failures.pop(line, None)
            self.held |= dict.fromkeys(line.changes, value)

    def _add_cell(self, step: Step, run: CellRun) -> None:
        bound_here: set[str] = set()
        for statement in statements_in(step.source):
            names = names_of(statement)
            # `train(model)` may change the model, but `plot(data)` further down is only a look.
            in_place = names.alters | names.called_on | (names.passed & bound_here)
            changes = names.binds | {name for name in in_place if not self._is_code(name)}
            line = Line(len(self.lines), step, statement, names, changes)
            self.lines.append(line)
            bound_here |= names.binds
            for name in changes:
                self.changers[name].append(line)
            if statement.position not in run.skipped:
                value = self.value(line, self.held.get)
                self.record(line, value, run.failures.get(statement.position))

    def _is_code(self, name: str) -> bool:
        """Whether the name was last bound to a module, function or class."""
        lines = (line for line in reversed(self.changers[name]) if name in line.names.binds)
        binder = next(lines, None)
        return binder is not None and binder.statement.is_definition
