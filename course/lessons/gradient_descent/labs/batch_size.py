"""One training run, measured three ways: by epochs, by updates and by time."""

from collections.abc import Mapping, Sequence

import ipywidgets as widgets
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from course.labs.kit import Lab, Prediction, log_slider, steps
from course.lessons.gradient_descent.batch_training import (
    BUDGET_MS,
    EPOCHS,
    GOAL,
    ROWS,
    Training,
    train_in_batches,
)

SIZES = (1, 2, 4, 8, 16, 32, 64, 128, 256, ROWS)
MOST_POINTS = 100
TOP = 6.0


def curves(run: Training) -> list[np.ndarray]:
    """The loss against each measure, thinned because thousands of jagged points draw slowly."""
    last = len(run.losses) - 1
    evenly = np.unique(np.linspace(0, last, MOST_POINTS).round().astype(int))
    by_ratio = np.unique(np.geomspace(1, last, MOST_POINTS).round().astype(int))
    losses = np.fmin(run.losses, 10 * TOP)
    measures = ((run.epochs, evenly), (run.updates, by_ratio), (run.milliseconds, by_ratio))
    return [np.column_stack([measure[kept], losses[kept]]) for measure, kept in measures]


class BatchSize(Lab[Training]):
    title = "Batch size"
    prediction = Prediction(
        "At a learning rate of 0.1, which batch size ends six epochs with the lowest loss?",
        ["1 row: the most updates", "16 rows", f"All {ROWS} rows: the exact gradient"],
        "Stop for a moment at each of the three sizes, so that its curves stay behind, and compare "
        "the panels. Then go back to 1 and lower the learning rate until it settles.",
        "16 rows. The whole set gives exact steps, but only six of them. Single rows give 3,000 "
        "steps, too noisy to settle at this rate. At 0.005 they settle, and end lower still, "
        "at 0.275. Yet they take 3,030 ms against 222: every update has a fixed cost. Which "
        "size looks best depends on whether you count epochs, updates or time.",
    )
    alt = "Three plots of one run's loss: against epochs, against updates, and against time."

    def controls(self) -> Mapping[str, widgets.Widget]:
        return {
            "batch_size": steps("Batch size", SIZES, 4),
            "rate": log_slider("Learning rate", 0.001, 1, 0.1),
        }

    def simulate(self, batch_size: int, rate: float) -> Training:
        return train_in_batches(batch_size, rate)

    def set_up(self, figure: Figure) -> None:
        panels = figure.subplots(1, 3, sharey=True)
        panels[0].set(xlim=(0, EPOCHS + 0.2), xlabel="epochs", yscale="log", ylim=(0.2, TOP))
        panels[0].set_ylabel("loss on all rows (log scale)")
        panels[0].set_yticks([0.3, 1, 3], ["0.3", "1", "3"])
        for axes, label in zip(panels[1:], ("updates", "modelled time in ms"), strict=True):
            axes.set(xscale="log", xlim=(1, 4000), xlabel=f"{label} (log scale)")
            axes.set_xticks([1, 10, 100, 1000], ["1", "10", "100", "1000"])
        self._lines, self._earlier = [], []
        for axes in panels:
            axes.minorticks_off()
            axes.grid(alpha=0.25)
            goal = axes.axhline(GOAL, color="#2e7d32", linestyle="--", label=f"goal: {GOAL}")
            faint = LineCollection([], colors="#555555", alpha=0.5, linewidths=1)
            axes.add_collection(faint, autolim=False)
            self._earlier.append(self.moving(faint))
            (line,) = axes.plot([], [], "o-", color="#c2410c", markevery=[-1], label="this run")
            self._lines.append(self.moving(line))
        budget = panels[2].axvline(BUDGET_MS, color="k", ls=":", label=f"budget: {BUDGET_MS} ms")
        (old,) = panels[0].plot([], [], color="#555555", alpha=0.5, lw=1, label="earlier runs")
        handles = [self._lines[0], old, goal, budget]
        figure.legend(handles=handles, loc="outside lower center", ncols=4, frameon=False)

    def draw(self, run: Training, earlier: Sequence[Training]) -> None:
        old = [curves(each) for each in earlier]
        for panel, points in enumerate(curves(run)):
            self._lines[panel].set_data(*points.T)
            self._earlier[panel].set_segments([each[panel] for each in old])

    def describe(self, run: Training) -> str:
        loss = run.losses[-1]
        verdict = "under" if loss < GOAL else "above"
        outcome = f"ended with a loss of {loss:.3f}, {verdict} the goal"
        if run.diverged:
            outcome = "diverged, ending with a higher loss than at the start"
        return (
            f"Batches of {run.batch_size} at learning rate {run.rate:g}: {EPOCHS} epochs made "
            f"{run.updates[-1]:,.0f} updates in {run.milliseconds[-1]:,.0f} ms, and {outcome}."
        )


LAB = BatchSize
