"""Noting what `fit` does to a recording model, and scripting its validation loss."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from course.checking import Attempt, Wrong

FIRST_VALIDATION_ID = 1000

Row = tuple[int, int]
"""Its id and its target."""


def numbered_rows(count: int, first: int = 0) -> tuple[Any, Any]:
    """Features and targets that both give away which row they came from."""
    ids = np.arange(first, first + count, dtype="float32")
    return np.column_stack([ids, np.ones_like(ids)]), ids


class _TooManyEpochs(Wrong):
    """Training went on past the end of the script."""


class Notes:
    """Hands a function the recording model. `result` is None if it had to be stopped."""

    def __init__(
        self, attempt: Attempt, name: str, script: Sequence[float], **arguments: Any
    ) -> None:
        from course.lessons.keras_basics.checks.recorder_props import Recorder

        self.script = script
        self.epochs: list[list[list[Row]]] = []
        self.validated: set[Row] = set()
        self.options: set[str] = set()
        self.model, self.result = attempt.run(Recorder, self._note), None
        # An answer may write checkpoints.
        with attempt.scratch_folder(), suppress(_TooManyEpochs):
            self.result = attempt.call(name, model=self.model, **arguments)
        self.trained = {row for epoch in self.epochs for batch in epoch for row in batch}
        if not self.trained:
            raise Wrong(
                "model-not-trained",
                got="a model that was never trained",
                likely="`fit` was not called on the model that was passed in. Use that one, and "
                "not a new model or one from elsewhere in the notebook.",
            )

    def _note(self, event: str, items: Sequence[Any] = (), age: int = 0) -> float:
        """Return the validation loss at that age, which is never ahead of the training."""
        if event == "fit":
            self.options = set(items)
        elif event == "train":
            self.epochs[-1].append(list(items))
        elif event == "validate":
            self.validated.update(items)
        elif len(self.epochs) == len(self.script):
            raise _TooManyEpochs("never-stops", got="too many epochs", likely="")
        else:
            self.epochs.append([])
        return self.script[max(min(age, len(self.epochs)), 1) - 1]
