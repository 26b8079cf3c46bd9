"""Convolution of one channel, as deep-learning libraries define it: the kernel is not flipped."""

import numpy as np

from course.numerics.activations import Array

KERNELS = {
    "vertical edges": np.array([[-1.0, 0, 1], [-2, 0, 2], [-1, 0, 1]]),
    "horizontal edges": np.array([[-1.0, -2, -1], [0, 0, 0], [1, 2, 1]]),
    "diagonal strokes": np.array([[-1.0, -1, 2], [-1, 2, -1], [2, -1, -1]]),
    "blur, 5 × 5": np.full((5, 5), 1 / 25),
}


def feature_map(image: Array, kernel: Array, stride: int = 1, padding: int = 0) -> Array:
    from scipy.ndimage import correlate

    padded = np.pad(np.asarray(image, dtype=float), padding)
    # This origin puts each result at its window's top-left corner.
    sums: Array = correlate(padded, kernel, origin=[-(side // 2) for side in kernel.shape])
    rows, columns = np.subtract(padded.shape, kernel.shape) + 1
    return sums[:rows:stride, :columns:stride]
