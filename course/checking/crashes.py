"""Explaining an exception in terms of the student's own line."""

import linecache
import re
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from course.checking.verdicts import KnownError, Wrong

UNKNOWN_CRASH = KnownError(
    "crashed", "", "Your code stopped on that line. Print the values and shapes that it uses."
)
UNUSABLE = KnownError(
    "unusable",
    "",
    "The check could not use your answer. Compare its type and shape with the task's.",
)
COMMON_ERRORS = (
    KnownError(
        "pasted-minus",
        r"invalid character .*U\+(2212|201[0-5])",
        "That minus sign was pasted from text, and Python does not know it. Type `-` in its place.",
    ),
    KnownError(
        "pasted-quotes",
        r"invalid character .*U\+(201[89A-F]|00B4|00[AB]B)",
        'Those curly quotes were pasted from text. Delete them and type straight ones: `"`.',
    ),
    KnownError(
        "pasted-space",
        r"invalid non-printable character",
        "The line holds an invisible character, pasted from text. Delete the line and type it.",
    ),
    KnownError(
        "pasted-character",
        r"^SyntaxError: invalid character",
        "That sign was pasted from text, and Python does not know it. Type `*` to multiply, `/` to "
        "divide, `**` for a power and `...` for dots.",
    ),
    KnownError(
        "unclosed-bracket",
        r"^SyntaxError: '.' was never closed",
        "A bracket opens on that line and is never closed. Add the closing one.",
    ),
    KnownError(
        "unmatched-bracket",
        r"^SyntaxError: (unmatched|closing parenthesis)",
        "A closing bracket on that line has no opening one of its kind. Pair them up.",
    ),
    KnownError(
        "unclosed-quote",
        r"^SyntaxError: unterminated",
        "A quote opens on that line and is never closed. Put the same kind at both ends.",
    ),
    KnownError(
        "indentation",
        r"^(Indentation|Tab)Error",
        "The spaces at the start of that line do not fit. Indent the lines inside a `def`, `if` or "
        "`for` by four spaces more than it, and no others.",
    ),
    KnownError(
        "syntax-error",
        r"^SyntaxError",
        "Python cannot read that line. Look for a missing colon, comma or operator, and for words "
        "or units that need a `#` before them.",
    ),
    KnownError(
        "old-keras-import",
        r"^(Import|ModuleNotFound)Error: (No module named|cannot import name .* from) "
        r"'(tensorflow\.)?keras[.']",
        "Keras 3 has nothing by that name: such imports usually come from tutorials for Keras 2. "
        "Delete the line, and use what the lesson imports.",
    ),
    KnownError(
        "missing-module",
        r"^ModuleNotFoundError",
        "Python cannot find that module. If it is a file of your own, paste its code into the "
        "notebook in place of the import. Otherwise check the spelling: marking has only the "
        "course's packages.",
    ),
    KnownError(
        "missing-file",
        r"^FileNotFoundError",
        "That file is not there. Marking sees only what is handed in, so put what you need from "
        "the file into the notebook.",
    ),
    KnownError(
        "asks-for-input",
        r"^(EOFError: EOF when reading a line|StdinNotImplementedError)",
        "Nobody is there to answer `input()` when the notebook is marked. Write the value in.",
    ),
    KnownError(
        "scalar-if",
        r"truth value of an? (array|Series)",
        "`if`, `and`, `or` and the built-in `max` need one true-or-false value, but they were "
        "given a whole array. Use a NumPy function that works element by element.",
    ),
    KnownError(
        "scalar-function",
        r"only (0-dimensional|length-1|size-1) arrays can be converted",
        "Something here takes one number at a time, as `float` and the `math` functions do, but "
        "it was given an array. NumPy's functions work on whole arrays.",
    ),
    KnownError(
        "matmul-shapes",
        r"matmul: Input operand|shapes .* not aligned",
        "In a matrix product the left side needs as many columns as the right side has rows. "
        "Write down both shapes, then check the order and any transpose.",
    ),
    KnownError(
        "broadcast-shapes",
        r"could not be broadcast|non-broadcastable",
        "`+`, `-`, `*` and `/` work element by element, and these two shapes do not line up. "
        "Print both shapes. If you meant a matrix product, that is `@`.",
    ),
    KnownError(
        "caret-for-power",
        r"bitwise_xor|unsupported operand type\(s\) for \^",
        "In Python `^` is not a power. Use `**`.",
    ),
    KnownError(
        "shape-without-comma",
        r"Cannot convert '\d+' to a shape",
        "A shape is a tuple. Brackets alone do not make one: a single size needs a comma after it.",
    ),
    KnownError(
        "old-lr-argument",
        r"not recognized: \{'lr'",
        "`lr=` comes from old tutorials. Keras 3 calls it `learning_rate=`.",
    ),
    KnownError(
        "metrics-not-a-list",
        r"Expected `metrics` argument to be a list",
        "`metrics` takes a list, even for a single metric.",
    ),
    KnownError(
        "left-blank",
        r"[Ee]llipsis",
        "A `...` from the starter code is still there, in this cell or in one that it uses.",
    ),
    KnownError(
        "no-such-attribute",
        r"^AttributeError",
        "The value before the dot has nothing by that name. Check the spelling, and print the "
        "value's `type`: it may not be what you expect.",
    ),
    KnownError(
        "not-callable",
        r"object is not callable",
        "Round brackets follow something that is not a function. Either a `*` is missing, or a "
        "function's name has been reused for a value: rename it, and rerun the function's cell.",
    ),
    KnownError(
        "undefined-name",
        r"^(NameError|UnboundLocalError)",
        "That name has no value here. Check its spelling, and that the cell that defines it has "
        "run since the kernel last started.",
    ),
)


@dataclass(frozen=True)
class Place:
    """A line of the student's code, numbered within its cell."""

    line: int
    function: str
    text: str

    @property
    def quoted(self) -> str:
        return f": `{self.text}`" if self.text else ""


class ErrorElsewhere(Exception):
    """Stands for an error at the other end of the link between a check and a notebook."""

    place: Place | None = None
    missing = ""
    verdict: int | None = None
    """The number of the check's own verdict, if it was a lent function that gave one."""

    def __str__(self) -> str:
        return str(self.args[0])


def students_line(error: BaseException, namespace: dict[str, Any]) -> Place | None:
    """Where the student's own code last was when `error` arose, if it was running."""
    place = None
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is namespace:
            text = linecache.getline(frame.f_code.co_filename, number).strip()
            place = Place(number, frame.f_code.co_name, text)
    return place


def explain(error: BaseException, place: Place | None, known: Sequence[KnownError]) -> Wrong:
    """Diagnose an exception that arose while a check was running."""
    got, cause = summary_of(error), ""
    if place:
        got += f"\nat line {place.line}, in `{place.function}`{place.quoted}"
        # The message may quote the inputs, which the student's own line cannot.
        cause = f"{type(error).__name__[:40]} at line {place.line} of your cell{place.quoted}"
    slip = recognise(error, known) or (UNKNOWN_CRASH if place else UNUSABLE)
    return Wrong(slip.id, got=got, likely=slip.likely, cause=cause, missing=missing_in(error))


def recognise(error: BaseException, known: Sequence[KnownError] = ()) -> KnownError | None:
    """The first known slip that gives this error."""
    message = _message(error)
    slips = (*known, *COMMON_ERRORS)
    return next((slip for slip in slips if re.search(slip.pattern, message, re.DOTALL)), None)


def summary_of(error: BaseException) -> str:
    """The error's type and message on one line. Keras appends every argument of the call."""
    return " ".join(_message(error).split("Arguments received by")[0].split())[:300]


def missing_in(error: BaseException) -> str:
    """The module or file that the error says is not there."""
    if isinstance(error, ErrorElsewhere):
        return error.missing
    if isinstance(error, ModuleNotFoundError):
        return str(error.name or "")
    if isinstance(error, FileNotFoundError):
        # NumPy names the file only in its message.
        return str(error.filename or str(error).removesuffix(" not found."))
    return ""


def text_of(error: BaseException) -> str:
    return str(error.msg if isinstance(error, SyntaxError) else error)


def _message(error: BaseException) -> str:
    """The error's type and message, without the colours that Keras adds."""
    return re.sub(r"\x1b\[[0-9;]*m", "", f"{type(error).__name__}: {text_of(error)}")
