"""Loaders for the files that ship in the package. Each call returns a copy of its own."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

FILES = Path(__file__).parent / "files"

FASHION_CLASSES = (
    "t-shirt",
    "trousers",
    "pullover",
    "dress",
    "coat",
    "sandal",
    "shirt",
    "sneaker",
    "bag",
    "boot",
)

Split = Literal["train", "test"]
Labelled = tuple[NDArray[np.uint8], NDArray[np.int64]]


def digits(split: Split = "train") -> Labelled:
    """MNIST: (n, 28, 28) pixels from 0 to 255, and labels. 20,000 train, 10,000 test."""
    return _labelled("mnist", split)


def fashion(split: Split = "train") -> Labelled:
    """Fashion-MNIST, laid out like `digits`. 12,000 train, 4,000 test."""
    return _labelled("fashion_mnist", split)


def concrete() -> "pd.DataFrame":
    """1,030 strength tests: ingredients in kg/m³, age in days, strength in MPa."""
    return _table("concrete")


def bikeshare() -> "pd.DataFrame":
    """8,645 hourly bike-rental counts from Washington in 2011."""
    return _table("bikeshare")


def unpack(*loaders: Callable[[Split], Labelled]) -> None:
    """Decompress both splits of these image sets now, so that later calls only copy them."""
    for loader in loaders:
        loader("train")
        loader("test")


def _labelled(name: str, split: Split) -> Labelled:
    if split not in ("train", "test"):
        raise ValueError(f'split is "train" or "test", not {split!r}')
    images, labels = _unpacked(name, split)
    return images.copy(), labels.astype(np.int64)


@cache
def _unpacked(name: str, split: Split) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    with np.load(FILES / f"{name}.npz") as archive:
        return archive[f"x_{split}"], archive[f"y_{split}"]


def _table(name: str) -> "pd.DataFrame":
    import pandas as pd

    return pd.read_csv(FILES / f"{name}.csv")
