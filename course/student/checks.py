"""`check`, `hint`, `passed` and `stand_in`, as a notebook calls them."""

import inspect
import math
import os
import re
from collections import Counter
from typing import Any

from course.catalogue import find_exercise
from course.checking import Exercise
from course.checking.card import card_bundle, show
from course.checking.judge import VISIBLE_SEED, judge, judge_unseen
from course.checking.latest import is_usable, remember
from course.checking.result import Result
from course.checking.withheld import with_withheld_note
from course.copy_number import is_copy_number
from course.edition import current_edition
from course.errors import CourseError
from course.student.cell_errors import watch_cells, with_cell_errors
from course.support import markup

_hints_seen: Counter[str] = Counter()
_copies_seen: Counter[str] = Counter()

# Every notebook's first cell imports `hint`, and so this module.
if not os.environ.get("NBGRADER_EXECUTION"):
    watch_cells()


def check(exercise_id: str, points: float | None = None, copy: str = "") -> float | None:
    """Mark your answer to an exercise and show the result, out of `points` if they are given.

    `copy` is the notebook's copy number, if it is a class's.
    """
    if points is not None and not (isinstance(points, int | float) and 0 <= points < math.inf):
        raise CourseError(f"`points` must be a number, 0 or more, and not {points!r}.")
    exercise, namespace = _find(exercise_id), _callers_namespace()
    copy, doubt = _copy_meant_by(copy)
    execution = os.environ.get("NBGRADER_EXECUTION")
    if execution == "autograde":
        result = judge_unseen(exercise, namespace, VISIBLE_SEED + 1, copy=copy)
    else:
        result = with_cell_errors(lambda: judge(exercise, namespace, copy=copy), namespace)
    result = with_withheld_note(result, exercise)
    if exercise.questions:
        result = result.with_note(doubt)
    remember(result)
    shown = result if points is None else result.out_of(points)
    show(card_bundle(shown))
    if execution:
        # Without our configuration nbgrader gives full marks to any cell that ends in no number.
        return float(shown.score)
    _save_progress(result)
    return None


def hint(exercise_id: str) -> None:
    """Show a hint. Each call adds a stronger one. It takes an id, or a heading's number."""
    exercise = _find(exercise_id)
    _hints_seen[exercise.id] += 1
    hints, shown = exercise.hints, exercise.hints[: _hints_seen[exercise.id]]
    lines = [f"Hint {number} of {len(hints)}: {text}" for number, text in enumerate(shown, 1)]
    if len(shown) < len(hints):
        lines.append("Run this cell again for the next one.")
    show(markup.note_bundle("\n".join(lines) or "This exercise has no hints."))


def passed(*exercise_ids: str) -> bool:
    """Whether these exercises were right when last checked. If not, say what a cell waits for."""
    waiting = [
        f'"{exercise.title}"' for exercise in map(_find, exercise_ids) if not is_usable(exercise.id)
    ]
    if waiting:
        names = ", ".join(waiting[:3]) + (f" and {len(waiting) - 3} more" if waiting[3:] else "")
        text = f"This cell runs your own work, so it waits for {names}, and for any answer used "
        text += "there. Pass those checks, then run it again."
        show(markup.note_bundle(text, markup.GREY))
    return not waiting


def stand_in(exercise_id: str, name: str) -> Any:
    """An exercise's working version of some earlier work. A release that drops that calls this."""
    stand_ins = find_exercise(exercise_id).stand_ins
    if name not in stand_ins:
        raise CourseError(
            f"This course has no working version of `{name}` to give. If the call is in a "
            "read-only cell, run `course start` to update the notebook."
        )
    return stand_ins[name]


def _copy_meant_by(given: str) -> tuple[str, str]:
    """The copy number for a call, which may have been typed without one, and any doubt of it."""
    if copy := str(given).upper():
        if not is_copy_number(copy):
            raise CourseError(
                f"{given!r} is not a copy number. Use the one at the top of your notebook."
            )
        _copies_seen[copy] += 1
    elif _copies_seen:
        copy = _copies_seen.most_common(1)[0][0]
    if len(_copies_seen) > 1:
        return copy, (
            f"This went by copy number {copy}, and other checks here have another. Marking goes "
            "by one number for the whole notebook: `course check` shows which."
        )
    if not copy and current_edition():
        return copy, (
            "This call has no copy number, so it went by the standard questions. If your notebook "
            "has a number at the top, use its own check cell."
        )
    return copy, ""


def _find(exercise_id: str) -> Exercise:
    if not re.fullmatch(r"\d+(\.\d+)?", str(exercise_id)):
        return find_exercise(exercise_id)
    from course.student.work_folder.contents import assignments_at_hand

    for assignment in assignments_at_hand():
        for name, number in assignment.checks.items():
            if number == str(exercise_id):
                return find_exercise(name, assignment.folder)
    raise CourseError(
        f"No saved notebook has a check under the heading Exercise {exercise_id}. "
        "Give the id from its check cell, in quotes."
    )


def _save_progress(result: Result) -> None:
    from course.student.study.schedule import record_check

    try:
        record_check(result)
    except (CourseError, OSError) as error:
        show(markup.note_bundle(f"Your progress was not saved. {error}", markup.ORANGE))


def _callers_namespace() -> dict[str, Any]:
    frame = inspect.currentframe()
    assert frame and frame.f_back and frame.f_back.f_back
    return frame.f_back.f_back.f_globals
