"""Training a compiled Keras model with each epoch as one TensorFlow graph.

On a small table `fit` spends little of its time on arithmetic. It traces every new model into a
graph, then returns to Python after each batch. Here a model is traced once, a whole epoch is one
call, and a new run only resets the variables. The steps are the model's own `train_step`.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = tuple[NDArray[Any], NDArray[Any]]


def _predict(model: Any, rows: Any) -> Any:
    return model(rows[0], training=False)


class TracedEpochs:
    """One model, traced once, that can be trained afresh on any rows shaped like `example`.

    `validate(model, rows)` ends each epoch, inside the graph. By default it predicts the rows.
    """

    def __init__(
        self, model: Any, example: Rows, validate: Callable[[Any, Any], Any] = _predict
    ) -> None:
        import tensorflow as tf

        self.model, self._validate = model, validate
        # Variables cannot be made inside the loop, so one eager step builds the loss and metrics.
        model.test_step(tuple(tf.constant(part[:2], "float32") for part in example))
        if not model.optimizer.built:
            model.optimizer.build(model.trainable_variables)
        self._first = [variable.numpy() for variable in model.variables]
        self._optimiser_first = [variable.numpy() for variable in model.optimizer.variables]
        rows = tuple(tf.TensorSpec((None, *np.shape(part)[1:])) for part in example)
        self._epoch = tf.function(self._one_epoch, autograph=False).get_concrete_function(
            rows, rows, tf.TensorSpec([None], "int64"), tf.TensorSpec([], "int32")
        )

    def restart(self, like: Any = None) -> None:
        """Return to the first weights, or take those of the model `like`. The optimiser forgets."""
        weights = self._first if like is None else [variable.value for variable in like.variables]
        variables = (*self.model.variables, *self.model.optimizer.variables)
        for variable, value in zip(variables, (*weights, *self._optimiser_first), strict=True):
            variable.assign(value)

    def epochs(
        self, training: Rows, validation: Rows, batch_size: int, rng: np.random.Generator
    ) -> Iterator[tuple[dict[str, Any], Any]]:
        """Train one epoch for each item drawn: its logs and what `validate` gave, as tensors."""
        import tensorflow as tf

        tables = [tuple(tf.constant(a, "float32") for a in rows) for rows in (training, validation)]
        size = tf.constant(batch_size, "int32")
        while True:
            yield self._epoch(*tables, tf.constant(rng.permutation(len(training[0]))), size)

    def _one_epoch(self, training: Any, validation: Any, order: Any, batch_size: Any) -> Any:
        import tensorflow as tf

        shuffled = [tf.gather(part, order) for part in training]

        def train_on_batch(start: Any) -> list[Any]:
            self.model.train_step(tuple(part[start : start + batch_size] for part in shuffled))
            return [start + batch_size]

        self.model.reset_metrics()
        rows = tf.size(order)
        tf.while_loop(lambda start: start < rows, train_on_batch, [0], parallel_iterations=1)
        return dict(self.model.get_metrics_result()), self._validate(self.model, validation)
