"""Four optimisers from one start, on ground that is hard in different ways."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice

import ipywidgets as widgets
import numpy as np
from contourpy import contour_generator
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from course.labs.kit import Lab, Prediction, log_slider, menu, slider
from course.lessons.gradient_descent.optimisers import OPTIMISERS, Optimiser, momentum
from course.numerics.activations import Array

MOST_STEPS, GOAL, REACH = 120, 0.01, (3.0, 2.0)
LOOKS = (
    ("#222222", "-", "o"),
    ("#0072b2", "--", "s"),
    ("#009e73", ":", "^"),
    ("#d55e00", "-.", "D"),
)


@dataclass(frozen=True)
class Ground:
    """A loss of two parameters whose lowest value is 0, and its gradient."""

    loss: Callable[[Array, Array], Array]
    slopes: Callable[[float, float], tuple[float, float]]
    start: tuple[float, float]


def _plateau_slopes(u: float, v: float) -> tuple[float, float]:
    height = np.exp(-(u * u + v * v) / 1.5)
    return 4 * u / 1.5 * height, 4 * v / 1.5 * height


GROUNDS = {
    "narrow valley": Ground(
        lambda u, v: 0.1 * u**2 + 9 * v**2, lambda u, v: (0.2 * u, 18 * v), (-2.6, 1.2)
    ),
    "plateau": Ground(
        lambda u, v: 2 - 2 * np.exp(-(u**2 + v**2) / 1.5), _plateau_slopes, (-2.7, 1.7)
    ),
    "saddle": Ground(
        lambda u, v: (u**2 - 4) ** 2 / 32 + v**2,
        lambda u, v: (u * (u * u - 4) / 8, 2 * v),
        (0.002, 1.7),
    ),
    "bumps": Ground(
        lambda u, v: 0.3 * u**2 + 0.2 * (1 - np.cos(5 * u)) + v**2,
        lambda u, v: (0.6 * u + np.sin(5 * u), 2 * v),
        (-2.9, 1.2),
    ),
}


@dataclass(frozen=True)
class Race:
    """A whole race, of which the first `steps` are shown."""

    ground: str
    rate: float
    steps: int
    keep: float
    paths: dict[str, Array]
    losses: dict[str, Array]

    def outcome(self, optimiser: str) -> str:
        """Where it stands at the step shown. What comes later may qualify that."""
        losses = self.losses[optimiser]
        if not (losses[[self.steps, -1]] < 10 * losses[0]).any():
            return "has diverged"
        if not losses[self.steps] < GOAL:
            return f"is at {losses[self.steps]:.3g}"
        above = np.flatnonzero(~(losses < GOAL))
        before, later = above[above < self.steps], above[above > self.steps]
        leaves = f", but leaves it at step {later[0]}" if later.size else ""
        return f"has been under the goal since step {before[-1] + 1}{leaves}"


def race(ground: str, rate: float, steps: int, keep: float) -> Race:
    land = GROUNDS[ground]
    start = np.array(land.start)
    runners: dict[str, Optimiser] = {**OPTIMISERS, "momentum": partial(momentum, keep=keep)}
    with np.errstate(all="ignore"):
        walks = {
            name: run(lambda at: np.array(land.slopes(*at)), start, rate)
            for name, run in runners.items()
        }
        paths = {name: np.array([start, *islice(walk, MOST_STEPS)]) for name, walk in walks.items()}
        losses = {name: land.loss(*path.T) for name, path in paths.items()}
    return Race(ground, rate, steps, keep, paths, losses)


@cache
def _contours(ground: str) -> list[Array]:
    u, v = np.meshgrid(*(np.linspace(-reach, reach, 70) for reach in REACH))
    heights = GROUNDS[ground].loss(u, v)
    lines = contour_generator(u, v, heights).lines
    levels = heights.max() * np.linspace(0.06, 0.97, 10) ** 2
    return [np.asarray(line) for level in levels for line in lines(level)]


class OptimiserRace(Lab[Race]):
    title = "An optimiser race"
    prediction = Prediction(
        "On the plateau the ground at the start is almost flat. With a learning rate of 0.1, "
        "which optimisers get off it?",
        ["None of them", "SGD and momentum", "RMSprop and Adam", "All four"],
        "Choose the plateau. Then try the bumps, with momentum keeping 0.9 of its velocity.",
        "RMSprop and Adam. They divide by the gradient's recent size, so a tiny gradient still "
        "gives a full-sized step. That has a price: near the bottom RMSprop keeps hopping about. "
        "With enough momentum a run rolls over bumps that stop SGD, but it overshoots. No "
        "optimiser wins everywhere, and each has its own best rate.",
    )
    alt = "Left: the paths of four optimisers over contours of a loss. Right: their loss curves."
    size = (8.4, 3.2)
    keeps_runs = False

    def controls(self) -> Mapping[str, widgets.Widget]:
        return {
            "ground": menu("Surface", GROUNDS, "narrow valley"),
            "rate": log_slider("Learning rate", 0.001, 1, 0.1),
            "steps": slider("Steps", 1, MOST_STEPS, MOST_STEPS),
            "keep": slider("Momentum keeps", 0.0, 0.95, 0.6, 0.05),
        }

    def simulate(self, ground: str, rate: float, steps: int, keep: float) -> Race:
        return race(ground, rate, steps, keep)

    def set_up(self, figure: Figure) -> None:
        ground, curve = figure.subplots(1, 2, width_ratios=[1.25, 1])
        ground.set(xlim=(-REACH[0], REACH[0]), ylim=(-REACH[1], REACH[1]))
        ground.set(xlabel="first parameter", ylabel="second parameter")
        curve.set(xlim=(0, MOST_STEPS), yscale="log", ylim=(1e-4, 30))
        curve.set(xlabel="step", ylabel="loss (log scale)")
        curve.minorticks_off()
        goal = curve.axhline(GOAL, color="#999999", linewidth=1, label=f"goal: {GOAL}")
        self._contours = self.moving(LineCollection([], colors="#c3ccd6", linewidths=0.8, zorder=1))
        ground.add_collection(self._contours)
        self._lines = {
            name: [
                self.moving(
                    axes.plot(
                        [], [], color=colour, ls=dashes, marker=marker, markevery=[-1], label=name
                    )[0]
                )
                for axes in (ground, curve)
            ]
            for name, (colour, dashes, marker) in zip(OPTIMISERS, LOOKS, strict=True)
        }
        handles = [*(path for path, _ in self._lines.values()), goal]
        figure.legend(
            handles=handles, loc="outside lower center", ncols=5, frameon=False, handlelength=3.5
        )

    def draw(self, run: Race, earlier: Sequence[Race]) -> None:
        self._contours.set_segments(_contours(run.ground))
        for name, (path, curve) in self._lines.items():
            # A path that has left the picture is cut short: dashing its huge strokes is slow.
            in_reach = np.logical_and.accumulate(np.abs(run.paths[name]).max(axis=1) < 20)
            in_reach[run.steps + 1 :] = False
            path.set_data(*run.paths[name][in_reach].T)
            losses = run.losses[name][in_reach].clip(min=1e-5)
            curve.set_data(np.arange(len(losses)), losses)

    def describe(self, run: Race) -> str:
        results = "; ".join(f"{name} {run.outcome(name)}" for name in OPTIMISERS)
        return (
            f"On the {run.ground} at step {run.steps}, with learning rate {run.rate:g} and "
            f"momentum keeping {run.keep:g}: {results}."
        )


LAB = OptimiserRace
