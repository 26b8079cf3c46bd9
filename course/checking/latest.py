"""Each exercise's latest result in this kernel. A lesson's cell asks before it uses an answer."""

from course.checking.result import Result

_latest: dict[str, Result] = {}


def remember(result: Result) -> None:
    _latest[result.exercise] = result


def is_usable(exercise_id: str) -> bool:
    """Whether the answer was right without stand-ins, which a lesson's cell does not have."""
    result = _latest.get(exercise_id)
    return result is not None and result.status == "right" and not result.assisted
