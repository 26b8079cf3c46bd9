"""The four optimisers, as generators: each yields the parameters after one more update."""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np

from course.numerics.activations import Array

Gradient = Callable[[Array], Array]
Optimiser = Callable[[Gradient, Array, float], Iterator[Array]]

EPSILON = 1e-7


def sgd(gradient: Gradient, at: Array, rate: float) -> Iterator[Array]:
    return momentum(gradient, at, rate, keep=0.0)


def momentum(gradient: Gradient, at: Array, rate: float, keep: float = 0.9) -> Iterator[Array]:
    push = np.zeros_like(at)
    while True:
        push = keep * push + gradient(at)
        at = at - rate * push
        yield at


def rmsprop(gradient: Gradient, at: Array, rate: float) -> Iterator[Array]:
    square = np.zeros_like(at)
    while True:
        slope = gradient(at)
        square += 0.1 * (slope**2 - square)
        at = at - rate * slope / np.sqrt(square + EPSILON)
        yield at


def adam(gradient: Gradient, at: Array, rate: float) -> Iterator[Array]:
    mean, square = np.zeros_like(at), np.zeros_like(at)
    for update in count(1):
        slope = gradient(at)
        # These shares keep both averages unbiased from the start, so no correction follows.
        mean += (slope - mean) * (0.1 / (1 - 0.9**update))
        square += (slope**2 - square) * (0.001 / (1 - 0.999**update))
        at = at - rate * mean / (np.sqrt(square) + EPSILON)
        yield at


OPTIMISERS: dict[str, Optimiser] = {
    "SGD": sgd,
    "momentum": momentum,
    "RMSprop": rmsprop,
    "Adam": adam,
}
