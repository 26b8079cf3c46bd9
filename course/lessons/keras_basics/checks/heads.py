"""Judging a compiled model's output layer, and whether its loss and metrics suit regression."""

from typing import Any

import numpy as np

from course.checking import Wrong, close
from course.checking.keras_losses import BY_NAME, loss_name, reported_metrics
from course.checking.keras_models import outputs, require_loss
from course.lessons.keras_basics.checks.probes import draw

REGRESSION_LOSSES = ("mean squared error", "mean absolute error", "Huber")


def output_width(model: Any, n_features: int) -> int:
    return int(outputs(model, np.zeros((1, n_features), "float32")).size)


def require_width(model: Any, n_features: int, units: int, likely: str) -> None:
    if (width := output_width(model, n_features)) != units:
        got = f"{width} outputs for each row, but the task needs {units}"
        raise Wrong("wrong-output-width", got=got, likely=likely)


def output_activation(model: Any, n_features: int) -> str:
    """Which range the outputs keep to when the weights are large, and of either sign."""
    rng, own, seen = np.random.default_rng(0), model.get_weights(), []
    units = output_width(model, n_features)
    x = draw(rng, 32, n_features)
    for _ in range(2):
        drawn = [(weight, 2 * draw(rng, *weight.shape)) for weight in model.trainable_weights]
        for sign in (1, -1):
            for weight, value in drawn:
                weight.assign(sign * value if value.shape[-1] == units else value)
            seen.append(outputs(model, x).reshape(len(x), -1))
    model.set_weights(own)
    values = np.vstack(seen)
    if values.min() >= 0 and np.allclose(values.sum(axis=1), 1, atol=1e-4):
        return "softmax"
    if np.abs(values).max() <= 1:
        return "sigmoid" if values.min() >= 0 else "tanh"
    return "linear" if values.min() < 0 else "ReLU"


def require_regression_output(model: Any, n_features: int) -> None:
    require_width(model, n_features, 1, "There is one number to predict, so one output unit.")
    activation = output_activation(model, n_features)
    if activation != "linear":
        raise Wrong(
            "clipped-output" if activation == "ReLU" else "squashed-output",
            got=f"outputs that keep to the range of {activation}",
            likely="The output's activation limits what the model can say. No amount of training "
            "will reach a target outside that range.",
        )


def require_regression_loss(
    model: Any, rng: np.random.Generator, allowed: tuple[str, ...] = REGRESSION_LOSSES
) -> None:
    if (name := loss_name(model, rng)) not in allowed:
        likely = (
            "Cross-entropy scores the probability of a class. This target is an amount."
            if "entropy" in name
            else "The task names the loss to train on. A metric is only reported."
        )
        raise Wrong("wrong-loss", got=f"a model compiled with {name}", likely=likely)


def require_error_metric(model: Any, rng: np.random.Generator) -> None:
    require_loss(model)
    targets = np.array([[3.0], [20.0], [-7.0]])
    predictions = targets + np.array([[1.5], [-4], [-0.7]]) * rng.uniform(0.8, 3, (3, 1))
    reported = reported_metrics(model, targets, predictions)
    got = f"the metrics {list(reported)}" if reported else "no metric"
    if any("acc" in name for name in reported):
        raise Wrong(
            "accuracy-for-regression",
            got=got,
            likely="Accuracy counts exact matches of a class. An amount is almost never hit "
            "exactly, so it stays near 0 however good the model is. Leave it out.",
        )
    if not any(close(value, np.abs(targets - predictions).mean()) for value in reported.values()):
        raise Wrong(
            "no-metric", got=got, likely=f"No metric reports the mean absolute error. {BY_NAME}"
        )
