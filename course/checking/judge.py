"""Running an exercise's parts against a student's namespace."""

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from course.checking.attempt import Attempt
from course.checking.crashes import ErrorElsewhere, explain
from course.checking.diagnoses.dropped import with_dropped
from course.checking.exercise import Exercise, Part
from course.checking.link.bench import quiet_and_repeatable
from course.checking.link.notebook import Notebook, lend
from course.checking.result import Answer, Result, Status
from course.checking.verdicts import NotAttempted, Wrong

VISIBLE_SEED = 0
FURTHER_DRAWS = 2

Work = dict[str, Any] | Notebook
"""A notebook's variables, or a link to them."""
Failure = tuple[Status, Wrong]


def judge(
    exercise: Exercise,
    work: Work,
    seed: int = VISIBLE_SEED,
    assisted: bool = False,
    copy: str = "",
) -> Result:
    """Mark one exercise on the inputs that `seed` draws.

    With `assisted`, the student's earlier work is not tried at all: stand-ins take its place.
    """
    return _Marking(exercise, work, assisted, copy).on(seed, _Round()).result(exercise)


def judge_unseen(
    exercise: Exercise, work: Work, seed: int, assisted: bool = False, copy: str = ""
) -> Result:
    """Mark on hidden inputs, and explain a failure without quoting them."""
    marking = _Marking(exercise, work, assisted, copy)
    hidden = marking.on(seed, _Round())
    if (result := hidden.result(exercise)).is_done or result.status == "not attempted":
        return result
    visible = marking.on(VISIBLE_SEED, hidden)
    # A score that is measured on a sample can fall short by bad luck, and each student's differs.
    for draw in range(FURTHER_DRAWS if hidden.measured else 0):
        if hidden.passed < visible.passed:
            hidden = marking.on(_derived(seed, f"draw {draw}"), hidden)
    if not hidden.failures:
        return hidden.result(exercise)
    if hidden.passed == visible.passed:
        return visible.result(exercise)
    likely = (
        "The answer fits the examples but not the general case. Look for a value or size typed "
        "in, or a notebook variable used in place of a parameter."
    )
    if hidden.measured:
        likely = (
            "The score fell short of a pass mark on other data. Either it was close to the mark, "
            "or the answer relies on something that holds only for the notebook's own examples."
        )
    return replace(
        hidden.result(exercise),
        mistake="fails-on-unseen-inputs",
        tried="the same check, on inputs that the notebook does not show",
        got="a lower mark than on the notebook's own inputs",
        likely=likely,
        missing="",
    )


@dataclass(frozen=True)
class _Round:
    """How the parts stand, by their places in the exercise, after one more try at them."""

    passed: frozenset[int] = frozenset()
    failures: dict[int, Failure] = field(default_factory=dict)
    measured: list[str] = field(default_factory=list)
    reads: list[str] = field(default_factory=list)
    answers: dict[str, Answer] = field(default_factory=dict)
    assisted: bool = False
    note: str = ""

    def result(self, exercise: Exercise) -> Result:
        passes = [(part, index in self.passed) for index, part in enumerate(exercise.parts)]
        recorded = [p for p, passed in passes if passed and p.question and p.question.is_recorded()]
        marked = [(part, passed) for part, passed in passes if part not in recorded]
        result = Result(
            exercise.id,
            exercise.title,
            "recorded" if recorded else "right",
            sum(part.points for part, passed in marked if passed),
            exercise.points,
            parts=[(part.name, passed) for part, passed in marked],
            measured="; ".join(dict.fromkeys(self.measured)),
            note=self.note,
            section=exercise.section,
            assisted=self.assisted,
            reads=list(dict.fromkeys(self.reads)),
            answers=self.answers,
            recorded=sum(part.points for part in recorded),
        )
        if not self.failures:
            return result
        status, failure = min(self.failures.values(), key=lambda each: each[0] == "not attempted")
        reread = f'Reread "{exercise.section}", or run `hint("{exercise.id}")`.'
        return replace(
            result,
            status="partly right" if result.score else status,
            mistake=failure.mistake,
            tried=failure.tried,
            got=failure.got,
            likely=failure.likely,
            next_step=failure.next_step or reread,
            cause=failure.cause,
            missing=failure.missing,
        )


class _Marking:
    def __init__(self, exercise: Exercise, work: Work, assisted: bool, copy: str) -> None:
        self._exercise, self._assisted, self._copy = exercise, assisted, copy
        self._notebook = work if isinstance(work, Notebook) else Notebook.here(work)
        self._stand_ins = {name: lend(each) for name, each in exercise.stand_ins.items()}

    def on(self, seed: int, earlier: _Round) -> _Round:
        """Try what has not passed: with the student's own earlier work, and then with ours."""
        if self._assisted:
            return replace(self._run(seed, earlier, self._stand_ins), assisted=True)
        best = self._run(seed, earlier, {})
        # Every call of a stand-in crosses the link, so first spare the names that have passed.
        doubted = tuple(name for name in self._stand_ins if name not in self._notebook.passed)
        for names in filter(None, dict.fromkeys([doubted, tuple(self._stand_ins)])):
            best = self._helped(seed, best, names) if best.failures else best
        if not (best.failures or best.assisted):
            self._notebook.passed.update(best.reads)
        return best

    def _helped(self, seed: int, own: _Round, names: Sequence[str]) -> _Round:
        """With these stand-ins, if they make a difference."""
        helped = self._run(seed, own, {name: self._stand_ins[name] for name in names})
        before, after = (each.result(self._exercise).status for each in (own, helped))
        if helped.passed == own.passed and not after != before == "not attempted":
            return own
        listed = ", ".join(f"`{name}`" for name in self._stand_ins)
        note = (
            f"Marked with our versions of the earlier work that it may use ({listed}). With yours "
            "it does less well, so run those answer cells and their checks again."
        )
        return replace(helped, assisted=True, note=note)

    def _run(self, seed: int, earlier: _Round, stand_ins: dict[str, Any]) -> _Round:
        exercise = self._exercise
        # A question is asked once, or a notebook could give another answer each time.
        failures = {i: each for i, each in earlier.failures.items() if exercise.parts[i].question}
        waiting = sorted({*range(len(exercise.parts))} - earlier.passed - failures.keys())
        if not waiting:
            return earlier
        entropy = [seed, zlib.crc32(exercise.id.encode())]
        attempt = Attempt(self._notebook, np.random.default_rng(entropy), self._copy)
        shared_seed = seed and _derived(seed, "shared") % 2**32  # The notebook can read this one.
        with quiet_and_repeatable(shared_seed), self._notebook.visit(shared_seed, stand_ins):
            for index in waiting:
                # A stream for each part, so that its inputs do not depend on the others' fate.
                attempt.rng, attempt.tried = np.random.default_rng([*entropy, index]), ""
                if failure := _run_part(exercise, exercise.parts[index], attempt):
                    failures[index] = failure
        return replace(
            earlier,
            passed=frozenset(range(len(exercise.parts))).difference(failures),
            failures=dict(sorted(failures.items())),
            measured=attempt.measured or earlier.measured,
            reads=earlier.reads + attempt.reads,
            answers=earlier.answers | attempt.answers,
        )


def _run_part(exercise: Exercise, part: Part, attempt: Attempt) -> Failure | None:
    status: Status = "wrong"
    attempt.called = ""
    try:
        part.test(attempt)
    except NotAttempted as blank:
        return _not_attempted(exercise, str(blank))
    except Wrong as wrong:
        failure = wrong
    except Exception as error:
        place = error.place if isinstance(error, ErrorElsewhere) else None
        if place and isinstance(error, NotImplementedError) and "NotImplementedError" in place.text:
            todo = (
                f"`{place.function}` still holds the `raise` line. Delete it, and write your code."
            )
            return _not_attempted(exercise, todo)
        failure = explain(error, place, exercise.known_errors)
        status = "crashed" if place else "wrong"
    else:
        return None
    failure.tried = failure.tried or attempt.tried
    if line := attempt.dropped.get(attempt.called):
        failure = with_dropped(failure, line)
    return status, failure


def _not_attempted(exercise: Exercise, todo: str) -> Failure:
    next_step = f'{todo} Stuck? Run `hint("{exercise.id}")`.'
    return "not attempted", Wrong("", got="", likely="", next_step=next_step)


def _derived(seed: int, purpose: str) -> int:
    """Another seed, which gives nothing away about this one."""
    return int.from_bytes(hashlib.sha256(f"{seed} {purpose}".encode()).digest()[:16])
