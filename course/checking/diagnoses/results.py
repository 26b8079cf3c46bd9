"""A result that holds the right numbers in another form: rounded, cut short or reordered."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course.checking.values import close, to_array
from course.checking.verdicts import Mistake, Wrong

Array = NDArray[np.float64]
MOST_PLACES = 8
MOST_RESULTS = 6
ELSEWHERE = (
    "The value wanted here is among your results, but in another place. Return them in the order "
    "that the task gives."
)


def is_rounded(got: Array, expected: Array, places: int) -> bool:
    """Whether `got` is `expected` at so many decimal places, and something is left of it."""
    # Half a step either way, since Python, NumPy and float32 settle a tie differently.
    is_near = close(got, expected, 0, 0.5001 / 10**places)
    return is_near and bool(np.any(got)) and close(got, got.round(places), 2e-7, 0)


def near_misses(got: Array, expected: Array, returned: Sequence[Any]) -> Iterator[Mistake]:
    """The general slips that give `got`. `returned` is the results of the call that it is from."""
    if _is_distinctive(expected) and is_among(got, returned) and is_among(expected, returned):
        yield Mistake("wrong-order", got, ELSEWHERE)
    if close(got, np.trunc(expected)) and _is_telling(got):
        likely = (
            "These are the right values with their decimals cut off, which is what `int`, `//` "
            "and storing them in an array of integers do. `np.vectorize` makes such an array if "
            "its first result is an integer, such as `0`."
        )
        yield Mistake("decimals-cut-off", got, likely)
    for places in range(MOST_PLACES):
        if is_rounded(got, expected, places) and _is_telling(np.round(got * 10**places)):
            to = f"{places} decimal place{'s' * (places > 1)}" if places else "whole numbers"
            likely = f"This is right, but rounded to {to}. Return it unrounded."
            yield Mistake("rounded", got, likely)
    if not _is_distinctive(expected):
        return
    if got.ndim == 2 and min(got.shape) > 1 and close(got.T, expected):
        likely = "These are the right values, transposed: rows and columns have changed places."
        yield Mistake("transposed", got, likely)
    if got.shape == expected.shape and close(np.sort(got, None), np.sort(expected, None)):
        yield Mistake("wrong-order", got, "These are the right values, in another order.")


def is_among(value: Array, returned: Sequence[Any]) -> bool:
    """Whether it is one of the few results of a call."""
    for each in returned if len(returned) <= MOST_RESULTS else ():
        with suppress(Wrong):
            is_plain = isinstance(each, np.ndarray | np.generic | list | int | float)
            if is_plain and close(np.squeeze(to_array(each)), np.squeeze(value), atol=1e-5):
                return True
    return False


def _is_telling(whole_numbers: Array) -> bool:
    """Whether they have enough digits between them not to match by chance."""
    sizes = np.unique(np.abs(whole_numbers[np.isfinite(whole_numbers)]))
    return sum(len(f"{size:.0f}") for size in sizes[:9] if size) >= 2


def _is_distinctive(values: Array) -> bool:
    """A few counts, or some zeros and ones, could turn up in another place by chance."""
    return len(np.unique(values)) > 2 or not close(values, np.round(values))
