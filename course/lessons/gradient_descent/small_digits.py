"""The digits at half size, which a NumPy network learns in a fraction of a second."""

import numpy as np
from numpy.typing import NDArray

from course.data.bundled import Split, digits


def small_digits(
    split: Split = "train", dtype: type = float
) -> tuple[np.ndarray, NDArray[np.int64]]:
    """Rows of 14 × 14 = 196 pixels from 0 to 1, each the mean of four, and their labels."""
    images, labels = digits(split)
    tall = np.add(images[:, ::2], images[:, 1::2], dtype=np.uint16)
    sums = (tall[:, :, ::2] + tall[:, :, 1::2]).reshape(len(images), -1)
    return np.divide(sums, 4 * 255, dtype=dtype), labels
