"""A quicker way to feed a small table to `fit`."""

from typing import Any

import numpy as np


def fast_batches(x: Any, y: Any, batch_size: int = 32, *, shuffle_seed: int | None = None) -> Any:
    """Batches of (x, y) as a `tf.data.Dataset`, reshuffled each epoch if given a seed.

    On a few hundred rows `fit` spends most of each epoch tuning its input pipeline again. This
    data set has that tuning turned off; the training itself is the same.
    """
    import tensorflow as tf

    rows = tf.data.Dataset.from_tensor_slices((np.asarray(x, "float32"), np.asarray(y)))
    if shuffle_seed is not None:
        rows = rows.shuffle(len(x), seed=shuffle_seed)
    options = tf.data.Options()
    options.autotune.enabled = False
    options.experimental_optimization.apply_default_optimizations = False
    return rows.batch(batch_size).with_options(options)
