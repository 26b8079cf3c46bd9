"""Running, unseen, the earlier cells that a cell needs and this kernel has not run."""

import contextlib
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult
from IPython.utils.capture import capture_output

import course
from course.checking.crashes import summary_of
from course.student.cell_errors import watch_cells
from course.student.coming_back.ledger import Ledger, Run
from course.student.coming_back.saved_cells import CodeCell, saved_cells
from course.student.install_status import install_status
from course.student.status_line import StatusLine
from course.student.work_folder.course_folders import is_among_submissions
from course.support import markup

MAY_WAIT = ", which waits for any library of its own that is still being installed"


class CatchUp:
    """Watches one kernel's cells. A notebook that is run from the top never needs it."""

    def __init__(self, shell: Any) -> None:
        self.ledger = Ledger(shell.user_ns)
        self.namespace: dict[str, Any] = shell.user_ns
        self.was_interrupted = False
        self._shell = shell
        self._running: list[Run] = []
        """The cell that the student ran, and then any that is being run for it."""
        self._place = 0
        self._is_placed = False
        self._status = StatusLine(shell)
        self._done: list[CodeCell] = []

    def before(self, source: str, cell_id: str | None) -> None:
        """Get ready for a cell that the student has run."""
        ledger, is_first = self.ledger, not self.ledger.cells
        ledger.cells = saved_cells(self.namespace, cell_id) or ledger.cells
        if is_first:
            self._take_stock(source)
        saved = ledger.saved(cell_id, source)
        self._is_placed = saved is not None
        self._place = saved.index if saved else self._place or len(ledger.cells)
        unsaved = CodeCell(cell_id or source, self._place, "added", source)
        cell = replace(saved or unsaved, source=source)
        self._running, self._done = [Run(cell, by_hand=True)], []
        self._status, self.was_interrupted = StatusLine(self._shell), False

        wanted = cell.names.immediate if cell.only_defines else cell.names.reads
        if cell_id or ledger.cells:
            # A hint should not have to wait for Keras, which the set-up cell also imports.
            for name in wanted & {"course", "hint"} - self.namespace.keys():
                self.namespace[name] = course.hint if name == "hint" else course
        for above in ledger.cells[: self._place]:
            # It moves a review notebook to its assignment's folder, and no name shows that need.
            if "course.reviewing(" in above.source and not ledger.run_of(above):
                self._run(above)
        self.provide(wanted)

    def after(self, outcome: Any) -> None:
        """Note how that cell ended, and explain a name that could not be restored."""
        if len(self._running) != 1 or outcome is None:
            return
        run = self._running.pop()
        error = outcome.error_before_exec or outcome.error_in_exec
        run.trouble = _trouble_from(error)
        self.ledger.record(run)
        name = error.name if isinstance(error, NameError) else None
        if name and (cell := self.ledger.supplier(name, self._place)) and cell.id != run.cell.id:
            why = self.ledger.why_missing(name, cell)
            StatusLine(self._shell).say(f"{why} Run that cell, then this one.", markup.ORANGE)

    def provide(self, names: Iterable[str], place: int | None = None) -> bool:
        """Run what these names need, as code at that place sees them. Say if anything was run."""
        if not self._running:
            return False
        is_guess = place is None and not self._is_placed
        needs = self.ledger.needs(names, self._place if place is None else place, is_guess)
        before = len(self._done)
        for cell in needs:
            is_running = any(run.cell.id == cell.id for run in self._running)
            # A cell's `course.passed` may have run some of the others by now.
            if is_running or cell in self._done or (self.was_interrupted and not cell.only_defines):
                continue
            # Its imports wait for an install that is under way, and what they print is not shown.
            waits = cell.kind == "set-up" and install_status().state == "running"
            with self.announced(f"running {cell.label}{MAY_WAIT * waits}"):
                self._run(cell)
        return len(self._done) > before

    def provide_if_written(self, function: str) -> None:
        """Restore a function of the student's from anywhere, unless it is still the starter."""
        cell = self.ledger.supplier(function, self._place, anywhere=True)
        if cell and "NotImplementedError" not in cell.source:
            self.provide([function], cell.index + 1)

    def cell_of(self, exercise_id: str, kind: str) -> CodeCell | None:
        cells = self.ledger.cells
        return next((c for c in cells if c.exercise == exercise_id and c.kind == kind), None)

    def wait_for(self, is_ready: Callable[[], bool]) -> None:
        """Note that the running cell has left out some of its work until `is_ready()`."""
        if self._running:
            self._running[-1].could_go_further = is_ready

    @contextlib.contextmanager
    def announced(self, doing: str) -> Iterator[None]:
        """Say what is keeping the student waiting, and afterwards what was done."""
        self._status.say(f"Catching up: {doing}. To skip it, interrupt the kernel (■).")
        try:
            yield
        except KeyboardInterrupt:
            self.was_interrupted = True
        finally:
            self._status.say(self._summary())

    def _take_stock(self, running: str) -> None:
        """Note what was run before the course was imported, where nothing loads it earlier."""
        for source in self._shell.history_manager.input_hist_raw:
            cell = self.ledger.saved(None, source)
            is_other = source.strip() != running.strip()
            if cell and is_other and cell.names.binds <= self.namespace.keys():
                self.ledger.record(Run(cell, by_hand=True))

    def _run(self, cell: CodeCell) -> None:
        shell, run = self._shell, Run(cell, by_hand=False)
        newer = (name for name in cell.names.binds if self.ledger.outranks(name, cell))
        kept = {name: shell.user_ns[name] for name in newer}
        outcome = ExecutionResult(ExecutionInfo(cell.source, False, False, True, cell.id))
        self.ledger.record(run, kept)
        self._running.append(run)
        self._done.append(cell)
        try:
            with shell.builtin_trap, _unseen():
                code = shell.transform_cell(cell.source)
                name = shell.compile.cache(code, raw_code=cell.source)
                exec(compile(code, name, "exec"), shell.user_ns)
        except SyntaxError as error:
            outcome.error_before_exec = error
        except BaseException as error:  # It may call `exit()`, or be interrupted.
            outcome.error_in_exec = error
            self.was_interrupted |= isinstance(error, KeyboardInterrupt)
        run.trouble = _trouble_from(outcome.error_before_exec or outcome.error_in_exec)
        shell.user_ns.update(kept)
        # So that a card can give the line at which a restored answer failed.
        shell.events.trigger("post_run_cell", outcome)
        self._running.pop()

    def _summary(self) -> str:
        kinds = [cell.kind for cell in self._done]
        own, shown = sum(cell.is_students for cell in self._done), kinds.count("demonstration")
        parts = [
            "the set-up" * ("set-up" in kinds),
            f"{own} of your cells as last saved" * bool(own),
            f"{shown} demonstration{'s' * (shown > 1)} that this cell builds on" * bool(shown),
        ]
        ran = " and ".join(", ".join(filter(None, parts)).rsplit(", ", 1))
        lines = [f"Caught up: ran {ran}." if ran else "Caught up: checked your earlier work."]
        if self.was_interrupted:
            lines = ["Catching up was interrupted. Run this cell again to go on."]
        for cell in self._done:
            if (run := self.ledger.run_of(cell)) and run.trouble:
                lines.append(f"{cell.label[0].upper()}{cell.label[1:]} {run.trouble}.")
        return "\n".join(lines)


def _trouble_from(error: BaseException | None) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "was interrupted"
    return f"stopped with `{summary_of(error)}`" if error else ""


@contextlib.contextmanager
def _unseen() -> Iterator[None]:
    """Hide what is printed, shown and drawn."""

    def figures() -> set[int]:
        pyplot = sys.modules.get("matplotlib.pyplot")
        return set(pyplot.get_fignums() if pyplot else ())

    before = figures()
    try:
        with capture_output(), warnings.catch_warnings(action="ignore"):
            yield
    finally:
        for number in figures() - before:
            sys.modules["matplotlib.pyplot"].close(number)


_watching: CatchUp | None = None


def serving(namespace: Mapping[str, Any]) -> CatchUp | None:
    """What catches up for these variables, if they are a live notebook's."""
    return _watching if _watching and _watching.namespace is namespace else None


def watch(shell: Any) -> None:
    """Start catching up in this kernel, with the cell that it is running if there is one."""
    global _watching
    # An instructor who opens a submission must run only the cells that they have chosen to.
    if _watching or os.environ.get("NBGRADER_EXECUTION") or is_among_submissions(Path.cwd()):
        return
    catch_up = _watching = CatchUp(shell)
    watch_cells()
    shell.events.register("pre_run_cell", lambda run: catch_up.before(run.raw_cell, run.cell_id))
    shell.events.register("post_run_cell", catch_up.after)
    match getattr(shell, "parent_header", None):
        case {"content": {"code": str(source)}, "metadata": dict(metadata)}:
            catch_up.before(source, metadata.get("cellId"))
