"""Looking at a Keras model by what it does, however it was written."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from course.checking import keras_props
from course.checking.link.handles import run_beside
from course.checking.values import brief
from course.checking.verdicts import Wrong


def require_model(value: Any) -> Any:
    import keras

    if not isinstance(value, keras.Model):
        raise Wrong(
            "not-a-model",
            got=f"{brief(value)}, of type `{type(value).__name__}`",
            likely="A Keras model is needed here. Note that `compile` returns nothing and `fit` "
            "returns a history, so neither result is the model.",
        )
    return value


def outputs(model: Any, inputs: Any) -> NDArray[np.float64]:
    """Predictions for a probe batch. This builds an unbuilt model, and skips `predict`'s set-up."""
    return finite(model(inputs, training=False))


def finite(predictions: Any) -> NDArray[np.float64]:
    """As an array. A `nan` would slip past every comparison."""
    if not np.isfinite(array := np.asarray(predictions, dtype=np.float64)).all():
        raise Wrong(
            "not-finite",
            got="outputs that hold `nan` or `inf`",
            likely="The usual sources are a learning rate that is far too high, inputs that were "
            "not scaled, and a division by zero inside the model.",
        )
    return array


def trainable_count(model: Any) -> int:
    return sum(int(np.prod(weight.shape)) for weight in model.trainable_weights)


def require_loss(model: Any) -> None:
    if getattr(model, "loss", None) is None:
        raise Wrong(
            "not-compiled",
            got="a model with no loss",
            likely="The model has not been compiled. `compile` gives it a loss and an optimiser.",
        )


def loss_value(model: Any, targets: Any, predictions: Any) -> float:
    """The compiled loss on plain arrays, where Keras cannot see behind a final activation."""
    return float(run_beside(model, keras_props.loss_value, targets, predictions))
