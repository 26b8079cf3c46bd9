"""A model that learns nothing, and notes what `fit` does to it. Importing this loads Keras."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np

from course.checking import Wrong

FIRST_VALIDATION_ID = 1000


def numbered_rows(count: int, first: int = 0) -> tuple[Any, Any]:
    """Features and targets that both give away which row they came from."""
    ids = np.arange(first, first + count, dtype="float32")
    return np.column_stack([ids, np.ones_like(ids)]), ids


class Recorder(keras.Model):
    """Runs under the real `fit` and real callbacks, so any way of calling them is understood.

    Its one weight counts the epochs it has been trained for, and its validation loss is read from
    `script` at that count. So restoring an epoch's weights restores that epoch's loss.
    """

    def __init__(self, script: Sequence[float], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.script = tuple(script)
        self.age = self.add_weight(shape=(), initializer="zeros")
        self.notes = Notes()
        self.built = True
        self.compile()

    def compile(self, *args: Any, **kwargs: Any) -> None:
        super().compile("sgd", "mean_squared_error", run_eagerly=True)

    def call(self, inputs: Any) -> Any:
        return inputs[:, :1]

    def fit(self, *args: Any, **options: Any) -> Any:
        self.notes.options = set(options)
        given = keras.tree.flatten(options.get("callbacks") or [])
        counter = keras.callbacks.LambdaCallback(on_epoch_begin=self._begin_epoch)
        return super().fit(*args, **{**options, "callbacks": [counter, *given]})

    def train_step(self, data: Any) -> dict[str, Any]:
        self.notes.epochs[-1].append(_rows(data))
        return self._report(1 / float(self.age))

    def test_step(self, data: Any) -> dict[str, Any]:
        self.notes.validated.update(_rows(data))
        return self._report(self.script[max(int(self.age), 1) - 1])

    def _begin_epoch(self, epoch: int, logs: Any) -> None:
        if len(self.notes.epochs) == len(self.script):
            raise TooManyEpochs
        self.notes.epochs.append([])
        self.age.assign_add(1)

    def _report(self, loss: float) -> dict[str, Any]:
        for metric in self.metrics:
            metric.update_state(loss)
        return dict(self.get_metrics_result())


class TooManyEpochs(Exception):
    """Training went on past the end of the script."""


class Notes:
    """Rows are noted as (id, target) pairs."""

    def __init__(self) -> None:
        self.epochs: list[list[list[tuple[int, int]]]] = []
        self.validated: set[tuple[int, int]] = set()
        self.options: set[str] = set()

    def trained(self) -> set[tuple[int, int]]:
        if not self.epochs:
            raise Wrong(
                "model-not-trained",
                got="a model that was never trained",
                likely="`fit` was not called on the model that was passed in. Use that one, and "
                "not a new model or one from elsewhere in the notebook.",
            )
        return {row for epoch in self.epochs for batch in epoch for row in batch}


def _rows(data: Any) -> list[tuple[int, int]]:
    ids, targets = np.asarray(data[0])[:, 0], np.ravel(data[1])
    return [(int(row), int(target)) for row, target in zip(ids, targets, strict=True)]
