"""Figures for module 5. Follow each with `course.show`."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from course.support.markup import BLUE, GREY, ORANGE

STYLES = ((BLUE, "-"), (ORANGE, "--"), ("black", "-."))


def draw_split() -> None:
    """The three parts of the table, and the one job of each."""
    axes = _blank(8.4, 1.7)
    parts = (
        (0, 60, "Training: 60%", "Fits everything that is learnt:\nfill values, scales, weights"),
        (60, 20, "Validation: 20%", "Guides your choices:\nstopping, threshold"),
        (80, 20, "Test: 20%", "Scored once,\nat the very end"),
    )
    for (left, width, name, job), colour in zip(parts, (BLUE, ORANGE, GREY), strict=True):
        axes.barh(0.75, width, 0.42, left=left, color=colour, alpha=0.3, edgecolor="black")
        axes.text(left + width / 2, 0.75, name, ha="center", va="center", weight="bold")
        axes.text(left + width / 2, 0.45, job, ha="center", va="top")
    axes.set(xlim=(-1, 101), ylim=(0, 1))


def draw_preprocessor() -> None:
    """The two branches that turn a table into an array."""
    axes = _blank(8.4, 2.0)
    start, end = _box(axes, 0.05, 0.5, "table of\npatients"), _box(axes, 0.95, 0.5, "one\narray")
    for height, steps in (
        (0.8, ("numeric\ncolumns", "fill gaps with\nthe median", "standardise")),
        (0.2, ("categorical\ncolumns", "fill gaps with\nthe commonest", "one-hot\nencode")),
    ):
        boxes = [_box(axes, x, height, s) for x, s in zip((0.26, 0.5, 0.74), steps, strict=True)]
        for source, target in zip([start, *boxes], [*boxes, end], strict=True):
            axes.annotate(
                "",
                (0, 0.5),
                (1, 0.5),
                target,
                source,
                {"arrowstyle": "->", "shrinkA": 6, "shrinkB": 6},
            )


def plot_ranking(y: Any, probabilities: Mapping[str, Any]) -> None:
    """ROC and precision-recall curves of up to three models on the same patients."""
    from sklearn.metrics import precision_recall_curve, roc_curve

    _, (roc, pr) = plt.subplots(1, 2, figsize=(8.4, 3.4), layout="constrained")
    for (name, p), (colour, style) in zip(probabilities.items(), STYLES, strict=False):
        roc.plot(*roc_curve(y, p)[:2], style, color=colour, label=name)
        precision, recall, _ = precision_recall_curve(y, p)
        pr.step(recall, precision, style, where="post", color=colour)
    roc.plot([0, 1], [0, 1], ":", color=GREY, label="guessing")
    pr.axhline(np.mean(y), linestyle=":", color=GREY)
    roc.set(title="ROC curve", xlabel="1 − specificity", ylabel="Recall")
    pr.set(title="Precision–recall curve", xlabel="Recall", ylabel="Precision", ylim=(0, 1.05))
    roc.legend(loc="lower right")


def plot_calibration(y: Any, probabilities: Mapping[str, Any], bins: int = 4) -> None:
    """The share of cases against the mean probability, in bins of equal numbers of patients."""
    from sklearn.calibration import calibration_curve

    _, axes = plt.subplots(figsize=(6.4, 3.4), layout="constrained")
    axes.plot([0, 1], [0, 1], ":", color=GREY, label="perfect calibration")
    for (name, p), (colour, style) in zip(probabilities.items(), STYLES, strict=False):
        seen, said = calibration_curve(y, p, n_bins=bins, strategy="quantile")
        axes.plot(said, seen, style, marker="o", color=colour, label=name)
    axes.set(xlabel="Mean probability in the bin", ylabel="Share of cases in the bin")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


def plot_folds(losses: Mapping[str, Sequence[float]]) -> None:
    """Each model's loss on each fold, with a grey line joining the scores of one fold."""
    _, axes = plt.subplots(figsize=(7, 3.2), layout="constrained")
    scores = np.array([losses[name] for name in losses])
    axes.plot(scores, ".-", color="0.72", linewidth=0.8)[0].set_label("one fold")
    axes.plot(scores.mean(axis=1), "D", color=BLUE, markersize=8, label="mean")
    axes.set_xticks(range(len(scores)), list(losses))
    axes.margins(x=0.12)
    axes.set(xlabel="Model", ylabel="Log loss on the held-out fold")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


def _blank(width: float, height: float) -> Axes:
    _, axes = plt.subplots(figsize=(width, height), layout="constrained")
    axes.set_axis_off()
    return axes


def _box(axes: Axes, x: float, y: float, text: str) -> Any:
    look = {"boxstyle": "round,pad=0.4", "facecolor": "#e8f0fa", "edgecolor": BLUE}
    return axes.text(x, y, text, ha="center", va="center", bbox=look)
