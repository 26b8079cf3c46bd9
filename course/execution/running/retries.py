"""Second chances for the exercises that were not right when the notebook ran from top to bottom.

As in `make`, a statement runs again only if the kernel does not hold what it would give, and a
check runs again only if something that it reads has changed.
"""

from collections.abc import Callable
from contextlib import suppress

from course.checking.failed_cells import UNQUOTED_LETTER, Failure, beside, caused_by
from course.checking.result import Result
from course.execution.job import Step
from course.execution.running.dataflow import Dataflow, Line, State, Value
from course.execution.running.readings import Reading, Resolver, readings

MOST_ANSWERS = 2
"""The one above the check, and one other. More would reward a list of guesses."""
UNANSWERED = ("not attempted", "crashed")


class Retries:
    def __init__(
        self,
        flow: Dataflow,
        checks: list[Step],
        results: dict[str, Result],
        run: Callable[[Line], Failure | None],
        check: Callable[[Step], Result],
    ) -> None:
        """`results` is improved in place, so that nothing is lost if time runs out."""
        self._flow, self._checks, self._results = flow, checks, results
        self._run, self._check = run, check
        self._marked_in = {step.cell: flow.at_check[step.cell] for step in checks}
        self._marked_at = dict(flow.check_index)

    def improve(self) -> None:
        for step in self._checks:
            # A chain of hundreds of statements, each built on the last, keeps its first result.
            with suppress(RecursionError):
                self._retry(step)

    def explain(self) -> None:
        """Put each failed line on the result that it spoilt, or stood beside."""
        for step in self._checks:
            result = self._results[step.cell]
            own = [f for line, f in self._flow.failures.items() if line.step.cell == step.answer]
            cause = None if result.is_done else self._cause(step, result)
            if own and result.status == "not attempted":
                cause = cause or own[0]
            if cause:
                self._results[step.cell] = caused_by(result, cause)
            elif own:
                self._results[step.cell] = beside(result, own[0])

    def _retry(self, step: Step) -> None:
        flow, first = self._flow, self._results[step.cell]
        if first.is_done or _may_have_read_letters(step, first):
            return
        names, passed = {*step.names, *first.reads}, self._passed_work(step)
        chosen: dict[str, str] = {}

        def settle(result: Result, state: State) -> bool:
            """Hold each letter at the first value that was read. False if this has another."""
            letters = {
                name: result.letters[name] for name in step.letters if name in result.letters
            }
            if any(chosen.get(name, letter) != letter for name, letter in letters.items()):
                return False
            passed.update({name: state[name] for name in letters.keys() - chosen if name in state})
            chosen.update(letters)
            return True

        settle(first, flow.at_check[step.cell])
        tries = _Tries(passed)
        tries.add(flow.gather(names, flow.at_check[step.cell].get))
        for reading in readings(flow, step.cell, set(step.names) or names):
            if not self._bring_about(reading, names, passed, tries):
                continue
            tries.add(flow.gather(names, flow.held.get))
            result = self._check(step)
            if _may_have_read_letters(step, result):
                return
            if not settle(result, flow.held):
                continue
            if self._is_better(step, result, reading):
                self._results[step.cell] = result.with_note(reading.note)
                self._marked_in[step.cell] = dict(flow.held)
                self._marked_at[step.cell] = reading.index
            if result.is_done:
                return

    def _is_better(self, step: Step, result: Result, reading: Reading) -> bool:
        best = self._results[step.cell]
        new, old = (
            (each.score + each.recorded, len(each.letters.keys() & step.letters))
            for each in (result, best)
        )
        if new != old:
            return new > old
        # With its helper found, the answer's own fault is of more use than a missing name.
        same_answer = reading.index == self._flow.check_index[step.cell] and not reading.corrected
        return best.status in UNANSWERED and (
            result.status not in UNANSWERED and (same_answer or best.status == "not attempted")
        )

    def _passed_work(self, exercise: Step) -> State:
        """The other exercises' right answers, with the helpers that they had then."""
        passed: State = {}
        for step in self._checks:
            result, state = self._results[step.cell], self._marked_in[step.cell]
            if result.is_done:
                used = self._flow.gather(step.names, state.get)
                kept = [name for name in used if name in step.names or not result.assisted]
                passed = {name: used[name] for name in kept} | passed
        own = [line.changes for line in self._flow.lines if line.step.cell == exercise.answer]
        redefined = set(exercise.names).union(*own)
        return {name: value for name, value in passed.items() if name not in redefined}

    def _bring_about(
        self, reading: Reading, names: set[str], passed: State, tries: "_Tries"
    ) -> bool:
        """Put the kernel in this reading's state, if that is worth a check."""
        while tries.allow(wanted := Resolver(self._flow, reading, passed).state(names)):
            # Twice, since building one value can overwrite another.
            if self._build(wanted) and self._build(wanted):
                return tries.allow(self._flow.gather(names, self._flow.held.get))
            # A statement failed, so the reading now resolves without it.
        return False

    def _build(self, state: State) -> bool:
        for name, value in sorted(state.items(), key=lambda item: item[1].line.index):
            if self._flow.held.get(name) is not value and not self._make(value):
                return False
        return True

    def _make(self, value: Value) -> bool:
        if value in self._flow.failed or not self._build(value.inputs):
            self._flow.failed.add(value)
            return False
        self._flow.record(value.line, value, self._run(value.line))
        return value not in self._flow.failed

    def _cause(self, step: Step, result: Result) -> Failure | None:
        """The failure, furthest upstream, of a line that should have supplied the answer."""
        end, cause = self._marked_at[step.cell], None
        waiting = [(name, end) for name in sorted({*step.names, *result.reads})]
        seen: set[Line] = set()
        while waiting:
            name, index = waiting.pop(0)
            lines = [
                line
                for line in self._flow.changers[name]
                if not line.is_blank and (name in line.names.binds or line.step.cell == step.answer)
            ]
            above = [line for line in lines if line.index < index]
            line = above[-1] if above else next(iter(lines), None)
            if line is None or line in seen:
                continue
            seen.add(line)
            if failure := self._flow.failures.get(line):
                if failure.mistake == UNQUOTED_LETTER.id:
                    return failure
                cause, waiting = failure, []
            if not result.assisted or line.step.cell == step.answer:
                uses = line.names.reads | (line.changes - line.names.binds)
                later = line.names.deferred if line.statement.is_definition else ()
                waiting += [(used, end if used in later else line.index) for used in sorted(uses)]
        return cause


def _may_have_read_letters(step: Step, result: Result) -> bool:
    """Whether a check was stopped, and left no record of letters that must have one value."""
    return bool(step.letters) and result.mistake == "stopped"


class _Tries:
    """The states in which one exercise has been checked."""

    def __init__(self, passed: State) -> None:
        self._passed = passed
        self._states: list[State] = []
        self._answers: list[dict[str, str]] = []

    def allow(self, state: State) -> bool:
        if state in self._states:
            return False
        return len(self._answers) < MOST_ANSWERS or self._completed_by(state) is not None

    def add(self, state: State) -> None:
        self._states.append(state)
        if (answer := self._completed_by(state)) is None:
            self._answers.append(self._written(state))
        else:
            answer |= self._written(state)

    def _completed_by(self, state: State) -> dict[str, str] | None:
        """The answer that this state only fills gaps in, if there is one."""
        written = self._written(state).items()
        agreeing = (a for a in self._answers if all(a.get(k, text) == text for k, text in written))
        return next(agreeing, None)

    def _written(self, state: State) -> dict[str, str]:
        """The statement behind each name, and behind each name that it was computed from."""
        written: dict[str, str] = {}
        waiting, seen = list(state.items()), set()
        while waiting:
            name, value = waiting.pop(0)
            if (name, value) in seen or value.line.is_blank or self._passed.get(name) is value:
                continue
            seen.add((name, value))
            written[name] = f"{written.get(name, '')}\n{value.line.statement.text}"
            waiting += sorted(value.inputs.items())
        return written
