"""Taking one submission through a kernel, and through a new one whenever the last is lost."""

import base64
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from course.checking.failed_cells import Failure
from course.checking.result import Result
from course.errors import CourseError
from course.execution.job import INTRUSION, NOTEBOOK_OUTPUT, OUTPUT_CUT, Job, Limits, Run, Step
from course.execution.kernel.connection import Kernel, Reply
from course.execution.python.names import definitions_in
from course.execution.python.statements import joined, statements_in
from course.execution.running.dataflow import CellRun, Dataflow, Line
from course.execution.running.plain_tests import mark_test
from course.execution.running.replies import (
    TOO_MUCH,
    read_cell_run,
    read_outputs,
    read_result,
    unmarked,
)
from course.execution.running.retries import Retries
from course.support.text import storable

START_SECONDS = 300
MOST_RESTARTS = 25
LONGEST_CAUSE = 300
ASSISTED = "Marked with working versions of your earlier functions, since one of yours was stopped."


def run_job(job: Job, limits: Limits, start_kernel: Callable[[], Kernel]) -> Run:
    runner = _Runner(job, limits, start_kernel)
    try:
        run = runner.run()
        runner.show_evidence()
        return run
    finally:
        runner.drop_kernel()


class _OutOfTime(Exception):
    """The submission as a whole has had its share."""


class _Runner:
    def __init__(self, job: Job, limits: Limits, start_kernel: Callable[[], Kernel]) -> None:
        self._job, self._limits, self._start_kernel = job, limits, start_kernel
        self._run = Run()
        self._kernel: Kernel | None = None
        self._history: list[tuple[str, bool]] = []
        """The code that brings a new kernel to where the last one was, and whose it is."""
        self._checks = [step for step in job.steps if step.kind == "check"]
        self._cell_runs: dict[str, CellRun] = {}
        self._mishaps: list[str] = []
        """What went wrong, and needs a look only if marks were lost."""
        self._check_was_stopped = False
        self._seconds, self._starts, self._output_left = 0.0, 0, NOTEBOOK_OUTPUT

    def run(self) -> Run:
        try:
            for step in self._job.steps:
                if step.kind == "check":
                    self._run.results[step.cell] = self._check(step)
                elif step.kind == "test":
                    self._run.results[step.cell] = self._test(step)
                else:
                    self._run_cell(step)
        except _OutOfTime as reason:
            self._flag(f"The notebook {reason}, so the rest of it was not run.")
            for step in (each for each in self._job.steps if each.blank):
                self._run.results.setdefault(step.cell, unmarked(step, f"notebook {reason}"))
        else:
            self._look_again()
        self._report()
        return self._run

    def drop_kernel(self) -> None:
        if self._kernel:
            self._seconds += self._kernel.seconds
            self._kernel.close()
            self._kernel = None

    def _all_right(self) -> bool:
        return all(result.is_done for result in self._run.results.values())

    def _look_again(self) -> None:
        """Retry the exercises that were not right, and say which lines failed."""
        failed = any(run.failures for run in self._cell_runs.values())
        if not self._checks or (self._all_right() and not failed):
            return
        flow = Dataflow(self._job.steps, self._cell_runs)
        retries = Retries(flow, self._checks, self._run.results, self._run_line, self._recheck)
        try:
            retries.improve()
        except _OutOfTime as reason:
            self._flag(f"The notebook {reason}, so not every answer had its second try.")
        retries.explain()

    def _report(self) -> None:
        mishaps = list(dict.fromkeys(self._mishaps))
        if self._all_right():
            self._run.notes += mishaps
        else:
            self._run.flags[:0] = mishaps
        for step in self._checks:
            result = self._run.results[step.cell]
            if step.shown_right and not result.is_done:
                cause = " ".join((result.got or result.next_step).split())
                self._flag(
                    f"The saved notebook shows {step.cell} as right, but when run again it is "
                    f"{result.status}: {cause[:LONGEST_CAUSE]}"
                )

    def _running(self, source: str, by_student: bool) -> dict[str, Any]:
        """A request to run code, with what `course.passed` needs to know."""
        passed = [name for name, result in self._run.results.items() if result.is_usable]
        return {"source": source, "by_student": by_student, "passed": passed}

    def _execute(self, step: Step, source: str) -> Reply:
        reply = self._ask(step, "run", **self._running(source, step.by_student))
        self._history.append((definitions_in(source) if reply.trouble else source, step.by_student))
        return reply

    def _run_line(self, line: Line) -> Failure | None:
        source = line.statement.in_place
        reply = self._execute(line.step, source)
        failure = next(iter(read_cell_run(reply, source).failures.values()), None)
        if reply.trouble and not failure:
            got = f"The cell {reply.trouble}\nat line {line.statement.position[0]}"
            return Failure("stopped", got, TOO_MUCH)
        return failure

    def _test(self, step: Step) -> Result:
        reply = self._ask(step, "test", source=step.source)
        run = self._keep(step, reply)
        end = min(run.failures, default=None)
        ran = [each for each in statements_in(step.source) if end is None or each.position < end]
        run.skipped |= {each.position for each in statements_in(step.source)[len(ran) + 1 :]}
        self._history.append((definitions_in(step.source) if reply.trouble else joined(ran), False))
        if reply.trouble or "failures" not in reply.content:
            return unmarked(step, f"answer {reply.trouble or 'stopped its test'}")
        if reply.content.get("value") in ("False", "np.False_"):
            self._flag(f"{step.label} ended in False, which passes, as it does in nbgrader.")
        return mark_test(step, reply.content, run, self._cell_runs.get(step.answer))

    def _run_cell(self, step: Step) -> None:
        self._keep(step, self._execute(step, step.source))

    def _keep(self, step: Step, reply: Reply) -> CellRun:
        """Note a cell's outputs, and how it fared."""
        self._cell_runs[step.cell] = run = read_cell_run(reply, step.source)
        outputs = read_outputs(reply.content.get("outputs"))
        self._output_left -= sum(len(content) for _, content in outputs)
        if outputs and self._output_left < 0:
            outputs = [("stdout", OUTPUT_CUT)]
        if reply.trouble:
            outputs.append(("error", f"Stopped: this cell {reply.trouble}."))
        elif reply.content.get("exited"):
            self._run.notes.append(f"{step.label} called exit(), which was passed over.")
        elif step.kind == "setup" and run.failures:
            error = next(iter(run.failures.values())).got.partition("\n")[0]
            self._mishaps.append(f"{step.label} failed with {error[:LONGEST_CAUSE]}.")
        self._run.outputs[step.cell] = outputs
        return run

    def _check(self, step: Step) -> Result:
        """A function that never returns must not cost the exercises that merely call it."""
        ways = [False]
        if step.has_stand_ins:
            ways = [True, False] if self._check_was_stopped else [False, True]
        results = []
        for assisted in ways:
            reply = self._ask(
                step, "check", exercise=step.cell, seed=step.seed, assisted=assisted, copy=step.copy
            )
            result = read_result(reply.content.get("record"), step)
            if result is None:
                if not reply.trouble:
                    self._flag(f"{step.label} left no result.")
                self._check_was_stopped = True
                results.append(unmarked(step, f"answer {reply.trouble or 'stopped its check'}"))
                if step.letters:
                    break  # They may have been read already, and each has one value.
                continue
            results.append(replace(result, note=ASSISTED) if assisted and result.score else result)
            if not assisted or result.is_done or result.status == "not attempted":
                break
        return max(results, key=lambda result: result.score)

    def _recheck(self, step: Step) -> Result:
        """On new inputs: a later exercise's stand-in could have been asked about the first ones."""
        return self._check(step if step.seed is None else replace(step, seed=step.seed + 1))

    def _ask(self, step: Step, action: str, **arguments: Any) -> Reply:
        reply = self._ready_kernel().ask(action, self._limits.cell_seconds, **arguments)
        if reply.trouble:
            restarted = " The kernel was restarted." if reply.fatal else ""
            report = self._flag if reply.trouble == INTRUSION else self._mishaps.append
            report(f"{step.label} {reply.trouble}.{restarted}")
        if reply.fatal:
            self.drop_kernel()
        return reply

    def _ready_kernel(self) -> Kernel:
        while True:
            spent = self._seconds + (self._kernel.seconds if self._kernel else 0)
            if spent > self._limits.total_seconds:
                raise _OutOfTime(f"ran for more than {self._limits.total_seconds:g} s in all")
            if self._kernel:
                return self._kernel
            if self._starts > MOST_RESTARTS:
                raise _OutOfTime(f"lost its kernel more than {MOST_RESTARTS} times")
            self._start()

    def _start(self) -> None:
        self._starts += 1
        self._kernel = kernel = self._start_kernel()
        files = {name: base64.b64encode(data).decode() for name, data in self._job.files.items()}
        reply = kernel.ask("start", START_SECONDS, files=files, has_checks=bool(self._checks))
        if reply.trouble:
            # None of the student's code has run in it, so no mark may depend on this.
            raise CourseError(f"A kernel could not be started: setting it up {reply.trouble}.")
        kernel.seconds = 0
        for index, (source, own) in enumerate(self._history):
            if kernel.ask("run", self._limits.cell_seconds, **self._running(source, own)).trouble:
                shorter = definitions_in(source)
                self._history[index] = ("" if shorter == source else shorter, own)
                self.drop_kernel()
                return

    def _flag(self, text: str) -> None:
        text = storable(text)
        if text not in self._run.flags:
            self._run.flags.append(text)

    def show_evidence(self) -> None:
        """Run the cells that are only for the marker. They leave outputs, and never a flag."""
        for cell, source in self._job.evidence.items():
            try:
                kernel = self._ready_kernel()
            except _OutOfTime as reason:
                self._run.outputs[cell] = [("error", f"Not run: the notebook {reason}.")]
                continue
            # The marker wants to see whatever can be drawn, from work that is wrong as well.
            request = self._running(source, False) | {"passed": None}
            reply = kernel.ask("run", self._limits.cell_seconds, **request)
            outputs = self._run.outputs[cell] = read_outputs(reply.content.get("outputs"))
            if reply.trouble:
                outputs.append(("error", f"Stopped: this cell {reply.trouble}."))
            else:
                self._history.append((source, False))
            if reply.fatal:
                self.drop_kernel()
