"""Taking one submission through a kernel, and through a new one whenever the last is lost."""

import base64
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from course.checking.result import Result
from course.errors import CourseError
from course.execution.job import NOTEBOOK_OUTPUT, OUTPUT_CUT, Job, Limits, Run, Step
from course.execution.kernel.connection import Kernel, Reply
from course.execution.names import definitions_in
from course.execution.replies import read_outputs, read_result, unmarked

START_SECONDS = 300
MOST_RESTARTS = 25
ASSISTED = "Marked with working versions of your earlier functions, since one of yours was stopped."


def run_job(job: Job, limits: Limits, start_kernel: Callable[[], Kernel]) -> Run:
    runner = _Runner(job, limits, start_kernel)
    try:
        return runner.run()
    finally:
        runner.drop_kernel()


class _OutOfTime(Exception):
    """The submission as a whole has had its share."""


class _Runner:
    def __init__(self, job: Job, limits: Limits, start_kernel: Callable[[], Kernel]) -> None:
        self._job, self._limits, self._start_kernel = job, limits, start_kernel
        self._run = Run()
        self._kernel: Kernel | None = None
        self._history: list[str] = []
        """The code that brings a new kernel to where the last one was."""
        self._exercises: dict[str, dict[str, Any]] = {}
        """As a new kernel describes them, before any of the student's code has run."""
        self._check_was_stopped = False
        self._seconds, self._starts, self._output_left = 0.0, 0, NOTEBOOK_OUTPUT

    def run(self) -> Run:
        try:
            for step in self._job.steps:
                if step.kind == "check":
                    self._run.results[step.cell] = self._check(step)
                else:
                    self._run_cell(step)
            if self._kernel:
                self._note_patches(self._kernel.ask("end", self._limits.cell_seconds))
        except _OutOfTime as reason:
            self._flag(f"The notebook {reason}, so the rest of it was not run.")
            for step in self._job.steps:
                if step.kind == "check":
                    self._run.results.setdefault(
                        step.cell, self._unmarked(step, f"notebook {reason}")
                    )
        return self._run

    def drop_kernel(self) -> None:
        if self._kernel:
            self._seconds += self._kernel.seconds
            self._kernel.close()
            self._kernel = None

    def _run_cell(self, step: Step) -> None:
        reply = self._ask(step, "run", source=step.source)
        self._history.append(definitions_in(step.source) if reply.trouble else step.source)
        outputs = read_outputs(reply.content.get("outputs"))
        self._output_left -= sum(len(content) for _, content in outputs)
        if outputs and self._output_left < 0:
            outputs = [("stdout", OUTPUT_CUT)]
        if reply.trouble:
            outputs.append(("error", f"Stopped: this cell {reply.trouble}."))
        elif reply.content.get("exited"):
            self._flag(f"{step.label} called exit().")
        elif step.kind == "setup" and reply.content.get("error"):
            self._flag(f"{step.label} failed with {str(reply.content['error'])[:80]}.")
        if reply.content.get("forged"):
            self._flag(f"{step.label} displayed a forged check result, which was ignored.")
        self._run.outputs[step.cell] = outputs

    def _check(self, step: Step) -> Result:
        """A function that never returns must not cost the exercises that merely call it."""
        self._ready_kernel()
        ways = [False]
        if self._exercises[step.cell]["stand_ins"]:
            ways = [True, False] if self._check_was_stopped else [False, True]
        results = []
        for assisted in ways:
            reply = self._ask(step, "check", exercise=step.cell, seed=step.seed, assisted=assisted)
            self._note_patches(reply)
            if reply.content.get("void"):
                return self._unmarked(step, "answer changed the checker while it was being checked")
            result = read_result(reply.content.get("record"), step)
            if result is None:
                if not reply.trouble:
                    self._flag(f"{step.label} left no result.")
                self._check_was_stopped = True
                results.append(
                    self._unmarked(step, f"answer {reply.trouble or 'stopped its check'}")
                )
                continue
            results.append(replace(result, note=ASSISTED) if assisted and result.score else result)
            if not assisted or result.status in ("right", "not attempted"):
                break
        return max(results, key=lambda result: result.score)

    def _unmarked(self, step: Step, reason: str) -> Result:
        exercise = self._exercises[step.cell]
        return unmarked(step.cell, exercise["title"], exercise["points"], reason)

    def _ask(self, step: Step, action: str, **arguments: Any) -> Reply:
        reply = self._ready_kernel().ask(action, self._limits.cell_seconds, **arguments)
        if reply.trouble:
            restarted = " The kernel was restarted." if reply.fatal else ""
            self._flag(f"{step.label} {reply.trouble}.{restarted}")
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
        results = [result.to_record() for result in self._run.results.values()]
        reply = kernel.ask("start", START_SECONDS, files=files, results=results)
        if reply.trouble:
            # None of the student's code has run in it, so no mark may depend on this.
            raise CourseError(f"A kernel could not be started: setting it up {reply.trouble}.")
        kernel.seconds = 0
        self._exercises = reply.content["exercises"]
        for index, source in enumerate(self._history):
            if kernel.ask("run", self._limits.cell_seconds, source=source).trouble:
                shorter = definitions_in(source)
                self._history[index] = "" if shorter == source else shorter
                self.drop_kernel()
                return

    def _note_patches(self, reply: Reply) -> None:
        patched = reply.content.get("patched")
        if isinstance(patched, list) and patched:
            names = ", ".join(str(name)[:80] for name in patched[:3])
            self._flag(f"The notebook changed the checker ({names}). The change earned nothing.")

    def _flag(self, text: str) -> None:
        text = text.encode(errors="replace").decode()
        if text not in self._run.flags:
            self._run.flags.append(text)
