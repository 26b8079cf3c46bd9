"""Training one small Keras model many times over, for sweeps and cross-validation."""

import random
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course.errors import CourseError
from course.training.traced_epochs import Rows, TracedEpochs

History = dict[str, list[float]]


class Refitter:
    """Trains the compiled model that `build(n_features)` returns, from scratch each time."""

    def __init__(self, build: Callable[[int], Any]) -> None:
        self._build = build
        self._by_width: dict[int, TracedEpochs] = {}
        self._latest: TracedEpochs | None = None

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
            self._by_width[width] = TracedEpochs(fresh, training, validate=_validation_logs)
        self._latest = self._by_width[width]
        self._latest.restart(like=fresh)
        epochs = self._latest.epochs(training, validation, batch_size, np.random.default_rng(seed))
        return ({name: float(value) for name, value in (a | b).items()} for a, b in epochs)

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


def _validation_logs(model: Any, rows: Any) -> dict[str, Any]:
    model.reset_metrics()
    return {f"val_{name}": value for name, value in model.test_step(rows).items()}


def _table(x: Any, y: Any) -> Rows:
    x, y = np.asarray(x, "float32"), np.asarray(y, "float32").reshape(-1, 1)
    if x.ndim != 2 or len(x) != len(y) or not len(x):
        raise CourseError(
            f"Expected a table of rows and one label for each, not shape {x.shape} "
            f"with {len(y)} labels."
        )
    return x, y
