"""The element-by-element activations and their slopes, by the names that labs show."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

LEAK = 0.1


class Activation(NamedTuple):
    """Both are functions of the pre-activation z."""

    function: Callable[[Array], Array]
    slope: Callable[[Array], Array]


def sigmoid(z: Array) -> Array:
    """Written with tanh, which cannot overflow."""
    return 0.5 + 0.5 * np.tanh(z / 2)


ACTIVATIONS = {
    "linear": Activation(lambda z: z, np.ones_like),
    "sigmoid": Activation(sigmoid, lambda z: 0.25 / np.cosh(z / 2) ** 2),
    "tanh": Activation(np.tanh, lambda z: 1 - np.tanh(z) ** 2),
    "ReLU": Activation(lambda z: z.clip(min=0), lambda z: np.where(z > 0, 1.0, 0.0)),
    "leaky ReLU": Activation(
        lambda z: np.where(z > 0, z, LEAK * z), lambda z: np.where(z > 0, 1.0, LEAK)
    ),
}
