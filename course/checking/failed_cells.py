"""An error in a cell itself, and what it means for the result of a check."""

import re
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, replace
from types import FrameType

from course.checking.crashes import UNKNOWN_CRASH, missing_in, recognise, students_line, summary_of
from course.checking.diagnoses.clues import Clues
from course.checking.result import Result
from course.checking.verdicts import KnownError

UNQUOTED_LETTER = KnownError(
    "letter-without-quotes",
    r"(?:^|;\s*)\w+\s*=\s*[(\[]?\s*([a-hA-H])\s*[)\]]?\s*(?:[#;].*)?$",
    "Python looked for a variable of that name, and there is none. If it is an option's letter, it "
    'needs quotes, as in `"a"`.',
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
    cell = next(_cell_frames(error), None)
    place = students_line(error, cell[0].f_globals) if cell else None
    slip = recognise(error, place.clues if place else Clues(text)) or UNKNOWN_CRASH
    letter = re.search(UNQUOTED_LETTER.pattern, text)
    if letter and isinstance(error, NameError) and error.name == letter[1]:
        slip = UNQUOTED_LETTER
    got = f"{summary_of(error)}\nat line {line} of the cell" + (f": `{text}`" if text else "")
    return Failure(slip.id, got, slip.likely, missing_in(error))


def line_in_cell(error: BaseException) -> int | None:
    """The line of the cell itself that was being read or run."""
    lines = (number for _, number in _cell_frames(error))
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


def _cell_frames(error: BaseException) -> Iterator[tuple[FrameType, int]]:
    steps = traceback.walk_tb(error.__traceback__)
    # Some versions of IPython name a cell's code after its line.
    return (step for step in steps if step[0].f_code.co_name.startswith(("<module>", "<cell line")))
