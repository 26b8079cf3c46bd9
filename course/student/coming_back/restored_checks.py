"""Judging an answer in a kernel that may not have run it, or the cells that it needs."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from course.checking.result import Result
from course.student.coming_back import catching_up
from course.student.coming_back.ledger import Ledger
from course.student.coming_back.saved_cells import released_cells

UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")
AS_SAVED = (
    "This went by your answer as it was last saved, since its cell has not been run. Run that "
    "cell, then this one. Your progress is unchanged."
)


def judge_restored(
    exercise_id: str, judge: Callable[[], Result], namespace: Mapping[str, Any]
) -> tuple[Result, bool]:
    """The result once the work is restored, and whether it may count for or against the student."""
    catch_up = catching_up.serving(namespace)
    check = catch_up and catch_up.cell_of(exercise_id, "check")
    place = check.index if check else None
    answer = catch_up.cell_of(exercise_id, "answer") if catch_up else None
    if catch_up and answer:
        catch_up.provide(answer.names.binds, place)
    result = judge()
    # Only by running does a check show what else it looks up.
    while catch_up and not result.is_usable and catch_up.provide(_wanted_by(result), place):
        result = judge()
    if result.is_done:
        return result, True
    for name in _wanted_by(result):
        if name not in namespace and (cause := _not_the_answers_fault(name, result, namespace)):
            return _waiting(result, *cause), False
    if catch_up and answer and catch_up.ledger.is_as_saved(answer):
        return result.with_note(AS_SAVED), False
    return result, True


def _wanted_by(result: Result) -> list[str]:
    return [*UNDEFINED.findall(result.got), *result.reads]


def _not_the_answers_fault(
    name: str, result: Result, namespace: Mapping[str, Any]
) -> tuple[str, str] | None:
    """Why the name is missing and what to do, if some other cell should have given it a value."""
    catch_up = catching_up.serving(namespace)
    if catch_up and catch_up.ledger.cells:
        ledger = catch_up.ledger
        advice = "Run that cell, then this exercise's answer and its check."
    else:
        ledger = Ledger(namespace)
        ledger.cells = released_cells(result.exercise)
        advice = "Run all the cells above this one (in JupyterLab, from the Run menu), then this."
    own = [cell for cell in ledger.cells if cell.exercise == result.exercise]
    cell = ledger.supplier(name, own[-1].index) if own else None
    if cell is None or cell in own:
        return None
    # A stray `x` is the student's slip, even if a demonstration that they did not run has one.
    if cell.kind == "demonstration" and ledger.run_of(cell) is None:
        return None
    return ledger.why_missing(name, cell), advice


def _waiting(result: Result, cause: str, advice: str) -> Result:
    """A result that says nothing of the answer, since that could not be tried."""
    return Result(
        result.exercise,
        result.title,
        "not attempted",
        0,
        result.points,
        got=f"Your answer could not be tried. {cause}",
        next_step=f"{advice} Your progress is unchanged.",
        section=result.section,
        reads=result.reads,
    )
