"""A small network learns to tell two kinds of point apart, while its boundary is drawn."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import ipywidgets as widgets
import numpy as np
from contourpy import contour_generator
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from course.labs.kit import Lab, Prediction, log_slider, menu, slider, steps
from course.lessons.gradient_descent import backpropagation as net
from course.lessons.gradient_descent.optimisers import OPTIMISERS
from course.numerics.activations import ACTIVATIONS, Array, sigmoid
from course.numerics.forward_pass import Pairs, output, trace

PATTERNS = ("circle", "XOR", "two clouds", "spiral")
POINTS, UPDATES, UPDATES_PER_STAGE = 160, 800, 20
EDGE = 2.4
AXIS = np.linspace(-EDGE, EDGE, 48)
GRID = np.stack(np.meshgrid(AXIS, AXIS), axis=-1).reshape(-1, 2)


@dataclass(frozen=True)
class Snapshot:
    settings: str
    x: Array
    labels: Array
    network: Pairs
    activation: str
    losses: Array
    """At the start, and after each update."""
    held_out_accuracy: float

    @property
    def updates(self) -> int:
        return len(self.losses) - 1


def points(pattern: str, rng: np.random.Generator) -> tuple[Array, Array]:
    labels = np.arange(POINTS) % 2
    along, side = rng.random(POINTS), 2 * labels - 1
    angle, radius = {
        "circle": (2 * np.pi * along, 1.2 - 0.6 * side),
        "XOR": (np.pi * (0.25 + labels / 2 + along.round()), rng.uniform(0.9, 2.2, POINTS)),
        "two clouds": (np.pi * (labels + 0.5 * along), rng.uniform(0.7, 1.9, POINTS)),
        "spiral": (np.pi * (labels + 2.6 * along), 0.3 + 1.9 * along),
    }[pattern]
    x = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return x + rng.normal(0, 0.07 if pattern == "spiral" else 0.18, x.shape), labels[
        :, None
    ].astype(float)


def train(
    pattern: str,
    layers: int,
    units: int,
    activation: str,
    optimiser: str,
    rate: float,
    updates: int,
) -> Iterator[Snapshot]:
    rng = np.random.default_rng(1)
    (x, labels), (x_held_out, labels_held_out) = points(pattern, rng), points(pattern, rng)
    start = net.new_network([2, *[units] * layers, 1], net.INITIALISERS["He"], rng)
    ends = np.cumsum([w.size + b.size for w, b in start]).tolist()
    losses = []

    def flatten(pairs: Pairs) -> Array:
        return np.concatenate([array.ravel() for pair in pairs for array in pair])

    def unflatten(flat: Array) -> Pairs:
        return [
            (flat[end - b.size - w.size : end - b.size].reshape(w.shape), flat[end - b.size : end])
            for (w, b), end in zip(start, ends, strict=True)
        ]

    def gradient(flat: Array) -> Array:
        network = unflatten(flat)
        trail = trace(network, x, activation)
        scores = trail[-1][1]
        losses.append(np.logaddexp(0, scores * (1 - 2 * labels)).sum() / POINTS)
        signal = (sigmoid(scores) - labels) / POINTS
        return flatten(net.gradients(network, trail, signal, activation))

    shape = f"{layers} × {units} {activation} units" if layers else "no hidden layer"
    settings = f"Pattern: {pattern}; {shape}; {optimiser} at {rate:g}"
    first = flatten(start)
    path = chain([first], OPTIMISERS[optimiser](gradient, first, rate))
    # A network's loss is recorded as the step after it is worked out.
    for update, (flat, _) in zip(range(updates + 1), pairwise(path), strict=False):
        if update and update % UPDATES_PER_STAGE == 0:
            network = unflatten(flat)
            right = (output(network, x_held_out, activation) > 0) == labels_held_out
            yield Snapshot(settings, x, labels, network, activation, np.array(losses), right.mean())


class Playground(Lab[Snapshot]):
    title = "The playground"
    prediction = Prediction(
        "With one hidden layer of ReLU units, how few units can fence in the circle?",
        ["1", "2", "3 or 4", "At least 16"],
        "Lower the units one at a time. Drag the updates to replay the learning. Then try the "
        "linear activation, and find a network that learns the spiral.",
        "Three or four. Each ReLU unit adds one straight crease, and the boundary needs at least "
        "three sides to close. With the linear activation the boundary stays a straight line, "
        "however many layers there are. The spiral needs many more creases: try 3 layers of 16.",
    )
    alt = (
        "Left: two kinds of point, and the boundary that the network has drawn between them. "
        "Right: the training loss at each update."
    )
    size = (8.4, 3.2)
    trains = True

    def controls(self) -> Mapping[str, widgets.Widget]:
        return {
            "pattern": menu("Pattern", PATTERNS, "circle"),
            "activation": menu("Activation", ACTIVATIONS, "ReLU"),
            "layers": slider("Hidden layers", 0, 3, 1),
            "units": steps("Units in each", (1, 2, 3, 4, 6, 8, 12, 16), 8),
            "optimiser": menu("Optimiser", OPTIMISERS, "Adam"),
            "rate": log_slider("Learning rate", 0.0001, 1, 0.01),
            "updates": steps(
                "Updates", range(UPDATES_PER_STAGE, UPDATES + 1, UPDATES_PER_STAGE), UPDATES
            ),
        }

    def stages(self, **settings: Any) -> Iterator[tuple[float, Snapshot]]:
        return ((run.updates / settings["updates"], run) for run in train(**settings))

    def simulate(self, **settings: Any) -> Snapshot:
        return deque(train(**settings), maxlen=1).pop()

    def set_up(self, figure: Figure) -> None:
        plane, curve = figure.subplots(1, 2, width_ratios=[1, 1.25])
        extent = (-EDGE, EDGE, -EDGE, EDGE)
        self._shading = self.moving(
            plane.imshow(
                [[0.5]],
                "RdBu",
                vmin=-0.9,
                vmax=1.9,
                extent=extent,
                origin="lower",
                interpolation="nearest",
            )
        )
        plane.set(xlim=extent[:2], ylim=extent[2:], xlabel="first input", ylabel="second input")
        self._boundary = self.moving(LineCollection([], colors="k", linewidths=1.5, zorder=3))
        plane.add_collection(self._boundary)
        self._classes = [
            self.moving(plane.plot([], [], marker, color=colour, ms=4, label=f"class {label}")[0])
            for label, (marker, colour) in enumerate([("x", "#b2182b"), ("o", "#2166ac")])
        ]
        curve.set(xlim=(0, UPDATES), ylim=(0, 1), xlabel="update", ylabel="training loss")
        curve.grid(alpha=0.25)
        guess = curve.axhline(np.log(2), color="#2e7d32", ls="--", label="always saying 0.5")
        self._earlier = self.moving(LineCollection([], colors="#555555", alpha=0.5, linewidths=1))
        curve.add_collection(self._earlier)
        self._curve = self.moving(curve.plot([], [], color="#c2410c", label="this run")[0])
        (old,) = curve.plot([], [], color="#555555", alpha=0.5, lw=1, label="earlier runs")
        handles = [*self._classes, self._curve, old, guess]
        figure.legend(handles=handles, loc="outside lower center", ncols=5, frameon=False)

    def draw(self, run: Snapshot, earlier: Sequence[Snapshot]) -> None:
        scores = np.nan_to_num(output(run.network, GRID, run.activation)).reshape(len(AXIS), -1)
        self._shading.set_data(sigmoid(scores))
        lines = contour_generator(AXIS, AXIS, scores).lines(0)
        self._boundary.set_segments([np.asarray(line) for line in lines])
        for label, marks in enumerate(self._classes):
            marks.set_data(*run.x[run.labels[:, 0] == label].T)
        current, *old = (
            np.column_stack([np.arange(len(each.losses)), np.fmin(each.losses, 2)])[::3]
            for each in (run, *earlier)
        )
        self._curve.set_data(*current.T)
        self._earlier.set_segments(old)

    def describe(self, run: Snapshot) -> str:
        if not np.isfinite(run.losses[-1]):
            return f"{run.settings}: diverged at update {np.isfinite(run.losses).argmin()}."
        return (
            f"{run.settings}: after {run.updates} updates the loss is {run.losses[-1]:.3g}, "
            f"and {run.held_out_accuracy:.0%} of new points are classed correctly."
        )


LAB = Playground
