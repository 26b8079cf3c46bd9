"""A Keras network for labs, which starts the same every time without using the notebook's seed."""

from collections.abc import Sequence
from typing import Any


def seeded_network(sizes: Sequence[int], loss: Any, learning_rate: float = 0.001) -> Any:
    """ReLU layers and a linear output, compiled with Adam. `sizes` begins with the input's."""
    import keras

    tensor = inputs = keras.Input((sizes[0],))
    for depth, units in enumerate(sizes[1:], start=1):
        activation = "relu" if depth < len(sizes) - 1 else None
        start = keras.initializers.GlorotUniform(seed=depth)
        tensor = keras.layers.Dense(units, activation, kernel_initializer=start)(tensor)
    model = keras.Model(inputs, tensor)
    model.compile(keras.optimizers.Adam(learning_rate), loss)
    return model
