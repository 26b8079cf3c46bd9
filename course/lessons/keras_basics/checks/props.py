"""What this lesson's checks run in the notebook's process."""

from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from course.training.traced_epochs import Rows, TracedEpochs


def predict_after_training(
    model: Any, training: Rows, x: Any, batch_size: int, epochs: int, rng: np.random.Generator
) -> Any:
    unlabelled = (x, np.zeros((len(x), *training[1].shape[1:])))
    run = TracedEpochs(model, training).epochs(training, unlabelled, batch_size, rng)
    *_, (_, predictions) = islice(run, epochs)
    return predictions


def file_in(folder: Path, path: Path) -> bytes | None:
    inside = path.is_file() and folder.resolve() in path.resolve().parents
    return path.read_bytes() if inside else None
