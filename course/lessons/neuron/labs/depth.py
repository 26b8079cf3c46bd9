"""What more layers can draw, with and without an activation between them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from course.labs.kit import Lab, Prediction, menu, slider
from course.labs.kit.lab import KEPT_RUNS
from course.numerics.activations import ACTIVATIONS, Array

INPUTS = np.linspace(-3, 3, 121)
WAVE = np.sin(2 * INPUTS) + INPUTS / 2


@dataclass(frozen=True)
class Fit:
    layers: int
    activation: str
    seed: int
    hidden: Array
    """The last hidden layer's outputs: a row per input and a column per unit."""
    output: Array

    @property
    def miss(self) -> float:
        return float(np.abs(self.output - WAVE).mean())


def fit_wave(layers: int, units: int, activation: str, seed: int) -> Fit:
    """Random hidden layers, under the output layer that best fits the wave (least squares)."""
    rng = np.random.default_rng(seed)
    function = ACTIVATIONS["linear" if activation == "none" else activation].function
    hidden = INPUTS[:, None]
    for _ in range(layers):
        z = hidden @ rng.normal(size=(hidden.shape[1], units))
        # Choose each unit's scale and bias so that its bend falls in view at any depth.
        # Stretching a nearly flat unit to full size would magnify rounding errors into bends.
        spread = z.std(axis=0)
        z = 2 * (z - z.mean(axis=0)) / np.maximum(spread, spread.mean() + 1e-12)
        hidden = function(z - rng.uniform(0.8 * z.min(axis=0), 0.8 * z.max(axis=0)))
    features = np.column_stack([hidden, np.ones(len(INPUTS))])
    weights = np.linalg.lstsq(features, WAVE, rcond=1e-8)[0]
    return Fit(layers, activation, seed, hidden, features @ weights)


class DepthLab(Lab[Fit]):
    title = "Depth, with and without an activation"
    prediction = Prediction(
        "With no activation, one hidden layer gives a straight line. How well will eight hidden "
        "layers follow the wave?",
        ["Almost perfectly", "A little better", "Exactly as badly", "Worse"],
        "Leave the activation at none, and raise the layers and the units. Then go back to one "
        "layer, choose ReLU, and vary the units again.",
        "Exactly as badly. Every unit in every layer is a straight line, and any weighted sum of "
        "straight lines is straight. With ReLU each unit of the first layer brings a bend, so "
        "enough of them trace the wave. Later layers bend what is already bent. That need not "
        "improve the fit here, because the hidden weights are random and not learned.",
    )
    alt = (
        "Left: each unit of the last hidden layer, against the input. Right: a wave, and the "
        "network's closest output."
    )

    def controls(self) -> Mapping[str, widgets.Widget]:
        return {
            "layers": slider("Hidden layers", 1, 8, 1),
            "units": slider("Units per layer", 1, 16, 8),
            "activation": menu("Activation", ["none", "ReLU", "tanh", "sigmoid"], "none"),
            "seed": slider("Random set", 1, 10, 1),
        }

    def simulate(self, **settings: Any) -> Fit:
        return fit_wave(**settings)

    def set_up(self, figure: Figure) -> None:
        inside, outside = figure.subplots(1, 2)
        inside.set(xlim=(-3, 3), ylim=(-1.1, 1.1), xlabel="input x", ylabel="output (rescaled)")
        inside.set_title("Each unit of the last hidden layer", fontsize=10)
        self._units = self.moving(LineCollection([], colors="tab:blue", linewidths=1))
        inside.add_collection(self._units)
        outside.set(xlim=(-3, 3), ylim=(-2.2, 2.2), xlabel="input x", ylabel="output")
        outside.set_title("The closest weighted sum of those units", fontsize=10)
        outside.plot(INPUTS, WAVE, "k:", linewidth=2, label="the wave")
        self._earlier = [
            self.moving(outside.plot([], [], color="0.75", linewidth=1)[0])
            for _ in range(KEPT_RUNS)
        ]
        (output,) = outside.plot([], [], color="#c45500", linewidth=2, label="the network")
        self._output = self.moving(output)
        outside.legend(loc="upper left", frameon=False)

    def draw(self, run: Fit, earlier: Sequence[Fit]) -> None:
        rescaled = run.hidden / (np.abs(run.hidden).max() + 1e-12)
        self._units.set_segments([np.column_stack([INPUTS, unit]) for unit in rescaled.T])
        self._output.set_data(INPUTS, run.output)
        for line in self._earlier:
            line.set_data([], [])
        for line, old in zip(self._earlier, earlier, strict=False):
            line.set_data(INPUTS, old.output)

    def describe(self, run: Fit) -> str:
        units = run.hidden.shape[1]
        shape = "is straight" if np.allclose(np.diff(run.output, 2), 0) else "bends"
        return (
            f"With {run.layers} hidden layer{'s' * (run.layers != 1)} of {units} "
            f"unit{'s' * (units != 1)} and {run.activation.replace('none', 'no activation')} "
            f"(random set {run.seed}), the output {shape} and misses the wave by "
            f"{run.miss:.3f} on average."
        )


LAB = DepthLab
