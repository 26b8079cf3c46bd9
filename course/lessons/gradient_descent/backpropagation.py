"""Starting a dense network, finding its gradients and descending them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from course.numerics.activations import ACTIVATIONS, Array
from course.numerics.forward_pass import Pairs

Initialiser = Callable[[int, int, np.random.Generator], Array]


def _normal(spread: Callable[[int, int], float]) -> Initialiser:
    return lambda rows, columns, rng: spread(rows, columns) * rng.standard_normal((rows, columns))


INITIALISERS = {
    "Glorot": _normal(lambda inputs, units: (2 / (inputs + units)) ** 0.5),
    "He": _normal(lambda inputs, _: (2 / inputs) ** 0.5),
    "small (0.05)": _normal(lambda *_: 0.05),
    "large (0.5)": _normal(lambda *_: 0.5),
}


def new_network(sizes: Sequence[int], initialiser: Initialiser, rng: np.random.Generator) -> Pairs:
    return [(initialiser(inputs, units, rng), np.zeros(units)) for inputs, units in pairwise(sizes)]


def gradients(network: Pairs, trail: Pairs, signal: Array, activation: str = "ReLU") -> Pairs:
    """Each layer's (dW, db), given the loss's gradient at the network's output."""
    signals = [signal]
    for (weights, _), (_, z) in zip(network[:0:-1], trail[-2::-1], strict=True):
        signals.append(signals[-1] @ weights.T * ACTIVATIONS[activation].slope(z))
    return [(a.T @ s, s.sum(0)) for (a, _), s in zip(trail, signals[::-1], strict=True)]


def descend(network: Pairs, slopes: Pairs, rate: float) -> Pairs:
    layers = zip(network, slopes, strict=True)
    return [(w - rate * dw, b - rate * db) for (w, b), (dw, db) in layers]


def shuffled_batches(rows: int, size: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    yield from np.split(rng.permutation(rows), range(size, rows, size))


def finite_differences(loss: Callable[[Array], Any], at: Array, nudge: float = 1e-6) -> Array:
    """The gradient found with no calculus, which makes it a fair judge of backpropagation."""
    nudges = nudge * np.eye(at.size).reshape(at.size, *at.shape)
    rises = [loss(at + each) - loss(at - each) for each in nudges]
    return np.reshape(rises, at.shape) / (2 * nudge)
