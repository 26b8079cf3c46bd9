"""One neuron's decision boundary, moved by hand."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from course.errors import CourseError
from course.labs.kit import Lab, Prediction, slider
from course.labs.kit.lab import KEPT_RUNS
from course.numerics.activations import Array

Z_LIMIT = 12
FAR = 100


def _plants(count: int = 40) -> Array:
    """Hours of sun and dry days, leaving a gap around the true boundary."""
    plants = np.random.default_rng(3).uniform(0.3, 4.7, (4 * count, 2))
    return plants[np.abs(plants.sum(axis=1) - 5) > 0.6][:count]


PLANTS = _plants()
THIRSTY = PLANTS.sum(axis=1) > 5


@dataclass(frozen=True)
class Sorting:
    w: Array
    b: float
    z: Array

    @property
    def wrong(self) -> Any:
        return (self.z > 0) != THIRSTY


def sort_plants(w1: float, w2: float, b: float, own: Callable[..., Any] | None = None) -> Sorting:
    # The origin and a step along each axis reveal the line that the function really draws.
    points, w = np.vstack([np.zeros(2), np.eye(2), PLANTS]), np.array([w1, w2])
    z = np.ravel(own(points.copy(), w, b) if own else np.inner(points, w) + b)
    if len(z) != len(points):
        raise CourseError("`pre_activation` should return one number for each row of `X`.")
    return Sorting(z[1:3] - z[0], float(z[0]), z[3:])


def firing_region(run: Sorting) -> Array:
    """Four corners around the side where z > 0. The first two lie on the boundary."""
    length = float(np.hypot(*run.w))
    if length > 1e-9:
        normal, offset = run.w / length, -run.b / length
    else:
        normal, offset = np.array([1.0, 0.0]), -FAR if run.b > 0 else FAR
    along, foot = FAR * np.array([-normal[1], normal[0]]), offset * normal
    depth = (abs(offset) + FAR) * normal
    return np.array([foot - along, foot + along, foot + along + depth, foot - along + depth])


class NeuronLab(Lab[Sorting]):
    title = "A neuron's decision boundary"
    prediction = Prediction(
        "The bias starts at 0. If you leave it there and move only the weights, what can the "
        "boundary do?",
        ["Go anywhere", "Turn, but always through (0, 0)", "Slide without turning", "Bend"],
        "Move both weights and watch the cross at (0, 0). Then move the bias as well, and try to "
        "get all 40 plants right.",
        "It turns about (0, 0), where z is 0 whatever the weights. No such line separates these "
        "plants. The bias slides the line without turning it: with both weights at 1, a bias "
        "of -5 gets all 40 right. Nothing bends it: one neuron's boundary is always straight.",
    )
    alt = (
        "Left: plants by hours of sun and dry days, with a straight boundary and the side where "
        "the neuron fires shaded. Right: each plant's z, against the threshold at 0."
    )
    own_function = "pre_activation"

    def controls(self) -> Mapping[str, widgets.Widget]:
        return {
            "w1": slider("w₁ (sun)", -2.0, 2.0, 1.0, 0.1),
            "w2": slider("w₂ (dry days)", -2.0, 2.0, -0.5, 0.1),
            "b": slider("Bias b", -10.0, 10.0, 0.0, 0.25),
        }

    def simulate(self, **settings: Any) -> Sorting:
        return sort_plants(**settings)

    def set_up(self, figure: Figure) -> None:
        plane, strip = figure.subplots(1, 2)
        plane.set(xlim=(-1, 5), ylim=(-1, 5), xlabel="x₁: hours of sun", ylabel="x₂: dry days")
        plane.set_title("The neuron fires on the shaded side", fontsize=10)
        plane.plot(0, 0, "k+", markersize=14, label="(0, 0)")
        strip.set(xlim=(-Z_LIMIT - 1, Z_LIMIT + 1), ylim=(-1, len(PLANTS)), yticks=[])
        strip.set(xlabel=f"z (shown up to ±{Z_LIMIT})", ylabel="one row per plant")
        strip.set_title("It fires when z is above 0", fontsize=10)
        strip.axvspan(0, Z_LIMIT + 1, color="tab:orange", alpha=0.15, linewidth=0)
        strip.axvline(0, color="black")
        self._rows = np.argsort(np.argsort(THIRSTY, kind="stable"))
        self._region = self.moving(Polygon([[0, 0]], color="tab:orange", alpha=0.15, linewidth=0))
        plane.add_patch(self._region)
        self._earlier = [
            self.moving(plane.plot([], [], "--", color="0.6")[0]) for _ in range(KEPT_RUNS)
        ]
        self._boundary = self.moving(plane.plot([], [], "k", label="boundary, z = 0")[0])
        self._on_strip = []
        for members, marker, colour, label in (
            (THIRSTY, "^", "#c45500", "needs water"),
            (~THIRSTY, "o", "tab:blue", "does not"),
        ):
            plane.plot(*PLANTS[members].T, marker, color=colour, markersize=5, label=label)
            (dots,) = strip.plot([], [], marker, color=colour, markersize=5)
            self._on_strip.append((members, self.moving(dots)))
        (rings,) = plane.plot([], [], "ko", fillstyle="none", markersize=10, label="sorted wrongly")
        self._rings = self.moving(rings)
        figure.legend(loc="outside lower center", ncols=5, frameon=False)

    def draw(self, run: Sorting, earlier: Sequence[Sorting]) -> None:
        corners = firing_region(run)
        self._region.set_xy(corners)
        self._boundary.set_data(*corners[:2].T)
        for line in self._earlier:
            line.set_data([], [])
        for line, old in zip(self._earlier, earlier, strict=False):
            line.set_data(*firing_region(old)[:2].T)
        self._rings.set_data(*PLANTS[run.wrong].T)
        for members, dots in self._on_strip:
            dots.set_data(run.z[members].clip(-Z_LIMIT, Z_LIMIT), self._rows[members])

    def describe(self, run: Sorting) -> str:
        w1, w2, b = np.round([*run.w, run.b], 9) + 0.0
        right = len(PLANTS) - int(run.wrong.sum())
        return (
            f"With w = ({w1:g}, {w2:g}) and b = {b:g}, the neuron gets "
            f"{right} of {len(PLANTS)} plants right."
        )


LAB = NeuronLab
