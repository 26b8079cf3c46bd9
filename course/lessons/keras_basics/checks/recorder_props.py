"""A model that learns nothing, and tells a check what `fit` does to it. This loads Keras."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import keras
import numpy as np


class Recorder(keras.Model):
    """Runs under the real `fit` and real callbacks, so any way of calling them is understood.

    Its one weight counts the epochs it has been trained for, and the check gives its validation
    loss at that count. So restoring an epoch's weights restores that epoch's loss.
    """

    def __init__(self, tell: Callable[..., float], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.tell = tell
        self.age = self.add_weight(shape=(), initializer="zeros")
        self.built = True
        self.compile()

    def compile(self, *args: Any, **kwargs: Any) -> None:
        super().compile("sgd", "mean_squared_error", run_eagerly=True)

    def call(self, inputs: Any) -> Any:
        return inputs[:, :1]

    @wraps(keras.Model.fit)  # So that a wrong argument is explained as one of Keras's.
    def fit(self, *args: Any, **options: Any) -> Any:
        self.tell("fit", list(options))
        given = keras.tree.flatten(options.get("callbacks") or [])
        counter = keras.callbacks.LambdaCallback(on_epoch_begin=self._begin_epoch)
        return super().fit(*args, **{**options, "callbacks": [counter, *given]})

    def train_step(self, data: Any) -> dict[str, Any]:
        self.tell("train", _rows(data))
        return self._report(1 / float(self.age))

    def test_step(self, data: Any) -> dict[str, Any]:
        return self._report(self.tell("validate", _rows(data), int(self.age)))

    def _begin_epoch(self, epoch: int, logs: Any) -> None:
        self.tell("epoch")
        self.age.assign_add(1)

    def _report(self, loss: float) -> dict[str, Any]:
        for metric in self.metrics:
            metric.update_state(loss)
        return dict(self.get_metrics_result())


def _rows(data: Any) -> list[tuple[int, int]]:
    ids, targets = np.asarray(data[0])[:, 0], np.ravel(data[1])
    return [(int(row), int(target)) for row, target in zip(ids, targets, strict=True)]
