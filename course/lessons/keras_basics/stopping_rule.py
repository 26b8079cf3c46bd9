"""The rule that Keras's `EarlyStopping` follows, applied to a finished list of losses."""

import math
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Stop:
    """Epochs count from 1."""

    waits: tuple[int, ...]
    """For each epoch run, how many in a row had failed to improve. 0 marks a new best."""
    best_epoch: int
    kept_epoch: int
    """The epoch whose weights the model ends with."""
    fired: bool

    @property
    def epochs_run(self) -> int:
        return len(self.waits)


def apply_rule(losses: Iterable[float], patience: int, min_delta: float, restore: bool) -> Stop:
    best, best_epoch, fired = math.inf, 0, False
    waits = []
    for epoch, loss in enumerate(losses, start=1):
        if loss + min_delta < best:
            best, best_epoch = loss, epoch
        waits.append(epoch - best_epoch)
        if fired := waits[-1] >= max(patience, 1):
            break
    return Stop(tuple(waits), best_epoch, best_epoch if restore else len(waits), fired)
