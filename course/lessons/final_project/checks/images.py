"""Preparing pictures for a new network, and for the pretrained one."""

from functools import cache
from typing import Any

import numpy as np

from course.checking import Attempt, Exercise, KnownError, Part, Wrong, close, to_array
from course.data.pictures import SIDE
from course.data.pretrained import IMAGENET_DEVIATION, IMAGENET_MEAN, pretrained_base
from course.data.scenes import scenes
from course.lessons.final_project.checks.held_out import notebook_pictures


def _ramps(corners: Any, height: int, width: int) -> Any:
    """Pictures that brighten evenly down and across, so that every way of resizing agrees."""
    down, across = (np.mgrid[:height, :width] + 0.5) / np.reshape([height, width], (2, 1, 1))
    base, by_row, by_column = corners[:, :, None, None, :]
    return base + by_row * down[..., None] + by_column * across[..., None]


def _prepares(attempt: Attempt, height: int, width: int, side: int) -> None:
    # No pixel is near 0 or 255, so scaling by the batch's own range shows.
    corners = attempt.rng.integers(35, 70, (3, int(attempt.rng.integers(2, 5)), 3))
    images = _ramps(corners, height, width).round().astype(np.uint8)
    got = to_array(attempt.call("prepare", images=images, side=side))
    expected = _ramps(corners, side, side) / 255
    if got.shape != expected.shape:
        raise Wrong(
            "not-resized" if got.shape == images.shape else "wrong-shape",
            got=f"shape {got.shape}, but it should be {expected.shape}",
            likely="Height and width should both become `side`. Every picture and all three "
            "channels stay, with the channels last.",
        )
    if close(got, expected, atol=0.015):
        return
    mistake, likely = (
        "wrong-scale",
        "Scale by the largest possible pixel, not by these pictures' own.",
    )
    if close(got / 255, expected, atol=0.015):
        mistake, likely = "not-scaled", "The pixels still run to 255."
    elif not got.any():
        mistake, likely = "whole-numbers", "The fractions were lost to a whole-number type."
    elif close(got * 255, expected, atol=0.015):
        mistake, likely = "scaled-twice", "It is scaled twice. Some resizers scale as they go."
    elif close(got, images[:, :side, :side] / 255) or close(got.mean(), expected.mean(), atol=0.01):
        mistake, likely = (
            "not-the-whole-picture",
            "Stretch the whole picture: do not cut or turn it.",
        )
    ranges = [f"from {array.min():.3g} to {array.max():.3g}" for array in (got, expected)]
    raise Wrong(mistake, got=f"values {ranges[0]}, but they should run {ranges[1]}", likely=likely)


def _prepares_any_size(attempt: Attempt) -> None:
    _prepares(attempt, SIDE, SIDE, int(attempt.rng.choice([24, 32, 48])))
    _prepares(attempt, 60, 120, 30)


@cache
def _every_block() -> Any:
    import keras

    base = pretrained_base()
    blocks = [layer.output for layer in base.layers if layer.name.startswith("block")]
    return keras.Model(base.input, blocks)


def _extracts(attempt: Attempt) -> None:
    images = scenes(3, "test", int(attempt.rng.integers(2**31))).images
    got = to_array(attempt.call("extract_features", images=images))
    shown = f"features of shape {got.shape} for 3 pictures"
    if got.ndim != 4 or len(got) != 3:
        likely = "Keep the grid for each picture passed in. Pooling it forgets where things are."
        raise Wrong("not-a-grid", got=shown, likely=likely)
    unit = images.astype("float32") / 255
    scalings = {
        "": (unit - IMAGENET_MEAN) / IMAGENET_DEVIATION,
        "scaled-for-the-wrong-network": unit,
        "not-scaled": 255 * unit,
        "not-divided-by-255": (255 * unit - IMAGENET_MEAN) / IMAGENET_DEVIATION,
    }
    for mistake, pixels in scalings.items():
        blocks = map(np.asarray, _every_block()(pixels, training=False))
        if any(close(got, known, atol=0.01 * np.abs(known).max()) for known in blocks):
            if not mistake:
                return
            likely = "The base did not get its own input rule, so its features are poor."
            raise Wrong(mistake, got="the base's output on other pixel values", likely=likely)
    raise Wrong(
        "not-the-bases-features",
        got=f"{shown}, which match no block of the pretrained base",
        likely="Give the base the 96-pixel pictures, scaled once by its own rule, and run it as "
        "for prediction, with its weights as they came. Return the block's output unchanged: any "
        "standardising or pooling of the features comes later.",
    )


def _gives_a_block(attempt: Attempt) -> None:
    attempt.once("block", lambda: _extracts(attempt))


def _caches_both_splits(attempt: Attempt) -> None:
    _gives_a_block(attempt)
    for split in ("train", "validation"):
        count = len(notebook_pictures(attempt, split))
        cached = attempt.value(f"{split}_features", by_handle=True)
        shape = tuple(attempt.run(np.shape, cached))
        # Several views of each picture are welcome too.
        if len(shape) != 4 or not shape[0] or shape[0] % count:
            raise Wrong(
                "not-cached",
                got=f"shape {shape}, where `{split}` has {count} pictures",
                likely=f"Keep a grid of features for every picture of `{split}`, in order, so "
                "that they line up with its labels and captions.",
            )


PREPARE = Exercise(
    "prepare-the-images",
    "Prepare the images",
    "A classifier from scratch",
    [Part("resized and scaled", _prepares_any_size, 2)],
    [
        "There are two jobs, the size and the range, and their order does not matter.",
        "Keras's resizing function wants floats, and it leaves their range as it was.",
        'Convert with `images.astype("float32")`. Pass that to `keras.ops.image.resize`, with '
        "the pair `(___, ___)` as the new height and width. Wrap the result in `np.asarray`, "
        "and divide it by the largest value that a pixel can have.",
    ],
)

FEATURES = Exercise(
    "cache-the-features",
    "Features from the pretrained base",
    "A classifier on borrowed features",
    [
        Part("a block's grid, from rightly scaled pixels", _gives_a_block),
        Part("both splits are cached", _caches_both_splits, on_trust=True),
    ],
    [
        "A `keras.Model` can be made from any input and output that are already connected: "
        "here, the base's input and one block's output. Make it once, outside the function.",
        "The base has an input rule of its own, which is not that of `prepare`. Divide by 255, "
        "take away the mean, and divide by the deviation, in that order.",
        "(1) `base = pretrained_base()`, then `encoder = keras.Model(___, "
        "base.get_layer(___).output)`; `block_3_1` is a good first choice. (2) In "
        "`extract_features`, turn the images into `float32`, apply the rule, and return "
        "`encoder.predict_on_batch` of the result. (3) Cache each split with "
        "`in_batches(extract_features, ___)`.",
    ],
    [KnownError("no-such-block", r"No such layer", "Copy the block's name from the table above.")],
)
