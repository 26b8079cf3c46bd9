"""Reading the tables, tuples and dictionaries that this module's answers return."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from course.checking import Problem, Wrong, brief

REPORTED_PLACES = 2
"""A score is there to be read, so an answer may round it this far."""


def as_table(value: Any, columns: Sequence[str]) -> Any:
    import pandas as pd

    if not isinstance(value, pd.DataFrame):
        raise Wrong(
            "not-a-table",
            got=f"a `{type(value).__name__}`",
            likely="The result should be a DataFrame: whole rows, with all their columns.",
        )
    if missing := [name for name in columns if name not in value.columns]:
        raise Wrong(
            "columns-lost",
            got=f"a table without {brief(missing)}",
            likely="Every column should keep its name. A column may have been dropped, or a join "
            "may have found it in both tables and added `_x` and `_y` to its name.",
        )
    return value


def unpacked(value: Any, *names: str) -> list[Any]:
    """The items of a returned tuple, which must be as many as `names`."""
    several = isinstance(value, Sequence) and not isinstance(value, str)
    if not (several or getattr(value, "ndim", 0) > 0) or len(value) != len(names):
        raise Wrong(
            "wrong-number-of-results",
            got=f"{len(value)} results" if several else f"one `{type(value).__name__}`",
            likely=f"Return {len(names)} things, separated by commas: {', '.join(names)}.",
        )
    return list(value)


def entry(value: Any, key: str) -> Any:
    if not isinstance(value, Mapping) and not hasattr(value, "keys"):
        raise Wrong("not-a-dictionary", got=brief(value), likely="Return a dictionary.")
    if key not in value:
        raise Wrong(
            "missing-key",
            got=f"a dictionary without `{key!r}`",
            likely="Use every key that the task lists, spelled the same way.",
        )
    return value[key]


def is_clear(problem: Problem) -> bool:
    """Whether the answer and every known mistake can be told apart."""
    values = np.sort([problem.answer, *(mistake.value for mistake in problem.mistakes)])
    return bool(np.all(np.diff(values) > 3 * problem.tolerance))
