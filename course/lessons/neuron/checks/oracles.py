"""Inputs to try, and right values reached by another route than the lesson's."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course.numerics.activations import ACTIVATIONS, Array

Layers = Sequence[tuple[NDArray[Any], NDArray[Any]]]
TENTHS = np.array([*range(2, 10), *range(11, 30)])


def numbers(rng: np.random.Generator, *shape: int) -> Array:
    """Tenths from 0.2 to 2.9, about half of them negative. A 0 or a 1 would hide a slip."""
    sizes = rng.choice(TENTHS, shape) / 10
    signs = rng.permutation(np.resize([1, -1], sizes.size)).reshape(shape)
    return sizes * signs


def network(rng: np.random.Generator, sizes: Sequence[int]) -> Layers:
    return [(numbers(rng, inputs, units), numbers(rng, units)) for inputs, units in pairwise(sizes)]


def affine(X: Any, W: Any, b: Any) -> Array:
    return np.tensordot(X, W, axes=1) + b


def rectified(z: Any) -> Array:
    return ACTIVATIONS["ReLU"].function(np.asarray(z))


def logistic(z: Any) -> Array:
    return ACTIVATIONS["sigmoid"].function(np.asarray(z))


def scores(X: Any, layers: Layers) -> Array:
    """The last layer's pre-activations, with ReLU between layers."""
    *hidden, last = layers
    return affine(rectified(scores(X, hidden)) if hidden else X, *last)
