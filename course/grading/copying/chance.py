"""How high a score chance alone reaches, when it is a sum over independent questions."""

from collections.abc import Sequence
from functools import reduce

import numpy as np


def chances_of_totals(questions: Sequence[np.ndarray]) -> np.ndarray:
    """For each total from 0 up, the chance of at least that, if one score is drawn from each.

    The scores are whole numbers. The last chance is 0.
    """
    shares = [np.bincount(scores - scores.min()) / len(scores) for scores in questions]
    at_least = np.cumsum(reduce(np.convolve, shares, np.ones(1))[::-1])[::-1]
    lowest = sum(int(scores.min()) for scores in questions)
    return np.concatenate([np.ones(max(lowest, 0)), at_least[max(-lowest, 0) :], [0]])


def pairs_reaching(scores: np.ndarray, enough: float) -> list[tuple[int, int]]:
    """The row and column of each score that is enough, highest first."""
    pairs = np.argwhere(scores >= enough)
    return [*map(tuple, pairs[np.argsort(-scores[*pairs.T], kind="stable")].tolist())]
