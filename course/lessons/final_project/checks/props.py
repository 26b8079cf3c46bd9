"""What this lesson's checks run in the notebook's process."""

from collections.abc import Callable
from typing import Any
from unittest import mock

import numpy as np


class ToyDecoder:
    """Answers to each of the ways in which a Keras model is asked for predictions."""

    def __init__(self, score: Callable[[Any, Any], Any]) -> None:
        self._score = score
        self.__name__ = "<toy decoder>"

    def predict(self, inputs: Any, *_arguments: Any, **_options: Any) -> Any:
        features, tokens = (np.asarray(each) for each in inputs)
        return self._score(features, tokens)

    predict_on_batch = predict

    def __call__(self, inputs: Any, **_options: Any) -> Any:
        from keras import ops

        return ops.convert_to_tensor(self.predict(inputs))


class Curves(dict[str, list[float]]):
    """A history's dictionary that also answers to `.history`, as the object around it does."""

    @property
    def history(self) -> "Curves":
        return self


def panels_drawn(plot: Callable[[Any], Any], curves: dict[str, list[float]]) -> list[Any]:
    """What each pair of axes shows, whether `plot` returns its figure, shows it, or neither."""
    import matplotlib.pyplot as plt
    from matplotlib.figure import Figure

    before = set(plt.get_fignums())
    plt.figure()  # Bare `plt.plot` calls must not land on a figure of the student's.
    try:
        with mock.patch.object(plt, "show"), mock.patch.object(plt, "close"):
            returned = plot(Curves(curves))
    finally:
        figures = [plt.figure(number) for number in set(plt.get_fignums()) - before]
        for figure in figures:
            plt.close(figure)
    figures += [returned] if isinstance(returned, Figure) else []
    return [_panel(axes, figure) for figure in figures for axes in figure.axes]


def _panel(axes: Any, figure: Any) -> dict[str, Any]:
    legends = filter(None, [*figure.legends, *(each.get_legend() for each in figure.axes)])
    return {
        "lines": [np.asarray(line.get_ydata()) for line in axes.get_lines()],
        "x_label": figure.get_supxlabel() or "".join(each.get_xlabel() for each in figure.axes),
        "y_label": axes.get_ylabel() or axes.get_title(),
        "legend": [text.get_text() for legend in legends for text in legend.get_texts()],
    }


def shape_of(namespace: dict[str, Any], name: str) -> tuple[int, ...]:
    return tuple(getattr(namespace.get(name), "shape", ()))


def loss_of_scores(model: Any, inputs: Any, targets: Any, scores: Any) -> float:
    """The compiled loss, had the model given these scores for these inputs."""
    from keras import ops

    tensor = ops.convert_to_tensor(scores)
    # An embedding with `mask_zero` hangs a mask on the output, which the loss then obeys.
    if (mask := getattr(model(inputs, training=False), "_keras_mask", None)) is not None:
        tensor._keras_mask = mask
    return float(ops.mean(model.compute_loss(inputs, ops.convert_to_tensor(targets), tensor)))
