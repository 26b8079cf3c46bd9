"""The curves that `fit` records."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from course.errors import CourseError
from course.support.markup import BLUE, GREY, ORANGE


def plot_history(
    history: Any,
    *,
    title: str = "",
    loss_label: str = "Loss",
    log_loss: bool = False,
    kept_epoch: int | None = None,
) -> Figure:
    """Draw loss by epoch, beside accuracy if it was recorded. Follow it with `course.show`.

    `history` is what `fit` returned, or its `.history`. Epochs count from 1, `kept_epoch` too.
    """
    curves = getattr(history, "history", history)
    if not isinstance(curves, Mapping) or not len(curves.get("loss", ())):
        raise CourseError("There is no loss to plot. Pass the object that `model.fit` returned.")
    accuracies = [
        key for key in curves if key.endswith(("accuracy", "acc")) and not key.startswith("val_")
    ]
    panels = {"loss": loss_label} | dict.fromkeys(accuracies[:1], "Accuracy")
    figure, row = plt.subplots(
        1, len(panels), figsize=(3.2 + 2.7 * len(panels), 3.1), layout="constrained", squeeze=False
    )
    for axes, (key, label) in zip(row[0], panels.items(), strict=True):
        _draw_curve(axes, curves[key], "training", BLUE, "-")
        if f"val_{key}" in curves:
            _draw_curve(axes, curves[f"val_{key}"], "validation", ORANGE, "--")
        if kept_epoch is not None:
            axes.axvline(kept_epoch, color=GREY, linestyle=":", label=f"kept: epoch {kept_epoch}")
        axes.set(xlabel="Epoch", ylabel=label)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.grid(alpha=0.25)
        axes.legend()
    if log_loss:
        row[0, 0].set_yscale("log")
    if title:
        figure.suptitle(title)
    return figure


def _draw_curve(axes: Axes, values: Sequence[float], label: str, colour: str, style: str) -> None:
    marker = "." if len(values) <= 20 else ""
    axes.plot(range(1, len(values) + 1), values, style, color=colour, marker=marker, label=label)
