"""Judging a compiled model's output layer, and whether its loss and metrics suit regression."""

from typing import Any

import numpy as np

from course.checking import Wrong, close
from course.checking.keras_losses import BY_NAME, loss_name, reported_metrics
from course.checking.keras_models import loss_value, outputs, require_loss
from course.lessons.keras_basics.checks.probes import draw, kernel_shapes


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


def require_bends(model: Any, n_features: int) -> None:
    """Between two rows, a straight-line function gives the mean of its outputs for them."""
    if len(kernel_shapes(model)) < 2:
        return
    rng, own = np.random.default_rng(0), model.get_weights()
    for weight in model.trainable_weights:
        weight.assign(draw(rng, *weight.shape) / 2)
    a, b = draw(rng, 2, 32, n_features)
    at_a, at_b, between = np.split(outputs(model, np.vstack([a, b, (a + b) / 2])), 3)
    model.set_weights(own)
    if at_a.std() > 0 and np.allclose(at_a + at_b, 2 * between, 0, 1e-4 * at_a.std()):
        raise Wrong(
            "no-activation",
            got="a model whose predictions are a straight-line function of its inputs",
            likely="With no activation between them, the layers collapse into one. Only the "
            "output layer goes without.",
        )


def require_regression_loss(model: Any, rng: np.random.Generator, wanted: str = "") -> None:
    """The loss that is `wanted`, or else any that goes by the size of the miss."""
    name = loss_name(model, rng)
    if name == wanted if wanted else "entropy" not in name and _goes_by_the_miss(model):
        return
    if "entropy" in name:
        likely = "Cross-entropy scores the probability of a class. This target is an amount."
    elif wanted:
        likely = "The task names the loss to train on. A metric is only reported."
    else:
        likely = (
            "The loss should grow with the size of the miss, in the same way whether the target "
            "is negative, zero or positive. This one does not."
        )
    raise Wrong("wrong-loss", got=f"a model compiled with {name}", likely=likely)


def _goes_by_the_miss(model: Any) -> bool:
    def at(target: float, miss: float) -> float:
        return loss_value(model, np.array([[target]]), np.array([[target + miss]]))

    misses = (-4, -1, 0, 1, 4)
    cold, zero, warm = (np.array([at(target, miss) for miss in misses]) for target in (-12, 0, 30))
    is_a_valley = np.array_equal(np.sign(np.diff(zero)), [-1, -1, 1, 1])
    return is_a_valley and close(cold, zero, 1e-3, 1e-4) and close(warm, zero, 1e-3, 1e-4)


def require_error_metric(model: Any, rng: np.random.Generator, or_loss: bool = False) -> None:
    """With `or_loss`, it is enough that the loss is that error, since the loss is reported too."""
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
    if or_loss and loss_name(model, rng) == "mean absolute error":
        return
    if not any(close(value, np.abs(targets - predictions).mean()) for value in reported.values()):
        raise Wrong(
            "no-metric", got=got, likely=f"No metric reports the mean absolute error. {BY_NAME}"
        )
