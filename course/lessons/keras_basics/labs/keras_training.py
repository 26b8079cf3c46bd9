"""Learning rate and batch size on a real Keras model."""

import math
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from course.labs.kit import Lab, Prediction, steps
from course.labs.kit.lab import KEPT_RUNS
from course.lessons.keras_basics.concrete_task import split_by_mix
from course.lessons.keras_basics.seeded_network import seeded_network
from course.support.markup import BLUE, GREY, ORANGE
from course.training.traced_epochs import TracedEpochs

EPOCHS = 40
SIZES = (8, 32, 32, 1)
RATES = (0.00001, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)
BATCH_SIZES = (8, 16, 32, 64, 128, 256, 1024)
LOSS_RANGE = (8, 8000)
STRENGTH_RANGE = (-5, 90)


@dataclass(frozen=True)
class Training:
    learning_rate: float
    batch_size: int
    losses: Sequence[float]
    validation_losses: Sequence[float]
    predictions: NDArray[np.float32]


class KerasTraining(Lab[Training]):
    title = "Learning rate and batch size in Keras"
    prediction = Prediction(
        question="Keep the learning rate at 0.001 and raise the batch size from 32 to 256. "
        f"Where is the validation loss after the same {EPOCHS} epochs?",
        options=(
            "Much lower",
            "About the same",
            "Much higher",
        ),
        test="Move the batch size to 256. Then leave it there, and look for a learning rate that "
        "makes up the difference. Last, try both ends of the learning rate.",
        answer="Much higher. Batches eight times as large give about an eighth of the updates, "
        "and Adam's steps are no longer than before, so the run ends far from finished. A rate "
        "of about 0.01 makes up for it. Both ends of the rate leave a high loss, for opposite "
        "reasons, so a high curve alone does not tell you which way to move.",
    )
    alt = (
        "Left: training and validation loss by epoch, with the loss of always guessing the mean. "
        "Right: predicted against measured strength for the validation rows."
    )
    trains = True

    def __init__(self) -> None:
        super().__init__()
        self.training, self.validation = split_by_mix(np.random.default_rng(0))
        self.baseline = self._validation_loss(self.training[1].mean())

    def controls(self) -> Mapping[str, widgets.Widget]:
        rates = [(np.format_float_positional(rate, trim="-"), rate) for rate in RATES]
        sizes = [(str(n) if n < len(self.training[0]) else "all rows", n) for n in BATCH_SIZES]
        return {
            "learning_rate": steps("Learning rate", rates, 0.001),
            "batch_size": steps("Batch size", sizes, 32),
        }

    def stages(self, **settings: Any) -> Iterator[tuple[float, Training]]:
        rate, batch_size = settings["learning_rate"], settings["batch_size"]
        self._trainer.restart()
        self._trainer.model.optimizer.learning_rate = rate
        rng = np.random.default_rng(0)
        epochs = self._trainer.epochs(self.training, self.validation, batch_size, rng)
        losses, validation_losses = [], []
        for logs, outputs in islice(epochs, EPOCHS):
            predictions = np.ravel(outputs)
            losses.append(float(logs["loss"]))
            validation_losses.append(self._validation_loss(predictions))
            run = Training(rate, batch_size, losses[:], validation_losses[:], predictions)
            yield len(losses) / EPOCHS, run

    def simulate(self, **settings: Any) -> Training:
        return deque(self.stages(**settings), maxlen=1)[0][1]

    def simulate_plainly(self, **settings: Any) -> Training:
        rate, batch_size = settings["learning_rate"], settings["batch_size"]
        model = seeded_network(SIZES, "mean_squared_error", float(rate))
        curves = model.fit(
            *self.training, batch_size, EPOCHS, validation_data=self.validation, verbose=0
        ).history
        predictions = model.predict(self.validation[0], verbose=0)[:, 0]
        return Training(rate, batch_size, curves["loss"], curves["val_loss"], predictions)

    def set_up(self, figure: Figure) -> None:
        curves, scatter = figure.subplots(1, 2, width_ratios=(3, 2))
        curves.set(xlabel="Epoch", ylabel="Mean squared error (MPa²)", yscale="log")
        curves.set(xlim=(0, EPOCHS + 1), ylim=LOSS_RANGE)
        self._training = self.moving(curves.plot([], [], color=BLUE, label="training")[0])
        self._validation = self.moving(curves.plot([], [], "--", c=ORANGE, label="validation")[0])
        self._earlier = [
            self.moving(curves.plot([], [], "--", color=GREY, alpha=0.5, lw=1, zorder=1)[0])
            for _ in range(KEPT_RUNS)
        ]
        self._earlier[0].set_label("earlier validation")
        curves.axhline(self.baseline, color="black", linestyle=":", label="guess the mean")
        figure.legend(loc="outside upper left", ncols=4, frameon=False)
        scatter.set(xlabel="Measured strength (MPa)", ylabel="Predicted strength (MPa)")
        scatter.set(xlim=STRENGTH_RANGE, ylim=STRENGTH_RANGE)
        scatter.axline((0, 0), slope=1, color=GREY, linewidth=1)
        scatter.text(4, -1, "perfect predictions", color=GREY)
        self._dots = self.moving(scatter.plot([], [], ".", color=ORANGE, markersize=4)[0])

    def draw(self, run: Training, earlier: Sequence[Training]) -> None:
        self._training.set_data(*_by_epoch(run.losses))
        self._validation.set_data(*_by_epoch(run.validation_losses))
        for index, line in enumerate(self._earlier):
            losses = earlier[index].validation_losses if index < len(earlier) else []
            line.set_data(*_by_epoch(losses))
        self._dots.set_data(self.validation[1], np.clip(run.predictions, *STRENGTH_RANGE))

    def describe(self, run: Training) -> str:
        rows, epochs, loss = len(self.training[0]), len(run.losses), run.validation_losses[-1]
        updates = epochs * math.ceil(rows / run.batch_size)
        verdict = "better" if loss < self.baseline else "no better"
        return (
            f"Rate {np.format_float_positional(run.learning_rate, trim='-')}, batches of "
            f"{min(run.batch_size, rows)}: after epoch {epochs} of {EPOCHS} (update {updates:,}) "
            f"the validation loss is {loss:,.0f}, {verdict} than guessing the mean "
            f"({self.baseline:.0f})."
        )

    @cached_property
    def _trainer(self) -> TracedEpochs:
        model = seeded_network(SIZES, "mean_squared_error")
        return TracedEpochs(model, self.training)

    def _validation_loss(self, predictions: Any) -> float:
        return float(np.mean((predictions - self.validation[1]) ** 2))


def _by_epoch(losses: Sequence[float]) -> tuple[NDArray[Any], NDArray[Any]]:
    """A loss beyond the axis is drawn along its top, so that a wild run does not vanish."""
    return np.arange(1, len(losses) + 1), np.minimum(losses, 0.97 * LOSS_RANGE[1])


LAB = KerasTraining
