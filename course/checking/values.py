"""Reading answers in whatever form they come, and showing them briefly."""

import re
import reprlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course.checking.verdicts import Wrong

LONGEST_VALUE = 240


def to_array(value: Any, what: str = "The result") -> NDArray[np.float64]:
    """Convert a list, array, Series, tensor or variable of numbers to a float array."""
    try:
        if value is None or value is Ellipsis:
            raise TypeError
        return np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        likely = f"{what} should be made of numbers, but {_why_not_numeric(value)}."
        raise Wrong("not-numeric", got=brief(value), likely=likely) from None


def _why_not_numeric(value: Any) -> str:
    if isinstance(value, str):
        return "it is text. Write it without quotes or units"
    if callable(value):
        return "it is a function or method. Call it, with brackets after its name"
    if isinstance(value, list | tuple):
        return "its items are not all numbers, or its rows differ in length"
    return f"it is a `{type(value).__name__}`"


def to_number(value: Any, what: str = "The result") -> float:
    """Convert anything that holds exactly one number."""
    array = to_array(value, what)
    if array.size == 1:
        return float(array.item())
    if isinstance(value, tuple) and all(isinstance(item, int) for item in value):
        raise Wrong(
            "comma-in-number",
            got=brief(value),
            likely="Python reads a comma as a separator between values. "
            "Give one number: decimals with a point, and large numbers without commas.",
        )
    raise Wrong(
        "not-one-number",
        got=brief(value),
        likely=f"{what} should be one number, but it holds several or none.",
    )


def close(got: Any, expected: Any, rtol: float = 1e-4, atol: float = 1e-6) -> bool:
    """Compare without broadcasting. The defaults leave room for float32 arithmetic."""
    got, expected = np.asarray(got, dtype=float), np.asarray(expected, dtype=float)
    if got.size == expected.size == 1:
        got, expected = got.reshape(()), expected.reshape(())
    return got.shape == expected.shape and np.allclose(got, expected, rtol, atol, equal_nan=True)


def brief(value: Any) -> str:
    """A short, one-line rendering for a result card."""
    if isinstance(value, bool | np.bool_ | int | np.integer):
        text = str(value)
    elif isinstance(value, float | np.floating):
        text = f"{value:.6g}"
    elif isinstance(value, list | tuple):
        items = [brief(item) for item in value[:8]] + ["..."] * (len(value) > 8)
        text = ", ".join(items)
        text = f"[{text}]" if isinstance(value, list) else f"({text}{',' * (len(value) == 1)})"
    elif hasattr(value, "__array__") and hasattr(value, "shape") and None not in value.shape:
        array = np.asarray(value)
        if array.size > 16:
            text = f"<{'table' if hasattr(value, 'columns') else 'array'} of shape {array.shape}>"
        elif array.dtype.kind in "biuf":
            text = np.array2string(array, separator=", ", formatter={"all": brief})
        else:
            text = str(array.tolist())
    elif callable(value) or type(value).__repr__ is object.__repr__:
        text = getattr(value, "__name__", type(value).__name__)
    else:
        text = repr(value) if isinstance(value, str) else reprlib.repr(value)
    text = re.sub(r"\s+", " ", text)
    return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + "..."
