"""Substitutes for earlier answers, so that a slip in one does not cost the exercises after it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from course.lessons.final_project.checks.tokens import END, PAD, START


def greedy_decode(decoder: Any, features: Any, vocabulary: Sequence[str], length: int) -> list[str]:
    columns = [np.full(len(features), START)]
    finished = np.zeros(len(features), dtype=bool)
    while len(columns) <= length:
        ids = np.pad(np.stack(columns, axis=1), [(0, 0), (0, length - len(columns))])
        best = np.argmax(decoder.predict_on_batch([features, ids]), axis=-1)[:, len(columns) - 1]
        finished |= best == END
        columns.append(np.where(finished, PAD, best))
    return [" ".join(np.take(vocabulary, row[row > END])) for row in np.stack(columns, axis=1)]


def _quarters(images: Any) -> Any:
    """Each quarter's mean colour. Like a real model, this takes only batches of 96 by 96."""
    return np.reshape(images, (len(images), 2, 48, 2, 48, 3)).mean(axis=(2, 4))


def classify_by_brightness(images: Any) -> Any:
    return _quarters(images).sum(axis=-1).reshape(-1, 4).argmax(axis=1)


def caption_by_brightness(images: Any) -> list[str]:
    return [
        f"{'dark' if each.max() <= 1 else 'lit'} in spots {each.sum(axis=2).argsort(None)}"
        for each in _quarters(images)
    ]
