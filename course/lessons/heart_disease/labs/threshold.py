"""Moving the threshold: the confusion matrix, the ROC curve, and how sure each figure is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from course.data.heart import CATEGORICAL, NUMERIC
from course.labs.kit import Lab, Prediction, slider, steps
from course.lessons.heart_disease.heart_tables import distinct_patients, simple_preprocessor

METRICS = ("accuracy", "recall", "specificity", "precision")
CELLS = (("TN", "FP"), ("FN", "TP"))


@dataclass(frozen=True)
class Run:
    threshold: float
    matrix: np.ndarray
    roc: tuple[np.ndarray, np.ndarray]
    shares: dict[str, tuple[float, float, float]]
    """Each metric's value and the ends of its 95% Wilson interval; nan if it counts nobody."""


@cache
def scored_patients() -> tuple[np.ndarray, np.ndarray]:
    """Labels, and probabilities from logistic regressions that did not train on those patients."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict
    from sklearn.pipeline import make_pipeline

    table = distinct_patients().sample(frac=1, random_state=0)
    model = make_pipeline(simple_preprocessor(NUMERIC, CATEGORICAL), LogisticRegression())
    p = cross_val_predict(model, table, table["target"], method="predict_proba")
    return table["target"].to_numpy(), p[:, 1]


def apply_threshold(threshold: float, patients: int) -> Run:
    y, p = (column[:patients] for column in scored_patients())
    matrix = np.bincount(2 * y + (p >= threshold), minlength=4).reshape(2, 2)
    (tn, fp), (fn, tp) = matrix.tolist()
    counts = ((tn + tp, patients), (tp, tp + fn), (tn, tn + fp), (tp, tp + fp))
    shares = {name: _share(*pair) for name, pair in zip(METRICS, counts, strict=True)}
    ranked = y[np.argsort(-p)]
    alarms, found = (np.cumsum([0, *(ranked == c)]) / np.sum(y == c) for c in (0, 1))
    return Run(threshold, matrix, (alarms, found), shares)


def _share(hits: int, total: int) -> tuple[float, float, float]:
    from scipy.stats import binomtest

    if not total:
        return np.nan, np.nan, np.nan
    # The interval is two-sided whatever the null; at the observed share the test itself is free.
    low, high = binomtest(hits, total, hits / total).proportion_ci(method="wilson")
    return hits / total, float(low), float(high)


class Threshold(Lab[Run]):
    title = "The threshold"
    prediction = Prediction(
        "You lower the threshold from 0.5 to 0.15. What happens to recall and specificity?",
        ["Both rise", "Recall rises, specificity falls", "Recall falls, specificity rises"],
        "Drag the threshold down. Then raise the number of patients and watch the intervals.",
        "Recall rises and specificity falls: more patients are flagged, cases and non-cases "
        "alike. The ROC curve stays put, because the ranking has not changed; you only move "
        "along it. More patients tend to narrow every interval. Recall's is wide because it "
        "counts only the cases, who are few.",
    )
    alt = "A confusion matrix, a ROC curve with the threshold marked, and four metrics' intervals."
    size = (8.4, 2.9)

    def controls(self) -> Mapping[str, widgets.Widget]:
        return {
            "threshold": slider("Threshold", 0.0, 1.0, 0.5, 0.01),
            "patients": steps("Patients scored", [30, 60, 120, 200, 297], 60),
        }

    def simulate(self, *args: Any, **settings: Any) -> Run:
        return apply_threshold(*args, **settings)

    def set_up(self, figure: Figure) -> None:
        matrix, roc, bars = figure.subplots(1, 3, width_ratios=[1, 1.15, 1.2])
        matrix.imshow(np.eye(2), cmap="Blues", vmax=4, aspect="auto")
        matrix.set(xticks=[0, 1], yticks=[0, 1], xlabel="Predicted", ylabel="True label")
        self._counts = []
        for row, column in np.ndindex(2, 2):
            matrix.text(column, row - 0.22, CELLS[row][column], ha="center", color="0.3")
            count = matrix.text(column, row + 0.18, "", ha="center", size=16)
            self._counts.append(self.moving(count))
        roc.plot([0, 1], [0, 1], ":", color="0.5")
        roc.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), xlabel="1 − specificity", ylabel="Recall")
        self._curve = self.moving(roc.plot([], [], color="C0")[0])
        self._before = self.moving(roc.plot([], [], "o", color="0.6", fillstyle="none")[0])
        self._point = self.moving(roc.plot([], [], "o", color="C1", markersize=9)[0])
        bars.set(xlim=(-0.04, 1.04), ylim=(3.5, -0.5), xlabel="Value and 95% interval")
        bars.set_yticks(range(4), METRICS)
        bars.grid(axis="x", color="0.9")
        self._intervals = self.moving(bars.plot([], [], "|-", color="C0", markersize=9)[0])
        self._values = self.moving(bars.plot([], [], "o", color="C1")[0])
        for axes, title in ((matrix, "Confusion matrix"), (roc, "ROC curve"), (bars, "Metrics")):
            axes.set_title(title, size=11)

    def draw(self, run: Run, earlier: Sequence[Run]) -> None:
        for text, count in zip(self._counts, run.matrix.ravel(), strict=True):
            text.set_text(str(count))
        self._curve.set_data(*run.roc)
        for marks, runs in ((self._point, [run]), (self._before, earlier)):
            marks.set_data(
                [1 - each.shares["specificity"][0] for each in runs],
                [each.shares["recall"][0] for each in runs],
            )
        values, lows, highs = np.transpose(list(run.shares.values()))
        ends = np.column_stack([lows, highs, np.full(4, np.nan)])
        self._intervals.set_data(ends.ravel(), np.repeat(range(4), 3))
        self._values.set_data(values, range(4))

    def describe(self, run: Run) -> str:
        (_, fp), (fn, tp) = run.matrix
        recall, low, high = run.shares["recall"]
        nobody = "" if tp + fp else " Nobody is flagged, so precision is undefined."
        return (
            f"Threshold {run.threshold:g} on {run.matrix.sum()} patients finds {tp} of {tp + fn} "
            f"cases (recall {recall:.0%}, interval {low:.0%} to {high:.0%}). "
            f"False alarms: {fp}.{nobody}"
        )


LAB = Threshold
