"""Fitting y = wx + b by gradient descent: two parameters, so the whole loss can be drawn."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from course.errors import CourseError
from course.numerics.activations import Array

Step = Callable[[Array, Array, float], Array]

START = np.array([-2.0, -0.5])
BEST = np.array([1.0, -1.0])
LOWEST_LOSS = 0.05
GOAL = 0.06
# A run has diverged once its loss is this many times what it began with.
BLOW_UP = 10


@dataclass(frozen=True)
class Surface:
    """The MSE of a line depends on its inputs only through their mean and spread."""

    mean: float
    spread: float

    @property
    def moments(self) -> Array:
        return np.array([[self.mean**2 + self.spread**2, self.mean], [self.mean, 1.0]])

    def loss(self, parameters: Array) -> Array:
        miss = parameters - BEST
        return LOWEST_LOSS + (miss @ self.moments * miss).sum(axis=-1)

    def gradient(self, parameters: Array) -> Array:
        return 2 * self.moments @ (parameters - BEST)

    @property
    def edge(self) -> float:
        """The learning rate above which descent diverges."""
        return float(1 / np.linalg.eigvalsh(self.moments)[-1])


SURFACES = {
    "round bowl": Surface(0.0, 1.0),
    "valley": Surface(1.0, 0.7),
    "steep valley": Surface(2.0, 1.2),
}


@dataclass(frozen=True)
class Descent:
    surface: str
    rate: float
    path: Array
    losses: Array

    @property
    def diverged(self) -> bool:
        return not self.losses[-1] <= BLOW_UP * self.losses[0]

    @property
    def rising(self) -> bool:
        return self.diverged or bool(self.losses[-1] > self.losses[-2] * (1 + 1e-9))

    @property
    def arrival(self) -> int | None:
        """The first step at which the loss is under the goal."""
        under = np.flatnonzero(self.losses < GOAL)
        return int(under[0]) if under.size else None

    @property
    def overshoots(self) -> bool:
        """Whether the first step went past the lowest point in its direction."""
        before, after = map(SURFACES[self.surface].gradient, self.path[:2])
        return bool(before @ after < 0)


def fit_line(surface: str, rate: float, steps: int, own: Step | None = None) -> Descent:
    """Descend from `START`, with the student's `own` step if given, until done or diverged."""
    ground, path = SURFACES[surface], [START]
    limit = BLOW_UP * ground.loss(START)
    while len(path) <= steps and ground.loss(path[-1]) <= limit:
        here, slope = path[-1].copy(), ground.gradient(path[-1])
        moved = own(here, slope, rate) if own else here - slope * rate
        if (count := np.size(moved)) != 2:
            raise CourseError(f"`gradient_step` was given 2 parameters, but returned {count}.")
        path.append(np.array(moved, dtype=float).reshape(2))
    return Descent(surface, rate, np.array(path), ground.loss(np.array(path)))
