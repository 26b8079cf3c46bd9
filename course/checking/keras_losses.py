"""Judging the loss and metrics that a Keras model was compiled with, by what they compute."""

from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course.checking import keras_props
from course.checking.keras_models import loss_value, require_loss
from course.checking.link.handles import run_beside
from course.checking.values import close
from course.checking.verdicts import Wrong

Array = NDArray[Any]

_SCORES = np.array([[0.7, 0.1, 0.15, 0.05], [0.2, 0.5, 0.1, 0.2], [0.3, 0.3, 0.15, 0.25]])
_IDS = np.array([0, 2, 3])
_ONE_HOT = np.eye(4)[_IDS]
MOST_METRICS = 20
BY_NAME = "`compile` sees a list of metrics only if it is passed by name, as `metrics=`."


def loss_name(model: Any, rng: np.random.Generator) -> str:
    """Which loss it computes, however it was named. Those that expect logits end in "logits"."""
    from keras import losses

    require_loss(model)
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
    scores = _SCORES * rng.uniform(0.8, 1.2, _SCORES.shape)
    scores /= scores.sum(axis=1, keepdims=True)
    for labels, known in ((_ONE_HOT, dense), (_IDS, sparse)):
        try:
            value = loss_value(model, labels, scores)
        except Exception as error:
            if "Could not interpret" in str(error):
                raise  # Keras looks a loss's name up only when it is first used.
            continue  # It takes the other form of label.
        values = {name: float(loss(labels, scores)) for name, loss in known.items()}
        nearest = min(values, key=lambda name: abs(values[name] - value))
        if close(value, values[nearest]):
            return nearest
    return "a loss that this course does not use"


def reported_metrics(model: Any, targets: Array, predictions: Array) -> dict[str, float]:
    """What its compiled metrics make of these predictions."""
    reported = dict(run_beside(model, keras_props.metric_values, targets, predictions))
    return {str(name): float(reported[name]) for name in islice(reported, MOST_METRICS)}


def class_batch(rng: np.random.Generator, classes: int, loss: str) -> tuple[Array, Array, Array]:
    """Targets in the form that this loss takes, probabilities, and which of those are right."""
    ids, right = rng.integers(classes, size=40), rng.permutation(40) < rng.integers(21, 39)
    rows = np.eye(classes)
    predictions = 0.6 * rows[(ids + ~right) % classes] + 0.4 / classes
    return ids if loss.startswith("sparse") else rows[ids], predictions, right


def binary_batch(rng: np.random.Generator, logits: bool = False) -> tuple[Array, Array, Array]:
    """Labels, probabilities or logits, and which of those are right."""
    z = rng.uniform(0.6, 3, (40, 1)) * rng.choice([-1, 1], (40, 1))
    right = np.arange(40)[:, None] < rng.integers(21, 39)
    z[:4] = rng.uniform(0.1, 0.4, (4, 1))  # Right when cut at 0, and wrong when cut at 0.5.
    return (z > 0) == right, z if logits else 1 / (1 + np.exp(-z)), right


def require_accuracy(model: Any, draw: Callable[[], tuple[Array, Array, Array]]) -> None:
    """One metric must give the share that is right, in each of several batches."""
    fitting: set[str] | None = None
    for targets, predictions, right in (draw() for _ in range(4)):
        reported = reported_metrics(model, targets, predictions)
        fitting = {
            name
            for name, value in reported.items()
            if close(value, right.mean()) and (fitting is None or name in fitting)
        }
        if not fitting:
            break
    else:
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
