"""`check`, `passed` and `stand_in`, as a notebook calls them."""

import inspect
import math
import os
import re
from collections import Counter
from contextlib import suppress
from typing import Any

from course.catalogue import find_exercise
from course.checking import Exercise
from course.checking.card import card_bundle, show
from course.checking.judge import VISIBLE_SEED, judge, judge_unseen
from course.checking.latest import changed_since, forget, is_usable, remember, was_checked
from course.checking.result import Result
from course.checking.withheld import with_withheld_note
from course.copy_number import copy_in, is_copy_number
from course.edition import current_edition
from course.errors import CourseError
from course.student.cell_errors import with_cell_errors
from course.student.coming_back.catching_up import serving
from course.student.coming_back.restored_checks import judge_restored
from course.student.interrupts import interruptible
from course.student.status_line import sign_if_slow
from course.student.work_folder.progress_file import enclosing_work_folder, read_progress
from course.support import markup

_copies_seen: Counter[str] = Counter()


def check(exercise_id: str, points: float | None = None, copy: str = "") -> float | None:
    """Mark your answer to an exercise and show the result, out of `points` if they are given.

    `copy` is the notebook's copy number, if it is a class's.
    """
    if points is not None and not (isinstance(points, int | float) and 0 <= points < math.inf):
        raise CourseError(f"`points` must be a number, 0 or more, and not {points!r}.")
    exercise, namespace = exercise_called(exercise_id), _callers_namespace()
    copy, doubt = _copy_meant_by(copy)
    execution = os.environ.get("NBGRADER_EXECUTION")
    with sign_if_slow(f'Checking "{exercise.title}"… To stop, interrupt the kernel (■).') as answer:
        if execution == "autograde":
            result = judge_unseen(exercise, namespace, VISIBLE_SEED + 1, copy=copy)
            counts = False
        else:
            with interruptible(namespace):
                result, counts = _judge_here(exercise, namespace, copy)
    result = with_withheld_note(result, exercise)
    if exercise.questions:
        result = result.with_note(doubt)
    remember(result, namespace)
    shown = result if points is None else result.out_of(points)
    answer(card_bundle(shown))
    if execution:
        # Without our configuration nbgrader gives full marks to any cell that ends in no number.
        return float(shown.score)
    if counts:
        _save_progress(result)
    return None


def passed(*exercise_ids: str) -> bool:
    """Whether these exercises passed as they now stand. If not, say what a cell waits for."""
    exercises, namespace = [exercise_called(each) for each in exercise_ids], _callers_namespace()
    for exercise in exercises:
        _check_again_if_it_had_passed(exercise, namespace)
    waiting = [exercise for exercise in exercises if not is_usable(exercise.id)]
    if not waiting:
        return True
    if catch_up := serving(namespace):
        catch_up.wait_for(lambda: all(is_usable(exercise.id) for exercise in exercises))
    names = ", ".join(f'"{exercise.title}"' for exercise in waiting[:3])
    names += f" and {len(waiting) - 3} more" if waiting[3:] else ""
    text = f"This cell runs your own work, so it waits for {names}, and for any answer used there. "
    if changed := sorted({f"`{name}`" for each in waiting for name in changed_since(each.id)}):
        text += f"Changed since it was checked: {', '.join(changed)}. "
    show(markup.note_bundle(f"{text}Pass those checks, then run it again.", markup.GREY))
    return False


def stand_in(exercise_id: str, name: str) -> Any:
    """An exercise's working version of some earlier work. A release that drops that calls this."""
    stand_ins = find_exercise(exercise_id).stand_ins
    if name not in stand_ins:
        raise CourseError(
            f"This course has no working version of `{name}` to give. If the call is in a "
            "read-only cell, run `course start` to update the notebook."
        )
    return stand_ins[name]


def _judge_here(exercise: Exercise, namespace: dict[str, Any], copy: str) -> tuple[Result, bool]:
    """The result on the visible inputs, and whether it is one for the student's progress."""

    def attempt() -> Result:
        return with_cell_errors(lambda: judge(exercise, namespace, copy=copy), namespace)

    forget(exercise.id)
    return judge_restored(exercise.id, attempt, namespace)


def _check_again_if_it_had_passed(exercise: Exercise, namespace: dict[str, Any]) -> None:
    """A pass from before a restart is of work that may have changed, so it is not just believed."""
    catch_up = serving(namespace)
    if not catch_up or was_checked(exercise.id) or catch_up.was_interrupted:
        return
    cell = catch_up.cell_of(exercise.id, "check")
    if cell and (cell.shows_pass or (saved_score(exercise) or 0) >= exercise.points):
        with catch_up.announced(f'checking "{exercise.title}" again'):
            result, _ = _judge_here(exercise, namespace, copy_in([cell.source]).number)
            remember(result, namespace)


def saved_score(exercise: Exercise) -> float | None:
    with suppress(CourseError, OSError):
        return read_progress(enclosing_work_folder()).scores.get(exercise.id)
    return None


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


def exercise_called(exercise_id: str) -> Exercise:
    """By its id, or by the number in its heading."""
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
