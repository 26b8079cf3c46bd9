"""An exception that arose at the other end of the link."""

from dataclasses import astuple
from typing import Any

from course.checking.crashes import ErrorElsewhere, Place, missing_in, text_of
from course.checking.diagnoses.clues import LONGEST_STATEMENT, Clues

# What a check or an answer may want to catch. A `StopIteration` would cut a check's loop short.
CAUGHT = (AttributeError, IndexError, KeyError, NotImplementedError, OverflowError, TypeError)
KINDS: dict[str, type[Exception]] = {kind.__name__: kind for kind in (*CAUGHT, ValueError)}
LONGEST_TEXT = 5000


def report(error: BaseException, place: Place | None = None) -> dict[str, Any]:
    return {
        "name": type(error).__name__,
        "kind": next((name for name, kind in KINDS.items() if isinstance(error, kind)), ""),
        "text": text_of(error)[:LONGEST_TEXT],
        "missing": missing_in(error),
        "place": place and astuple(place),
        "verdict": error.verdict if isinstance(error, ErrorElsewhere) else None,
    }


def rebuild(name: str, kind: str, text: str, missing: str, place: Any, verdict: Any) -> Exception:
    """An exception of the same name and message as the one reported."""
    bases = (ErrorElsewhere, KINDS[kind]) if kind else (ErrorElsewhere,)
    error: ErrorElsewhere = type(name, bases, {})(str(text)[:LONGEST_TEXT])
    error.missing, error.verdict = str(missing), verdict
    if place:
        line, function, source, clues = place
        clues = Clues(*(str(each)[:LONGEST_STATEMENT] for each in clues))
        error.place = Place(int(line), str(function), str(source), clues)
    return error
