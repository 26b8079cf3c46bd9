"""The digits that a whole training run is checked on. They are made when this is first imported."""

import numpy as np

from course.lessons.gradient_descent.small_digits import small_digits

# The notebook's own split, so that the test set stays unopened until its last cell.
TRAINING_ROWS = 18_000

_pixels, _labels = small_digits("train", np.float32)  # Half as much to send.
X, X_HELD_OUT = np.split(_pixels, [TRAINING_ROWS])
LABELS, LABELS_HELD_OUT = np.split(_labels, [TRAINING_ROWS])
