"""Inputs that are short enough to read on a card, and results that come as several values."""

from collections.abc import Sequence
from typing import Any

from course.checking import Attempt, Wrong, brief
from course.numerics.activations import Array


def draw(attempt: Attempt, *shape: int, largest: float = 2.0) -> Array:
    """One decimal place, either sign, and never so near zero that a slip could hide."""
    sizes = attempt.rng.uniform(0.3, largest, shape).round(1)
    return sizes * attempt.rng.choice([-1, 1], shape)


def unpack(result: Any, names: Sequence[str]) -> list[Any]:
    several = isinstance(result, list | tuple) or getattr(result, "ndim", 0) > 1
    if not several or len(result) != len(names):
        likely = f"Return {len(names)} values, in this order: `{', '.join(names)}`."
        raise Wrong("wrong-number-of-results", got=brief(result), likely=likely)
    return list(result)
