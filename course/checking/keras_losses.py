"""Judging the loss and metrics that a Keras model was compiled with, by what they compute."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from course.checking.keras_models import compiled_loss, loss_value
from course.checking.values import close
from course.checking.verdicts import Wrong

Array = NDArray[Any]

_SCORES = np.array([[0.7, 0.1, 0.15, 0.05], [0.2, 0.5, 0.1, 0.2], [0.3, 0.3, 0.15, 0.25]])
_IDS = np.array([0, 2, 3])
_ONE_HOT = np.eye(4)[_IDS]
BY_NAME = "`compile` sees a list of metrics only if it is passed by name, as `metrics=`."


def loss_name(model: Any) -> str:
    """Which loss it computes, however it was named. Those that expect logits end in "logits"."""
    from keras import losses

    compiled_loss(model)
    dense = {
        "mean squared error": losses.MeanSquaredError(),
        "mean absolute error": losses.MeanAbsoluteError(),
        "Huber": losses.Huber(),
    }
    sparse = {}
    for ending, logits in (("", False), (" from logits", True)):
        dense[f"binary cross-entropy{ending}"] = losses.BinaryCrossentropy(logits)
        dense[f"categorical cross-entropy{ending}"] = losses.CategoricalCrossentropy(logits)
        sparse[f"sparse cross-entropy{ending}"] = losses.SparseCategoricalCrossentropy(logits)
    for labels, known in ((_ONE_HOT, dense), (_IDS, sparse)):
        try:
            value = loss_value(model, labels, _SCORES)
        except Exception:
            continue  # It takes the other form of label.
        for name, loss in known.items():
            if close(value, float(loss(labels, _SCORES))):
                return name
    return "a loss that this course does not use"


def reported_metrics(model: Any, targets: Array, predictions: Array) -> dict[str, float]:
    """What its compiled metrics make of these predictions."""
    from keras import ops

    model.reset_metrics()
    pair = (ops.convert_to_tensor(array, "float32") for array in (targets, predictions))
    reported = model.compute_metrics(None, *pair)
    return {name: float(np.mean(value)) for name, value in reported.items() if name != "loss"}


def require_accuracy(model: Any, targets: Array, predictions: Array, right: float) -> None:
    reported = reported_metrics(model, targets, predictions)
    if any(close(value, right) for value in reported.values()):
        return
    if reported.get("accuracy") == 0:
        raise Wrong(
            "exact-match-accuracy",
            got="an accuracy of 0 for predictions that are mostly right",
            likely="`keras.metrics.Accuracy()` asks whether output and label are exactly equal, "
            "which a probability never is. It is not the same as the name in quotes.",
        )
    got = f"the metrics {list(reported)}" if reported else "no metric"
    raise Wrong(
        "no-metric", got=got, likely=f"No metric reports the share of right answers. {BY_NAME}"
    )


def require_matching_logits(activation: str, loss: str) -> None:
    """The output and the loss must agree on who turns logits into probabilities."""
    got = f"a {activation} output with {loss}"
    if activation == "linear" and not loss.endswith("logits"):
        raise Wrong(
            "logits-as-probabilities",
            got=got,
            likely="The model gives logits, but the loss reads them as probabilities and clips "
            "them to the range 0 to 1. Keras gives no warning, and training suffers.",
        )
    if activation != "linear" and loss.endswith("logits"):
        raise Wrong(
            "probabilities-as-logits",
            got=got,
            likely="The output is already a probability, yet the loss is told to expect logits.",
        )
