"""Training one small Keras model many times over, for sweeps and cross-validation.

On a few hundred rows `fit` spends little of its time on arithmetic. It traces every new model into
a graph, then returns to Python after each batch. Here a model is traced once, a whole epoch is one
call, and a new run only resets the variables. The steps are the model's own `train_step`.
"""

import random
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course.errors import CourseError

History = dict[str, list[float]]


class Refitter:
    """Trains the compiled model that `build(n_features)` returns, from scratch each time."""

    def __init__(self, build: Callable[[int], Any]) -> None:
        self._build = build
        self._by_width: dict[int, _TracedModel] = {}
        self._latest: _TracedModel | None = None

    def fit(
        self,
        x: Any,
        y: Any,
        validation_data: tuple[Any, Any],
        *,
        seed: int,
        epochs: int = 200,
        batch_size: int = 32,
        patience: int = 15,
        min_delta: float = 1e-4,
    ) -> History:
        """Stop early on validation loss, restore the best weights, and return the curves."""
        import keras

        run = self.start(x, y, validation_data, seed=seed, batch_size=batch_size)
        stopper = keras.callbacks.EarlyStopping(
            patience=patience, min_delta=min_delta, restore_best_weights=True
        )
        stopper.set_model(self.model)
        stopper.on_train_begin()
        self.model.stop_training = False
        history: History = {}
        for epoch, logs in zip(range(epochs), run, strict=False):
            for name, value in logs.items():
                history.setdefault(name, []).append(value)
            stopper.on_epoch_end(epoch, logs)
            if self.model.stop_training:
                break
        stopper.on_train_end()
        return history

    def start(
        self, x: Any, y: Any, validation_data: tuple[Any, Any], *, seed: int, batch_size: int = 32
    ) -> Iterator[dict[str, float]]:
        """Reset the model. Each item drawn from the result trains one epoch and is its logs."""
        training, validation = _table(x, y), _table(*validation_data)
        width = training[0].shape[1]
        if validation[0].shape[1] != width:
            raise CourseError("The training and validation rows have different numbers of columns.")
        if batch_size < 1:
            raise CourseError(f"A batch needs at least one row, not {batch_size}.")
        fresh = self._fresh_model(width, seed)
        if width not in self._by_width:
            self._by_width[width] = _TracedModel(fresh, width)
        self._latest = self._by_width[width]
        self._latest.reset_to(fresh)
        return self._latest.epochs(training, validation, batch_size, seed)

    @property
    def model(self) -> Any:
        """The model of the latest run. The next run overwrites its weights."""
        if self._latest is None:
            raise CourseError("There is no model yet. Call `fit` first.")
        return self._latest.model

    def predict(self, x: Any) -> NDArray[np.float64]:
        """The latest model's output for each row, as a flat array."""
        return np.asarray(self.model(np.asarray(x, "float32"), training=False), float).ravel()

    def _fresh_model(self, width: int, seed: int) -> Any:
        # Keras seeds its initialisers from `random`. `keras.utils.set_random_seed` gives the same
        # weights, but also empties TensorFlow's caches, which is the cost being avoided here.
        state = random.getstate()
        random.seed(seed)
        try:
            model = self._build(width)
            if not model.built:
                model(np.zeros((1, width), "float32"))
        finally:
            random.setstate(state)
        if not model.compiled:
            raise CourseError("The function that builds the model must also compile it.")
        return model


class _TracedModel:
    def __init__(self, model: Any, width: int) -> None:
        import tensorflow as tf

        self.model = model
        model.optimizer.build(model.trainable_variables)
        self._optimiser_start = [variable.numpy() for variable in model.optimizer.variables]
        # Metrics make their variables on first use, which cannot happen inside a traced loop.
        model.test_step((tf.zeros((1, width)), tf.zeros((1, 1))))
        table = (tf.TensorSpec((None, width)), tf.TensorSpec((None, 1)))
        self._epoch = tf.function(self._one_epoch, autograph=False).get_concrete_function(
            table, table, tf.TensorSpec((), tf.int32)
        )

    def reset_to(self, fresh: Any) -> None:
        for variable, start in zip(self.model.variables, fresh.variables, strict=True):
            variable.assign(start.value)
        for variable, start in zip(
            self.model.optimizer.variables, self._optimiser_start, strict=True
        ):
            variable.assign(start)

    def epochs(
        self, training: Any, validation: Any, batch_size: int, seed: int
    ) -> Iterator[dict[str, float]]:
        import tensorflow as tf

        rng = np.random.default_rng(seed)
        held_out, size = tuple(map(tf.constant, validation)), tf.constant(batch_size)
        while True:
            order = rng.permutation(len(training[0]))
            logs = self._epoch(tuple(tf.constant(part[order]) for part in training), held_out, size)
            yield {name: float(value) for name, value in logs.items()}

    def _one_epoch(self, training: Any, validation: Any, batch_size: Any) -> dict[str, Any]:
        import tensorflow as tf

        def train_on_batch(start: Any) -> list[Any]:
            self.model.train_step(tuple(part[start : start + batch_size] for part in training))
            return [start + batch_size]

        self.model.reset_metrics()
        rows = tf.shape(training[0])[0]
        tf.while_loop(lambda start: start < rows, train_on_batch, [0], parallel_iterations=1)
        logs = dict(self.model.get_metrics_result())
        self.model.reset_metrics()
        held_out = self.model.test_step(validation)
        return logs | {f"val_{name}": value for name, value in held_out.items()}


def _table(x: Any, y: Any) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    x, y = np.asarray(x, "float32"), np.asarray(y, "float32").reshape(-1, 1)
    if x.ndim != 2 or len(x) != len(y) or not len(x):
        raise CourseError(
            f"Expected a table of rows and one label for each, not shape {x.shape} "
            f"with {len(y)} labels."
        )
    return x, y
