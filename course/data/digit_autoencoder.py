"""An autoencoder with a code of two numbers, made by `tools/train_digit_autoencoder.py`."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from course.data.bundled import FILES

WEIGHTS_FILE = FILES / "digit_autoencoder.npz"


class DigitAutoencoder(NamedTuple):
    codes: NDArray[np.float32]
    """Where the encoder puts the first test digits, which it did not train on."""
    labels: NDArray[np.int64]
    decoder: list[tuple[NDArray[np.float64], NDArray[np.float64]]]
    """`(W, b)` pairs: ReLU in the hidden layers, then a sigmoid for each of 784 pixels."""


@cache
def digit_autoencoder() -> DigitAutoencoder:
    with np.load(WEIGHTS_FILE) as archive:
        arrays = [archive[name].astype(float) for name in archive if name.startswith("decoder")]
        decoder = list(zip(arrays[::2], arrays[1::2], strict=True))
        return DigitAutoencoder(archive["codes"], archive["labels"], decoder)
