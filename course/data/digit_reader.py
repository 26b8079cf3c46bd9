"""A small trained network, made by `tools/train_digit_reader.py` from the training digits."""

import numpy as np
from numpy.typing import NDArray

from course.data.bundled import FILES

WEIGHTS_FILE = FILES / "digit_reader.npz"


def digit_reader() -> list[tuple[NDArray[np.float32], NDArray[np.float32]]]:
    """The `(W, b)` pairs of a 784 → 32 → 16 → 10 network.

    It takes rows of pixels from 0 to 1, uses ReLU in its hidden layers and gives a score per digit.
    """
    with np.load(WEIGHTS_FILE) as archive:
        arrays = [archive[name] for name in archive.files]
    return list(zip(arrays[::2], arrays[1::2], strict=True))
