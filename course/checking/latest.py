"""Each exercise's latest result in this kernel. A lesson's cell asks before it uses an answer."""

from course.checking.result import Result

_latest: dict[str, Result] = {}


def remember(result: Result) -> None:
    _latest[result.exercise] = result


def is_usable(exercise_id: str) -> bool:
    return exercise_id in _latest and _latest[exercise_id].is_usable
