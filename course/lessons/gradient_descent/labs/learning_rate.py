"""Gradient descent's path over a loss surface, beside its loss curve."""

from collections.abc import Mapping, Sequence

import ipywidgets as widgets
import numpy as np
from matplotlib import colormaps
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from course.labs.kit import Lab, Prediction, log_slider, menu, slider
from course.lessons.gradient_descent.line_fit import (
    BEST,
    GOAL,
    LOWEST_LOSS,
    START,
    SURFACES,
    Descent,
    Step,
    Surface,
    fit_line,
)

MOST_STEPS = 60
LEVELS = np.array([100, 64, 38, 20, 9, 3, 0.6])
PATH, EARLIER = "#c2410c", "#555555"


def contours(surface: Surface) -> list[np.ndarray]:
    """The ellipses on which the loss equals each of `LEVELS`."""
    angles = np.linspace(0, 2 * np.pi, 90)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    ellipse = circle @ np.linalg.inv(np.linalg.cholesky(surface.moments))
    return [BEST + ellipse * (level - LOWEST_LOSS) ** 0.5 for level in LEVELS]


class LearningRate(Lab[Descent]):
    title = "The learning rate"
    prediction = Prediction(
        "On the valley, a learning rate of 0.35 reaches the goal in 15 steps. What will 0.5 do?",
        ["Get there in about 10 steps", "Get there, but more slowly", "Never get there"],
        "Raise the learning rate a notch at a time. Then go down to 0.01, and try the round bowl.",
        "It never gets there. Each step crosses the valley and lands higher than it began, where "
        "the slope is steeper, so the next step is longer still. The steepest direction sets the "
        "highest safe rate, and the flattest sets how many steps you need. On the round bowl "
        "the two are the same, and 0.5 lands on the lowest point in one step.",
    )
    alt = (
        "Left: the path of gradient descent over contours of the loss, by weight and bias. "
        "Right: the loss at each step."
    )
    own_function = "gradient_step"

    def controls(self) -> Mapping[str, widgets.Widget]:
        return {
            "rate": log_slider("Learning rate", 0.001, 2, 0.35),
            "surface": menu("Surface", SURFACES, "valley"),
            "steps": slider("Steps", 1, MOST_STEPS, MOST_STEPS),
        }

    def simulate(self, rate: float, surface: str, steps: int, own: Step | None = None) -> Descent:
        return fit_line(surface, rate, steps, own)

    def set_up(self, figure: Figure) -> None:
        ground, curve = figure.subplots(1, 2, width_ratios=[1.15, 1])
        ground.set(xlim=(-3, 4), ylim=(-2.9, 2.9), xlabel="weight w", ylabel="bias b")
        ground.set_title("The path (darker is lower loss)", fontsize=11)
        curve.set(xlim=(0, MOST_STEPS), yscale="log", ylim=(0.03, 600), xlabel="step")
        curve.set_ylabel("loss (log scale)")
        curve.set_yticks([0.1, 1, 10, 100], ["0.1", "1", "10", "100"])
        curve.minorticks_off()
        curve.set_title("The loss", fontsize=11)
        curve.grid(alpha=0.25)
        goal = curve.axhline(GOAL, color="#2e7d32", linestyle="--", label=f"goal: {GOAL}")

        shades = colormaps["Blues"](np.linspace(0.04, 0.62, len(LEVELS)))
        self._bands = self.moving(PolyCollection([], facecolors=shades, edgecolors="white"))
        ground.add_collection(self._bands)
        for edge in ground.spines.values():
            self.moving(edge)  # The bands would paint over it.
        self._old_paths, self._old_curves = (
            self.moving(LineCollection([], colors=EARLIER, alpha=0.55, linewidths=1, zorder=2))
            for _ in range(2)
        )
        ground.add_collection(self._old_paths)
        curve.add_collection(self._old_curves, autolim=False)
        self._path, self._curve = (
            self.moving(axes.plot([], [], "o-", color=PATH, ms=3.5, zorder=3, label="this run")[0])
            for axes in (ground, curve)
        )
        (start,) = ground.plot(*START, "ks", ms=6, zorder=4, label="start")
        (best,) = ground.plot(*BEST, "k*", mfc="gold", ms=16, zorder=2.5, label="lowest loss")
        (old,) = curve.plot([], [], color=EARLIER, alpha=0.55, lw=1, label="earlier runs")
        handles = [self._path, old, self.moving(start), self.moving(best), goal]
        figure.legend(handles=handles, loc="outside lower center", ncols=5, frameon=False)

    def draw(self, run: Descent, earlier: Sequence[Descent]) -> None:
        alike = [old for old in earlier if old.surface == run.surface]
        self._bands.set_verts(contours(SURFACES[run.surface]))
        self._path.set_data(*run.path.T)
        self._curve.set_data(np.arange(len(run.losses)), run.losses)
        self._old_paths.set_segments([old.path for old in alike])
        self._old_curves.set_segments([np.array(list(enumerate(old.losses))) for old in alike])

    def describe(self, run: Descent) -> str:
        steps, loss = len(run.losses) - 1, run.losses[-1]
        after = f"after {steps} step{'s' * (steps != 1)}"
        if run.diverged:
            outcome = f"diverged at step {steps}, with the loss at {loss:,.0f}"
        elif run.rising:
            outcome = f"diverging; the loss is {loss:.3g} {after}, and rising"
        elif run.arrival is not None:
            how = "overshot, but reached" if run.overshoots else "reached"
            outcome = f"{how} the goal at step {run.arrival}"
        elif run.overshoots:
            outcome = f"overshot, and the loss is still {loss:.3g} {after}"
        elif not loss < run.losses[0]:
            outcome = f"going nowhere; the loss is still {loss:.3g} {after}"
        else:
            outcome = f"heading downhill, but the loss is still {loss:.3g} {after}"
        return f"Learning rate {run.rate:g} on the {run.surface}: {outcome}."


LAB = LearningRate
