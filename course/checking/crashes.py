"""Explaining an exception in terms of the student's own line."""

import linecache
import re
import traceback
from collections.abc import Sequence
from typing import Any

from course.checking.verdicts import KnownError, Wrong

COMMON_ERRORS = (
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


def students_line(error: BaseException, namespace: dict[str, Any]) -> str:
    """Where the student's own code last was when `error` arose; empty if it was not running."""
    place = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is namespace:
            text = linecache.getline(frame.f_code.co_filename, number).strip()
            place = f"line {number}, in `{frame.f_code.co_name}`" + (f": `{text}`" if text else "")
    return place


def explain(error: BaseException, place: str, known: Sequence[KnownError]) -> Wrong:
    # Keras colours its messages and appends every argument of the failing call.
    message = re.sub(r"\x1b\[[0-9;]*m", "", f"{type(error).__name__}: {error}")
    summary = " ".join(message.split("Arguments received by")[0].split())[:300]
    got = f"{summary}\nat {place}" if place else summary
    for candidate in (*known, *COMMON_ERRORS):
        if re.search(candidate.pattern, message, re.DOTALL):
            return Wrong(candidate.id, got=got, likely=candidate.likely)
    if place:
        likely = "Your code stopped on that line. Print the values and shapes that it uses."
        return Wrong("crashed", got=got, likely=likely)
    likely = "The check could not use your answer. Compare its type and shape with the task's."
    return Wrong("unusable", got=got, likely=likely)
