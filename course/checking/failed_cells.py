"""An error in a cell itself, and what it means for the result of a check."""

import re
import traceback
from dataclasses import dataclass, replace

from course.checking.crashes import UNKNOWN_CRASH, missing_in, recognise, summary_of
from course.checking.result import Result
from course.checking.verdicts import KnownError

UNQUOTED_LETTER = KnownError(
    "letter-without-quotes",
    r"\w+\s*=\s*[(\[]?\s*([a-hA-H])\s*[)\]]?\s*(?:[#;].*)?$",
    'An option\'s letter needs quotes, as in `"a"`. Without them Python looks for a variable.',
)
LONGEST_LINE = 200


@dataclass(frozen=True)
class Failure:
    """No check was running, so all of this may be shown in feedback."""

    mistake: str
    got: str
    likely: str
    missing: str = ""


def diagnose(error: BaseException, source: str, line: int) -> Failure:
    """Explain the error that stopped a cell at `line`."""
    text = "".join(source.split("\n")[line - 1 : line]).strip()[:LONGEST_LINE]
    slip = recognise(error) or UNKNOWN_CRASH
    letter = re.search(UNQUOTED_LETTER.pattern, text)
    if letter and isinstance(error, NameError) and error.name == letter[1]:
        slip = UNQUOTED_LETTER
    got = f"{summary_of(error)}\nat line {line} of the cell" + (f": `{text}`" if text else "")
    return Failure(slip.id, got, slip.likely, missing_in(error))


def line_in_cell(error: BaseException) -> int | None:
    """The line of the cell itself that was being read or run."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = (number for frame, number in frames if frame.f_code.co_name == "<module>")
    return next(lines, error.lineno if isinstance(error, SyntaxError) else None)


def caused_by(result: Result, failure: Failure) -> Result:
    """The result of an answer that is missing because its cell failed."""
    return replace(
        result,
        status="partly right" if result.score else "crashed",
        mistake=failure.mistake,
        tried="",
        got=failure.got,
        cause=failure.got,
        likely=failure.likely,
        missing=failure.missing,
        next_step="Fix that line, run its cell, and then run the check again.",
    )


def beside(result: Result, failure: Failure) -> Result:
    """The result of an answer that stands although another line of its cell failed."""
    error = failure.got.replace("\n", ", ")
    return result.with_note(f"Another line failed. {error}. {failure.likely}")
