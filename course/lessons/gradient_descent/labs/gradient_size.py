"""How much gradient reaches each layer of an untrained network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import ipywidgets as widgets
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from course.labs.kit import Lab, Prediction, menu, slider
from course.lessons.gradient_descent.backpropagation import (
    INITIALISERS,
    gradients,
    new_network,
)
from course.numerics.activations import ACTIVATIONS, Array, sigmoid
from course.numerics.forward_pass import trace

WIDTH, ROWS, DEEPEST = 32, 64, 30
HEALTHY = (1e-3, 1e2)
SHOWN = 1e20


@dataclass(frozen=True)
class Flow:
    settings: str
    sizes: Array
    """The length of each hidden layer's weight gradient."""
    dead: Array
    """The percentage of each hidden layer's units whose slope is 0 on every row."""


def gradient_flow(depth: int, activation: str, initialiser: str, bias: float = 0.0) -> Flow:
    rng = np.random.default_rng(0)
    x, labels = rng.standard_normal((ROWS, WIDTH)), rng.integers(2, size=(ROWS, 1))
    network = new_network([WIDTH] * (depth + 1) + [1], INITIALISERS[initialiser], rng)
    for _, biases in network[:-1]:
        biases += bias
    trail = trace(network, x, activation)
    slopes = gradients(network, trail, (sigmoid(trail[-1][1]) - labels) / ROWS, activation)
    slope = ACTIVATIONS[activation].slope
    return Flow(
        f"{depth} {activation} layers, {initialiser} weights, biases of {bias:g}",
        np.array([np.linalg.norm(weights) for weights, _ in slopes[:-1]]),
        np.array([100 * (slope(z) == 0).all(axis=0).mean() for _, z in trail[:-1]]),
    )


def _points(values: Array) -> Array:
    return np.column_stack([np.arange(1, len(values) + 1), values])


class GradientSize(Lab[Flow]):
    title = "Gradient size, layer by layer"
    prediction = Prediction(
        "Twenty sigmoid layers leave almost no gradient for the first. Does changing to ReLU "
        "always cure that?",
        ["Yes: its slope is 1", "Only if the weights are the right size", "No: it never helps"],
        "Change the activation to ReLU and try each initialiser. Then, with He, lower the bias "
        "until units die, and change to leaky ReLU.",
        "Only with the right weights. Each layer multiplies the gradient by its weights as well "
        "as by its slope. With ReLU, small weights make it vanish, large ones make it explode, "
        "and He's keep it steady. A negative bias kills ReLU units, and one wholly dead layer "
        "blocks everything. Leaky ReLU always lets a little through.",
    )
    alt = "Left: the size of the gradient at each layer. Right: each layer's share of dead units."

    def controls(self) -> Mapping[str, widgets.Widget]:
        return {
            "depth": slider("Hidden layers", 2, DEEPEST, 20),
            "activation": menu(
                "Activation", [name for name in ACTIVATIONS if name != "linear"], "sigmoid"
            ),
            "initialiser": menu("Initialiser", INITIALISERS, "Glorot"),
            "bias": slider("Starting bias", -2.0, 0.5, 0.0, 0.1),
        }

    def simulate(self, depth: int, activation: str, initialiser: str, bias: float) -> Flow:
        return gradient_flow(depth, activation, initialiser, bias)

    def set_up(self, figure: Figure) -> None:
        sizes, dead = panels = figure.subplots(1, 2, width_ratios=[1.6, 1])
        sizes.set(yscale="log", ylim=(0.1 / SHOWN, 10 * SHOWN), ylabel="gradient size (log scale)")
        sizes.set_yticks(10.0 ** np.arange(-20, 21, 10))
        sizes.minorticks_off()
        band = sizes.axhspan(*HEALTHY, color="#2e7d32", alpha=0.15, lw=0, label="easy to train")
        dead.set(ylim=(-4, 104), ylabel="dead units (%)")
        self._lines, self._earlier = [], []
        for axes in panels:
            axes.set(xlim=(0, DEEPEST + 1), xlabel="hidden layer (1 is next to the input)")
            axes.grid(alpha=0.25)
            faint = LineCollection([], colors="#555555", alpha=0.5, linewidths=1)
            axes.add_collection(faint, autolim=False)
            self._earlier.append(self.moving(faint))
            (line,) = axes.plot([], [], "o-", color="#c2410c", ms=3.5, label="this network")
            self._lines.append(self.moving(line))
        (old,) = dead.plot([], [], color="#555555", alpha=0.5, lw=1, label="earlier networks")
        figure.legend(handles=[line, old, band], loc="outside lower center", ncols=3, frameon=False)

    def draw(self, run: Flow, earlier: Sequence[Flow]) -> None:
        current, *old = (
            (_points(flow.sizes.clip(1 / SHOWN, SHOWN)), _points(flow.dead))
            for flow in (run, *earlier)
        )
        for panel, points in enumerate(current):
            self._lines[panel].set_data(*points.T)
            self._earlier[panel].set_segments([each[panel] for each in old])

    def describe(self, run: Flow) -> str:
        first = run.sizes[0]
        verdict = "vanishing" if first < HEALTHY[0] else "healthy"
        verdict = "exploding" if first > HEALTHY[1] else verdict
        return (
            f"{run.settings}: the first layer's gradient is {first:.2g} ({verdict}), "
            f"and {run.dead.mean():.0f}% of the units are dead."
        )


LAB = GradientSize
