"""Looking at a Keras model by what it does, however it was written."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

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
    return np.asarray(model(inputs, training=False), dtype=np.float64)


def trainable_count(model: Any) -> int:
    return sum(int(np.prod(weight.shape)) for weight in model.trainable_weights)


def compiled_loss(model: Any) -> Any:
    """The loss as a callable, whether it was given as a name, function, instance or class."""
    import keras

    loss = getattr(model, "loss", None)
    if loss is None:
        raise Wrong(
            "not-compiled",
            got="a model with no loss",
            likely="The model has not been compiled. `compile` gives it a loss and an optimiser.",
        )
    if isinstance(loss, dict):
        loss = list(loss.values())
    if isinstance(loss, list | tuple):
        loss = loss[0]
    return keras.losses.get(loss)


def loss_value(model: Any, targets: Any, predictions: Any) -> float:
    """The compiled loss on plain arrays, where Keras cannot see behind a final activation."""
    import keras

    pair = (keras.ops.convert_to_tensor(np.asarray(a, "float32")) for a in (targets, predictions))
    return float(np.mean(compiled_loss(model)(*pair)))
