"""One small regression, trained in mini-batches. Its rows and their shuffling are fixed."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from course.numerics.activations import Array

ROWS, EPOCHS = 500, 6
GOAL, BUDGET_MS = 0.3, 130
# Time is modelled, not measured, so that a choice of settings earns the same mark on any machine.
MS_PER_UPDATE, MS_PER_ROW = 1.0, 0.01


@dataclass(frozen=True)
class Training:
    """Every array has one entry for the start, and one after each update."""

    batch_size: int
    rate: float
    rows_seen: Array
    losses: Array

    @property
    def updates(self) -> Array:
        return np.arange(len(self.losses), dtype=float)

    @property
    def epochs(self) -> Array:
        return self.rows_seen / ROWS

    @property
    def milliseconds(self) -> Array:
        return MS_PER_UPDATE * self.updates + MS_PER_ROW * self.rows_seen

    @property
    def diverged(self) -> bool:
        return not self.losses[-1] <= self.losses[0]


@cache
def _table() -> tuple[Array, Array, list[np.ndarray]]:
    # The legacy generator's stream is frozen, so a NumPy upgrade cannot move the pass mark.
    rng = np.random.RandomState(0)
    spreads = np.geomspace(1.5, 0.35, 6)
    x = rng.standard_normal((ROWS, 6)) * spreads
    y = x @ (0.8 / spreads) + 0.5 * rng.standard_normal(ROWS)
    return x, y, [rng.permutation(ROWS) for _ in range(EPOCHS)]


def train_in_batches(batch_size: int, rate: float) -> Training:
    x, y, orders = _table()
    # With y as a last column whose weight stays at -1, one product gives a batch's errors.
    table = np.column_stack([x, y])
    weights = np.append(np.zeros(x.shape[1]), -1.0)
    starts = np.arange(0, ROWS, batch_size)
    sizes = np.diff(starts, append=ROWS)
    shares = (2 * rate / sizes).repeat(sizes)[:, None] * (weights == 0)
    history = [weights]
    with np.errstate(all="ignore"):
        for order in orders:
            rows = table[order]
            pulls = rows * shares
            for start in starts.tolist():
                batch = slice(start, start + batch_size)
                weights = weights - rows[batch].dot(weights).dot(pulls[batch])
                history.append(weights)
        path = np.array(history)
        losses = (path @ (table.T @ table / ROWS) * path).sum(axis=1)
    return Training(batch_size, rate, np.append(0.0, np.tile(sizes, EPOCHS).cumsum()), losses)
