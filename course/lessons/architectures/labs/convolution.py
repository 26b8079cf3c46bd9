"""One kernel sliding over one digit: stride, padding, and what a shift does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from course.data import digits
from course.labs.kit import Lab, Prediction, menu, slider
from course.lessons.architectures.feature_maps import KERNELS, feature_map
from course.numerics.activations import Array

SIDE, MOST_PADDING = 28, 2


@dataclass(frozen=True)
class Run:
    kernel: str
    stride: int
    padding: int
    shift: int
    image: Array
    output: Array


@cache
def _digit() -> Array:
    images, labels = digits("test")
    return images[labels == 4][0] / 255


def slide(kernel: str, stride: int, padding: int, shift: int) -> Run:
    image = np.roll(_digit(), shift, axis=1)
    output = feature_map(image, KERNELS[kernel], stride, padding)
    return Run(kernel, stride, padding, shift, image, output)


def _square(left: float, side: float) -> tuple[float, float, float, float]:
    return left, left + side, left + side, left


class Convolution(Lab[Run]):
    title = "Convolution"
    prediction = Prediction(
        "With a stride of 1, you shift the digit three pixels to the right. What does the feature "
        "map do?",
        ["It stays as it is", "It shifts three pixels too", "It fades, as the kernel misses"],
        "Move the shift. Then try each kernel, and predict the size for a stride of 2 or 3.",
        "It shifts with the digit and is otherwise the same, because the same weights visit every "
        "place. A longer stride skips places, so the map shrinks, and a shift that is not a whole "
        "number of strides changes its values. Padding adds a border of zeros, and the map grows.",
    )
    alt = "A digit with a border of padding, the kernel's weights, and the feature map they make."
    size = (8.4, 3.2)
    keeps_runs = False

    def controls(self) -> Mapping[str, widgets.Widget]:
        return {
            "kernel": menu("Kernel", KERNELS, "vertical edges"),
            "stride": slider("Stride", 1, 4, 1),
            "padding": slider("Padding", 0, MOST_PADDING, 0),
            "shift": slider("Shift right", -3, 3, 0),
        }

    def simulate(self, *args: Any, **settings: Any) -> Run:
        return slide(*args, **settings)

    def set_up(self, figure: Figure) -> None:
        source, weights, result = figure.subplots(1, 3, width_ratios=[1, 0.62, 1])
        blank = np.zeros((2, 2))
        plain: dict[str, Any] = {"interpolation": "nearest", "interpolation_stage": "data"}
        self._image = self.moving(source.imshow(blank, "gray", vmin=0, vmax=1, **plain))
        self._output = self.moving(result.imshow(blank, "gray", **plain))
        self._windows = [
            self.moving(source.add_patch(Rectangle((0, 0), 0, 0, fill=False, ec=edge, ls=line)))
            for edge, line in (("orange", "-"), ("cyan", "--"))
        ]
        self._weights = self.moving(
            weights.text(0.5, 0.5, "", ha="center", va="center", family="monospace")
        )
        weights.set_axis_off()
        weights.set_title("Kernel", size=10)
        for axes, title, low in (
            (source, "Input (padding grey), and two windows", -3),
            (result, "Feature map (lighter is larger)", -1),
        ):
            axes.set(xlim=(low, 31), ylim=(31, low), xlabel="Column", ylabel="Row")
            axes.set_title(title, size=10)

    def draw(self, run: Run, earlier: Sequence[Run]) -> None:
        kernel = KERNELS[run.kernel]
        self._image.set_data(np.pad(run.image, run.padding, constant_values=0.25))
        self._image.set_extent(_square(-run.padding, SIDE + 2 * run.padding))
        for place, window in enumerate(self._windows):
            window.set_bounds(place * run.stride - run.padding, -run.padding, *kernel.shape)
        rows = (" ".join(f"{weight:>2g}".replace("0.", ".") for weight in row) for row in kernel)
        self._weights.set(text="\n".join(rows), size=16 if len(kernel) == 3 else 9)
        reach = kernel.clip(min=0).sum()
        self._output.set(data=run.output, clim=(-reach, reach), extent=_square(0, len(run.output)))

    def describe(self, run: Run) -> str:
        side, kernel = len(run.output), len(KERNELS[run.kernel])
        row, column = np.unravel_index(run.output.argmax(), run.output.shape)
        return (
            f"A {kernel} × {kernel} kernel with stride {run.stride} and padding {run.padding} "
            f"turns 28 × 28 into {side} × {side}. With the digit shifted by {run.shift}, the "
            f"map's largest value is {run.output.max():.2f}, at row {row}, column {column}."
        )


LAB = Convolution
