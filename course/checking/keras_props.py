"""What runs beside a Keras model, in the notebook's process. It reports, and judges nothing."""

from typing import Any
from unittest import mock

import numpy as np


def loss_value(model: Any, targets: Any, predictions: Any) -> float:
    """The loss may have been given as a name, function, instance or class."""
    import keras

    loss = list(model.loss.values()) if isinstance(model.loss, dict) else model.loss
    function = keras.losses.get(loss[0] if isinstance(loss, list | tuple) else loss)
    return float(np.mean(function(*_tensors(targets, predictions))))


def metric_values(model: Any, targets: Any, predictions: Any) -> dict[str, float]:
    model.reset_metrics()
    reported = model.compute_metrics(None, *_tensors(targets, predictions))
    return {name: float(np.mean(value)) for name, value in reported.items() if name != "loss"}


def input_of_first_dense(model: Any, x: Any) -> Any:
    """What reaches the first Dense layer that is as wide as `x`, or else `x` itself."""
    import keras

    for layer in _all_layers(model):
        if isinstance(layer, keras.layers.Dense) and layer.kernel.shape[0] == x.shape[1]:
            with mock.patch.object(layer, "call", wraps=layer.call) as watched:
                model(x, training=False)
            return np.asarray(watched.call_args.args[0])
    return x


def from_description(description: dict[str, Any], weights: list[Any]) -> Any:
    """Rebuild a model of a check's. This is several times as fast as saving and loading it."""
    import keras

    model = keras.saving.deserialize_keras_object(description)
    model.set_weights(weights)
    return model


def _all_layers(model: Any) -> list[Any]:
    return [each for layer in getattr(model, "layers", ()) for each in (layer, *_all_layers(layer))]


def _tensors(*arrays: Any) -> list[Any]:
    from keras import ops

    return [ops.convert_to_tensor(np.asarray(array, "float32")) for array in arrays]
