"""Running an exercise's parts against a student's namespace."""

import contextlib
import io
import random
import warnings
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from IPython.utils.capture import capture_output

from course.checking.attempt import Attempt
from course.checking.crashes import explain, students_line
from course.checking.exercise import Exercise, Part
from course.checking.result import Result, Status
from course.checking.verdicts import NotAttempted, Wrong

VISIBLE_SEED = 0


def judge(
    exercise: Exercise,
    namespace: dict[str, Any],
    seed: int = VISIBLE_SEED,
    assisted: bool = False,
    copy: str = "",
) -> Result:
    """Mark one exercise on the inputs that `seed` draws.

    With `assisted`, the student's earlier work is not tried at all: stand-ins take its place.
    """
    own = None if assisted else _run_parts(exercise, namespace, seed, copy)
    if own and (own.status == "right" or not exercise.stand_ins):
        return own
    with _substituted(namespace, exercise.stand_ins):
        helped = replace(_run_parts(exercise, namespace, seed, copy), assisted=True)
    if own is None:
        return helped
    if helped.score > own.score or helped.status != own.status == "not attempted":
        names = ", ".join(f"`{name}`" for name in exercise.stand_ins)
        return helped.with_note(
            f"Marked with our versions of the earlier work that it may use ({names}). With yours "
            "it does less well, so run those answer cells and their checks again."
        )
    return own


def judge_unseen(
    exercise: Exercise, namespace: dict[str, Any], seed: int, assisted: bool = False, copy: str = ""
) -> Result:
    """Mark on hidden inputs, and explain a failure without quoting them."""
    hidden = judge(exercise, namespace, seed, assisted, copy)
    if hidden.status in ("right", "not attempted"):
        return hidden
    visible = judge(exercise, namespace, assisted=assisted, copy=copy)
    if visible.score <= hidden.score:
        return visible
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
        hidden,
        mistake="fails-on-unseen-inputs",
        tried="the same check, on inputs that the notebook does not show",
        got="a lower mark than on the notebook's own inputs",
        likely=likely,
        missing="",
    )


def _run_parts(exercise: Exercise, namespace: dict[str, Any], seed: int, copy: str) -> Result:
    entropy = [seed, zlib.crc32(exercise.id.encode())]
    attempt = Attempt(namespace, np.random.default_rng(entropy), copy)
    outcomes = []
    with _quiet_and_repeatable(seed):
        for index, part in enumerate(exercise.parts):
            # A stream for each part, so that its inputs do not depend on where another one failed.
            attempt.rng, attempt.tried = np.random.default_rng([*entropy, index]), ""
            outcomes.append(_run_part(exercise, part, attempt))

    marked = [
        (part, outcome is None) for part, outcome in zip(exercise.parts, outcomes, strict=True)
    ]
    score = sum(part.points for part, passed in marked if passed)
    result = Result(
        exercise.id,
        exercise.title,
        "right",
        score,
        exercise.points,
        parts=[(part.name, passed) for part, passed in marked],
        measured="; ".join(dict.fromkeys(attempt.measured)),
        section=exercise.section,
        reads=list(dict.fromkeys(attempt.reads)),
        answers=attempt.answers,
    )
    failures = [outcome for outcome in outcomes if outcome is not None]
    if not failures:
        return result
    status, failure = min(failures, key=lambda outcome: outcome[0] == "not attempted")
    reread = f'Reread "{exercise.section}", or run `hint("{exercise.id}")`.'
    return replace(
        result,
        status="partly right" if score else status,
        mistake=failure.mistake,
        tried=failure.tried,
        got=failure.got,
        likely=failure.likely,
        next_step=failure.next_step or reread,
        cause=failure.cause,
        missing=failure.missing,
    )


def _run_part(exercise: Exercise, part: Part, attempt: Attempt) -> tuple[Status, Wrong] | None:
    status: Status = "wrong"
    try:
        part.test(attempt)
    except NotAttempted as blank:
        return _not_attempted(exercise, str(blank))
    except Wrong as wrong:
        failure = wrong
    except (Exception, SystemExit) as error:
        place = students_line(error, attempt.namespace)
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
    return status, failure


def _not_attempted(exercise: Exercise, todo: str) -> tuple[Status, Wrong]:
    next_step = f'{todo} Stuck? Run `hint("{exercise.id}")`.'
    return "not attempted", Wrong("", got="", likely="", next_step=next_step)


@contextlib.contextmanager
def _quiet_and_repeatable(seed: int) -> Iterator[None]:
    """Hide the answer's printing and warnings, and seed the global generators for the while.

    Keras draws its initial weights' seeds from `random`, so this covers new models too.
    """
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed % 2**32)
    try:
        with (
            contextlib.redirect_stdout(_Discard()),
            contextlib.redirect_stderr(_Discard()),
            capture_output(stdout=False, stderr=False, display=True),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
        ):
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


class _Discard(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


@contextlib.contextmanager
def _substituted(namespace: dict[str, Any], stand_ins: Mapping[str, Any]) -> Iterator[None]:
    own = {name: namespace[name] for name in stand_ins if name in namespace}
    namespace.update(stand_ins)
    try:
        yield
    finally:
        for name in stand_ins:
            namespace.pop(name, None)
        namespace.update(own)
