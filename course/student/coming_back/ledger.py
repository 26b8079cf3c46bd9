"""Which cells a kernel has run, and which others must run before some names have their values."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from course.execution.python.names import BUILT_IN
from course.student.coming_back.saved_cells import CodeCell


@dataclass
class Run:
    cell: CodeCell
    """With the text that was run, which may not have been saved."""
    by_hand: bool
    trouble: str = ""
    """How it ended, if it did not finish."""
    could_go_further: Callable[[], bool] = lambda: False
    """Whether the exercises that it waited for have been passed since."""


@dataclass
class Needs:
    cells: dict[int, CodeCell] = field(default_factory=dict)
    """What to run, by place."""
    seen: set[tuple[str, int]] = field(default_factory=set)


class Ledger:
    def __init__(self, namespace: Mapping[str, Any]) -> None:
        self.cells: list[CodeCell] = []
        self._namespace = namespace
        self._runs: dict[str, Run] = {}
        self._holders: dict[str, Run] = {}
        """The run that gave each name its value."""

    def saved(self, cell_id: str | None, source: str) -> CodeCell | None:
        """The saved version of a cell. Only JupyterLab sends the id that is in the file."""
        by_id = (cell for cell in self.cells if cell.id == cell_id)
        by_text = (cell for cell in self.cells if cell.source.strip() == source.strip())
        return next(by_id, None) or next(by_text, None)

    def record(self, run: Run, kept: Collection[str] = ()) -> None:
        """Note a run, which gives values to all of its names but those that are `kept`."""
        self._runs[run.cell.id] = run
        for name in run.cell.names.binds.difference(kept):
            last = self._holders.get(name)
            if last and not run.by_hand and last.cell.index > run.cell.index:
                # Going back has undone a later demonstration, so it runs again if it is needed.
                self._runs.pop(last.cell.id, None)
            self._holders[name] = run

    def run_of(self, cell: CodeCell) -> Run | None:
        same_text = (run for run in self._runs.values() if run.cell.source == cell.source)
        return self._runs.get(cell.id) or next((run for run in same_text if run.by_hand), None)

    def is_as_saved(self, answer: CodeCell) -> bool:
        """Whether the answer's names have their values from the saved file, and not by hand."""
        runs = [run for name in answer.names.binds if (run := self._holders.get(name))]
        own = [run for run in runs if run.cell.is_students]
        return bool(own) and not any(run.by_hand for run in own)

    def needs(self, names: Iterable[str], reader: int, anywhere: bool = False) -> list[CodeCell]:
        """The cells to run, in order, before code at this place reads these names.

        With `anywhere` the place is a guess, so any cell further down may supply a name too.
        """
        needs = Needs()
        for name in names:
            self._follow(name, reader, needs, anywhere)
        set_up = [index for index, cell in needs.cells.items() if cell.kind == "set-up"]
        if set_up:
            self._add_what_comes_with(max(set_up), reader, needs)
        return [needs.cells[index] for index in sorted(needs.cells)]

    def supplier(self, name: str, reader: int, anywhere: bool = False) -> CodeCell | None:
        """The last cell above that binds the name, or else a helper of the student's below."""
        binders = [cell for cell in self.cells if name in cell.names.binds and cell.kind != "check"]
        above = [cell for cell in binders if cell.index < reader]
        if above and name in above[-1].names.imports:
            # A lab's cell imports `course` again, and is not to be run for that.
            importers = (cell for cell in above if name in cell.names.imports)
            return next((cell for cell in importers if cell.kind == "set-up"), above[-1])
        below = [cell for cell in binders if anywhere or cell.index > reader]
        helpers = (c for c in below if anywhere or (c.kind == "added" and c.only_defines))
        return above[-1] if above else next(helpers, None)

    def why_missing(self, name: str, supplier: CodeCell) -> str:
        run = self.run_of(supplier)
        fate = (run.trouble or "has not set it") if run else "has not run since the kernel started"
        return f"`{name}` comes from {supplier.label}, which {fate}."

    def outranks(self, name: str, cell: CodeCell) -> bool:
        """Whether the name's present value is newer than the one that this cell would give it."""
        if name not in self._namespace:
            return False
        holder = self._holders.get(name)
        if not (holder and (saved := self.saved(holder.cell.id, holder.cell.source))):
            return True
        if holder.by_hand and saved.is_students and cell.kind == "added":
            return True
        return saved.index > cell.index and saved.kind != "demonstration"

    def _is_to_run(self, cell: CodeCell) -> bool:
        if (run := self.run_of(cell)) is None or run.could_go_further():
            return True
        if not run.by_hand and run.cell.source != cell.source:
            return True
        # A student's code would only fail again, or again never end.
        return bool(run.trouble) and not cell.is_students

    def _follow(self, name: str, reader: int, needs: Needs, anywhere: bool = False) -> None:
        if (name, reader) in needs.seen:
            return
        needs.seen.add((name, reader))
        supplier = self.supplier(name, reader, anywhere)
        if supplier and self._is_to_run(supplier) and not self.outranks(name, supplier):
            self._add(supplier, needs)
            defined_by = supplier
        elif holder := self._holders.get(name):
            defined_by = holder.cell
        elif supplier:
            defined_by = supplier
        else:
            return
        if name in defined_by.names.imports:
            return
        # A function that is already here may call for names that are not.
        names = defined_by.names
        for inner in names.deferred - names.binds:
            self._follow(inner, defined_by.index, needs)
        for cell in self.cells[defined_by.index + 1 : reader]:
            changes = cell.names.alters | cell.names.called_on
            is_part = cell.kind == "demonstration" or defined_by.index in needs.cells
            if name in changes and is_part and self._is_to_run(cell):
                self._add(cell, needs)

    def _add(self, cell: CodeCell, needs: Needs) -> None:
        if cell.index not in needs.cells:
            needs.cells[cell.index] = cell
            for name in cell.names.reads:
                self._follow(name, cell.index, needs)

    def _add_what_comes_with(self, set_up: int, reader: int, needs: Needs) -> None:
        """Add the set-up before this one, and every answer above the reader that takes no time."""
        for cell in self.cells[:set_up]:
            if cell.kind == "set-up" and self._is_to_run(cell):
                self._add(cell, needs)
        known = {*self._namespace}
        for cell in self.cells[:reader]:
            is_quick = cell.kind == "answer" and cell.only_defines
            if is_quick and cell.names.immediate <= known | BUILT_IN and self._is_to_run(cell):
                needs.cells[cell.index] = cell
            if cell.index in needs.cells:
                known |= cell.names.binds
