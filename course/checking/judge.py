"""Running an exercise's parts against a student's namespace."""

import hashlib
import zlib
from dataclasses import replace
from typing import Any

import numpy as np

from course.checking.attempt import Attempt
from course.checking.crashes import ErrorElsewhere, explain
from course.checking.exercise import Exercise, Part
from course.checking.link.bench import quiet_and_repeatable, substituted
from course.checking.link.notebook import NAMESPACE, Notebook, lend
from course.checking.result import Result, Status
from course.checking.verdicts import NotAttempted, Wrong

VISIBLE_SEED = 0
FURTHER_DRAWS = 2

Work = dict[str, Any] | Notebook
"""A notebook's variables, or a link to them."""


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
    notebook = work if isinstance(work, Notebook) else Notebook.here(work)
    own = None if assisted else _run_parts(exercise, notebook, seed, copy, {})
    if own and (own.is_done or not exercise.stand_ins):
        return own
    stand_ins = {name: lend(each) for name, each in exercise.stand_ins.items()}
    helped = replace(_run_parts(exercise, notebook, seed, copy, stand_ins), assisted=True)
    if own is None:
        return helped
    if helped.letters != own.letters:
        return own
    if helped.score > own.score or helped.status != own.status == "not attempted":
        names = ", ".join(f"`{name}`" for name in exercise.stand_ins)
        return helped.with_note(
            f"Marked with our versions of the earlier work that it may use ({names}). With yours "
            "it does less well, so run those answer cells and their checks again."
        )
    return own


def judge_unseen(
    exercise: Exercise, work: Work, seed: int, assisted: bool = False, copy: str = ""
) -> Result:
    """Mark on hidden inputs, and explain a failure without quoting them."""
    hidden = judge(exercise, work, seed, assisted, copy)
    # Questions have no hidden inputs, and asking twice would tell the notebook that it was wrong.
    if (
        hidden.is_done
        or hidden.status == "not attempted"
        or all(p.question for p in exercise.parts)
    ):
        return hidden
    visible = judge(exercise, work, assisted=assisted, copy=copy)
    if visible.letters != hidden.letters:
        return hidden.for_feedback()
    if visible.score <= hidden.score:
        return visible
    # A score that is measured on a sample can fall short by bad luck, and each student's differs.
    for draw in range(FURTHER_DRAWS if hidden.measured else 0):
        again = judge(exercise, work, _derived(seed, f"draw {draw}"), assisted, copy)
        if again.letters != hidden.letters:
            break
        if again.score >= visible.score:
            return again
        hidden = max(hidden, again, key=lambda result: result.score)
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


def _run_parts(
    exercise: Exercise, notebook: Notebook, seed: int, copy: str, stand_ins: dict[str, Any]
) -> Result:
    entropy = [seed, zlib.crc32(exercise.id.encode())]
    attempt = Attempt(notebook, np.random.default_rng(entropy), copy)
    shared_seed = seed and _derived(seed, "shared") % 2**32  # The notebook can read this one.
    outcomes = []
    with (
        quiet_and_repeatable(shared_seed),
        notebook.visit(),
        notebook.within(quiet_and_repeatable, shared_seed),
        notebook.within(substituted, NAMESPACE, stand_ins),
    ):
        for index, part in enumerate(exercise.parts):
            # A stream for each part, so that its inputs do not depend on where another one failed.
            attempt.rng, attempt.tried = np.random.default_rng([*entropy, index]), ""
            outcomes.append(_run_part(exercise, part, attempt))

    passes = [(p, outcome is None) for p, outcome in zip(exercise.parts, outcomes, strict=True)]
    recorded = [p for p, passed in passes if passed and p.question and p.question.is_recorded()]
    marked = [(part, passed) for part, passed in passes if part not in recorded]
    score = sum(part.points for part, passed in marked if passed)
    result = Result(
        exercise.id,
        exercise.title,
        "recorded" if recorded else "right",
        score,
        exercise.points,
        parts=[(part.name, passed) for part, passed in marked],
        measured="; ".join(dict.fromkeys(attempt.measured)),
        section=exercise.section,
        reads=list(dict.fromkeys(attempt.reads)),
        answers=attempt.answers,
        recorded=sum(part.points for part in recorded),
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
    return status, failure


def _not_attempted(exercise: Exercise, todo: str) -> tuple[Status, Wrong]:
    next_step = f'{todo} Stuck? Run `hint("{exercise.id}")`.'
    return "not attempted", Wrong("", got="", likely="", next_step=next_step)


def _derived(seed: int, purpose: str) -> int:
    """Another seed, which gives nothing away about this one."""
    return int.from_bytes(hashlib.sha256(f"{seed} {purpose}".encode()).digest()[:16])
