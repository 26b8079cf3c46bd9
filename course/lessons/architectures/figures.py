"""Module 4's pictures of data and results. Follow each with `course.show`."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.ticker import MaxNLocator

from course.support.markup import GREY

LINE_STYLES = ("-", "--", "-.", ":")


def image_rows(rows: Mapping[str, Any], count: int = 8) -> None:
    """One labelled row for each batch of images. Rows of 784 pixels are folded to 28 × 28."""
    _, grid = plt.subplots(
        len(rows), count, figsize=(8.4, 1.05 * len(rows)), layout="constrained", squeeze=False
    )
    for row, (label, images) in zip(grid, rows.items(), strict=True):
        for axes, image in zip(row, np.asarray(images[:count]), strict=True):
            picture = image.reshape(28, 28) if image.size == 784 else image
            axes.imshow(picture, "gray", vmin=0, vmax=1)
            axes.set(xticks=[], yticks=[])
        row[0].set_ylabel(label, rotation=0, ha="right", va="center")


def titled_images(images: Mapping[str, Any]) -> None:
    """Images side by side, with axes in pixels."""
    size = (min(8.4, 2.4 * len(images)), 2.5)
    _, row = plt.subplots(1, len(images), figsize=size, layout="constrained")
    for axes, (title, image) in zip(row, images.items(), strict=True):
        # In a map with negative values, zero is always mid-grey.
        limit = np.abs(np.asarray(image)).max()
        axes.imshow(image, "gray", vmin=-limit if np.asarray(image).min() < 0 else 0, vmax=limit)
        axes.set_title(title, size=10)
        axes.set_xlabel("Column")
        axes.locator_params(integer=True, nbins=5)
    row[0].set_ylabel("Row")


def curves(x: Sequence[float], lines: Mapping[str, Any], xlabel: str, ylabel: str) -> None:
    _, axes = plt.subplots(figsize=(8, 3), layout="constrained")
    for (label, y), style in zip(lines.items(), cycle(LINE_STYLES)):
        axes.plot(x, y, style, marker="o" if len(x) <= 12 else "", label=label)
    axes.set(xlabel=xlabel, ylabel=ylabel)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(alpha=0.25)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


def error_spreads(errors: Mapping[str, Any], threshold: float) -> None:
    _, axes = plt.subplots(figsize=(8, 2.6), layout="constrained")
    jitter = np.random.default_rng(0)
    for place, values in enumerate(errors.values()):
        axes.plot(values, place + jitter.uniform(-0.3, 0.3, len(values)), ".", ms=3, alpha=0.5)
    axes.axvline(threshold, color="black", linestyle="--", label="threshold")
    axes.set_yticks(range(len(errors)), list(errors))
    axes.set(xscale="log", xlabel="Reconstruction error (log scale)", ylabel="Kind of image")
    axes.invert_yaxis()
    axes.legend(loc="lower right")


def zigzags(x: Any, outputs: Sequence[Any]) -> None:
    _, row = plt.subplots(1, len(outputs), figsize=(8.4, 2.1), layout="constrained", sharey=True)
    for depth, (axes, y) in enumerate(zip(row, outputs, strict=True), 1):
        pieces = 1 + np.count_nonzero(np.diff(np.sign(np.diff(y))))
        axes.plot(x, y)
        axes.set_title(f"Depth {depth}: {pieces} pieces", size=10)
        axes.set_xlabel("Input")
        axes.grid(color=GREY, alpha=0.2)
    row[0].set_ylabel("Output")
