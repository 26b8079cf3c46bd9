"""Drawing inputs for this module's checks and drills."""

from collections.abc import Callable

import numpy as np

from course.checking import Problem
from course.numerics.activations import Array


def small_numbers(rng: np.random.Generator, *shape: int, size: float = 1.0) -> Array:
    """One decimal place, and never zero, which would hide a missing term."""
    return np.round(rng.uniform(0.2, size, shape) * rng.choice([-1, 1], shape), 1)


def unambiguous(
    make: Callable[[np.random.Generator], Problem],
) -> Callable[[np.random.Generator], Problem]:
    """Draw until the answer and every slip can be told apart."""

    def draw(rng: np.random.Generator) -> Problem:
        while True:
            problem = make(rng)
            values = np.sort([problem.answer, *(slip.value for slip in problem.mistakes)])
            if np.diff(values).min() > 2 * problem.tolerance:
                return problem

    return draw
