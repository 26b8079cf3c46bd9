"""Training a compiled Keras model with each epoch as one TensorFlow graph.

On a small table `fit` spends nearly all its time between batches, and in preparing each new model.
This makes the same updates, through the model's own `train_step`, without returning to Python.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = tuple[NDArray[Any], NDArray[Any]]


class TracedEpochs:
    """One model, traced once, that can be trained afresh at any rate and batch size."""

    def __init__(self, model: Any, training: Rows, validation: Rows) -> None:
        import tensorflow as tf

        self._model = model
        self._x, self._y, self._x_val, self._y_val = (
            tf.constant(array, "float32") for array in (*training, *validation)
        )
        # Variables cannot be made inside the loop, so one eager step builds the loss and metrics.
        model.test_step((self._x[:2], self._y[:2]))
        if not model.optimizer.built:
            model.optimizer.build(model.trainable_variables)
        variables = (*model.variables, *model.optimizer.variables)
        self._start = [(variable, variable.numpy()) for variable in variables]
        self._epoch = tf.function(self._one_epoch, autograph=False).get_concrete_function(
            tf.TensorSpec([None], "int64"), tf.TensorSpec([], "int32")
        )

    def restart(self, learning_rate: float) -> None:
        """Return to the first weights, with an optimiser that remembers nothing."""
        for variable, value in self._start:
            variable.assign(value)
        self._model.optimizer.learning_rate = learning_rate

    def run(
        self, epochs: int, batch_size: int, rng: np.random.Generator
    ) -> Iterator[tuple[float, NDArray[np.float32]]]:
        """After each epoch, its mean training loss and the outputs for the validation rows."""
        for _ in range(epochs):
            loss, predictions = self._epoch(rng.permutation(len(self._x)), np.int32(batch_size))
            yield float(loss), predictions.numpy()

    def _one_epoch(self, order: Any, batch_size: Any) -> tuple[Any, Any]:
        import tensorflow as tf

        def update(start: Any) -> list[Any]:
            rows = order[start : start + batch_size]
            self._model.train_step((tf.gather(self._x, rows), tf.gather(self._y, rows)))
            return [start + batch_size]

        self._model.reset_metrics()
        tf.while_loop(lambda start: start < tf.size(order), update, [0])
        return self._model.get_metrics_result()["loss"], self._model(self._x_val, training=False)
