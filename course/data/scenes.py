"""Scenes composed from Fashion-MNIST photos, so that every caption is known to be exact.

A scene holds one tinted item, or two that are stacked or side by side. The caption names them in
reading order, and the scene's class is the item that it names first.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from course.data.bundled import FASHION_CLASSES, fashion
from course.data.pictures import SIDE, SPLITS, Pictures, SplitName
from course.errors import CourseError

# Shirts, pullovers and dresses are left out. At 28 pixels they are often taken for t-shirts and
# coats, and a caption's score would measure that more than it measured the captioner.
ITEMS = ("t-shirt", "trousers", "coat", "sandal", "sneaker", "bag", "boot")
COLOURS = {
    "red": (255, 60, 50),
    "green": (60, 225, 80),
    "blue": (70, 130, 255),
    "yellow": (255, 230, 50),
    "purple": (205, 80, 255),
    "white": (255, 255, 255),
}
UNSEEN_PAIRS = ("green coat", "yellow boot", "purple bag", "blue t-shirt")
"""These occur in validation and test scenes, and never in training."""

RELATIONS = ("to the left of", "above")
SHARE_WITH_TWO_ITEMS = 2 / 3
VALIDATION_PHOTOS_PER_ITEM = 150
SIDES_ALONE, SIDES_IN_A_PAIR = (40, 72), (36, 48)
MOST_OUT_OF_LINE = 8

Box = tuple[int, int, int]
"""Left, top and side, in pixels."""


def scenes(
    n: int,
    split: SplitName = "train",
    seed: int = 0,
    items: int | None = None,
    unseen: bool | None = None,
) -> Pictures:
    """Compose `n` scenes of `items` items each, or of one or two. No photo is in two splits.

    With `unseen` true, the first item of each is an unseen pair. With it false, no item is.
    """
    if split not in SPLITS:
        raise CourseError(f"`split` is one of {SPLITS}, not {split!r}.")
    if items not in (None, 1, 2):
        raise CourseError(f"`items` is 1, 2 or None for a mixture, not {items!r}.")
    if split == "train" and unseen:
        raise CourseError("No training scene has an unseen pair.")
    return _composed({split: n}, seed, items, unseen)


def built_in_scenes(
    train: int = 8000, validation: int = 500, test: int = 1000, seed: int = 0
) -> Pictures:
    """Scenes for all three splits."""
    return _composed({"train": train, "validation": validation, "test": test}, seed, None, None)


def has_unseen_pair(pictures: Pictures) -> NDArray[np.bool_]:
    """Which scenes show a colour and an item that are never together in training."""
    found = [any(pair in right[0] for pair in UNSEEN_PAIRS) for right in pictures.captions]
    return np.array(found, dtype=bool) & (pictures.source == "scenes")


def _composed(
    sizes: dict[SplitName, int], seed: int, items: int | None, unseen: bool | None
) -> Pictures:
    splits = np.repeat(list(sizes), list(sizes.values()))
    images = np.empty((len(splits), SIDE, SIDE, 3), np.uint8)
    labels = np.empty(len(splits), np.int64)
    captions: list[tuple[str, ...]] = []
    for split in sizes:
        rng = np.random.default_rng([seed, SPLITS.index(split)])
        wanted = False if split == "train" else unseen
        for row in np.flatnonzero(splits == split):
            count = items or 1 + int(rng.random() < SHARE_WITH_TWO_ITEMS)
            images[row], labels[row], caption = _compose(count, split, wanted, rng)
            captions.append((caption,))
    return Pictures("scenes", images, labels, ITEMS, captions, splits)


def _compose(
    count: int, split: SplitName, unseen: bool | None, rng: np.random.Generator
) -> tuple[NDArray[np.uint8], int, str]:
    canvas = Image.new("RGB", (SIDE, SIDE), (int(rng.integers(10, 40)),) * 3)
    stacked = int(rng.integers(2))
    boxes = [_box_alone(rng)] if count == 1 else _boxes_in_a_pair(bool(stacked), rng)
    kinds: list[int] = []
    phrases = []
    for left, top, side in boxes:
        if unseen and not kinds:
            colour, item = UNSEEN_PAIRS[rng.integers(len(UNSEEN_PAIRS))].split()
        else:
            item = ITEMS[rng.integers(len(ITEMS))]
            allowed = [
                c for c in COLOURS if unseen is not False or f"{c} {item}" not in UNSEEN_PAIRS
            ]
            colour = allowed[rng.integers(len(allowed))]
        kind = ITEMS.index(item)
        photos = _photos(split)[kind]
        photo = Image.fromarray(photos[rng.integers(len(photos))])
        mask = photo.resize((side, side), Image.Resampling.BICUBIC)
        canvas.paste(COLOURS[colour], (left, top), mask)
        kinds.append(kind)
        phrases.append(f"{'' if item == 'trousers' else 'a '}{colour} {item}")
    return np.asarray(canvas), kinds[0], f" {RELATIONS[stacked]} ".join(phrases)


def _box_alone(rng: np.random.Generator) -> Box:
    side = int(rng.integers(*SIDES_ALONE, endpoint=True))
    left, top = rng.integers(0, SIDE - side, 2, endpoint=True)
    return int(left), int(top), side


def _boxes_in_a_pair(stacked: bool, rng: np.random.Generator) -> list[Box]:
    """One box in each half of the scene, nearly in line, so that only one relation is true."""
    half = SIDE // 2
    line = rng.integers(half // 2, SIDE - half // 2, endpoint=True)
    boxes = []
    for start in (0, half):
        side = int(rng.integers(*SIDES_IN_A_PAIR, endpoint=True))
        along = start + int(rng.integers(0, half - side, endpoint=True))
        centre = int(line + rng.integers(-MOST_OUT_OF_LINE, MOST_OUT_OF_LINE, endpoint=True))
        across = min(max(centre - side // 2, 0), SIDE - side)
        boxes.append((across, along, side) if stacked else (along, across, side))
    return boxes


@cache
def _photos(split: SplitName) -> list[NDArray[np.uint8]]:
    """The photos of each item that this split may use."""
    photos, labels = fashion("test" if split == "test" else "train")
    share = {
        "train": slice(VALIDATION_PHOTOS_PER_ITEM, None),
        "validation": slice(VALIDATION_PHOTOS_PER_ITEM),
        "test": slice(None),
    }[split]
    return [photos[labels == FASHION_CLASSES.index(item)][share] for item in ITEMS]
