"""Where `EarlyStopping` ends a real run, and which weights it leaves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from course import data
from course.labs.kit import Lab, Prediction, slider, steps, switch
from course.lessons.keras_basics.seeded_network import seeded_network
from course.lessons.keras_basics.stopping_rule import Stop, apply_rule
from course.support.markup import BLUE, GREEN, GREY, ORANGE
from course.training.traced_epochs import TracedEpochs

EPOCHS = 60
TRAINING_ROWS = 400
MISLABELLED_ROWS = 80
VALIDATION_ROWS = 300
BATCH_SIZE = 16
LEARNING_RATE = 0.001


@cache
def recorded_run() -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Training and validation loss by epoch, for a network given few digits, some mislabelled.

    The callback only ever cuts a run short, so one full run serves every setting.
    """
    import keras

    rng = np.random.default_rng(0)
    images, labels = (array[: TRAINING_ROWS + VALIDATION_ROWS] for array in data.digits())
    pixels = images.reshape(len(images), -1) / 255
    labels[:MISLABELLED_ROWS] += rng.integers(1, 10, MISLABELLED_ROWS)
    training = pixels[:TRAINING_ROWS], labels[:TRAINING_ROWS] % 10
    validation = pixels[TRAINING_ROWS:], labels[TRAINING_ROWS:]
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    trainer = TracedEpochs(seeded_network((784, 32, 10), loss, LEARNING_RATE), training)
    epochs = list(islice(trainer.epochs(training, validation, BATCH_SIZE, rng), EPOCHS))
    losses = tuple(float(logs["loss"]) for logs, _ in epochs)
    return losses, tuple(float(loss(validation[1], logits)) for _, logits in epochs)


@dataclass(frozen=True)
class Stopped:
    patience: int
    min_delta: float
    restore: bool
    stop: Stop


class EarlyStoppingLab(Lab[Stopped]):
    title = "Early stopping"
    prediction = Prediction(
        question="Best weights are not being restored. If you raise the patience from 3 to 30, "
        "what happens to the validation loss of the model that you end with?",
        options=(
            "It gets better",
            "It gets worse",
            "It stays the same",
        ),
        test="Move the patience to 30 and watch the star. Then tick `restore_best_weights`. "
        "Last, try a patience of 1, and a large `min_delta`.",
        answer="It gets worse. By default you keep the last epoch's weights, and more patience "
        "means more epochs of overfitting after the best one. With restoring, more patience costs "
        "only time. Too little patience stops at the first bump, and a large `min_delta` ignores "
        "real gains, so it can restore an epoch that was not the lowest.",
    )
    alt = (
        "Training and validation loss by epoch. A vertical line marks where training stops, and "
        "a star the epoch whose weights are kept. The epochs that never run are dotted."
    )

    def controls(self) -> Mapping[str, widgets.Widget]:
        return {
            "patience": slider("patience", 0, 50, 3),
            "min_delta": steps("min_delta", (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3), 0),
            "restore": switch("restore_best_weights"),
        }

    def simulate(self, patience: int, min_delta: float, restore: bool) -> Stopped:
        stop = apply_rule(recorded_run()[1], patience, min_delta, restore)
        return Stopped(patience, min_delta, restore, stop)

    def set_up(self, figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(xlabel="Epoch", ylabel="Cross-entropy", xlim=(0, EPOCHS + 1), ylim=(0, 2.3))
        for losses in recorded_run():
            (unrun,) = axes.plot(range(1, EPOCHS + 1), losses, ":", color=GREY, linewidth=1)

        def line(style: str, label: str, **look: Any) -> Any:
            return self.moving(axes.plot([], [], style, label=label, **look)[0])

        self._curves = (
            line("-", "training", color=BLUE),
            line(".-", "validation", color=ORANGE),
        )
        unrun.set_label("never run")
        self._end = line("-", "training stops", color="black", linewidth=1)
        self._kept = line("*", "weights kept", color=GREEN, markersize=15, mec="black", zorder=4)
        self._earlier = line("*", "kept earlier", color=GREY, markersize=12, mfc="none")
        figure.legend(loc="outside right upper", frameon=False)

    def draw(self, run: Stopped, earlier: Sequence[Stopped]) -> None:
        end, validation = run.stop.epochs_run, recorded_run()[1]
        for curve, losses in zip(self._curves, recorded_run(), strict=True):
            curve.set_data(range(1, end + 1), losses[:end])
        self._end.set_data([end, end], [0, 3])
        for marks, runs in ((self._kept, [run]), (self._earlier, earlier)):
            epochs = [each.stop.kept_epoch for each in runs]
            marks.set_data(epochs, [validation[epoch - 1] for epoch in epochs])

    def describe(self, run: Stopped) -> str:
        stop, validation = run.stop, recorded_run()[1]
        ending = "stops after" if stop.fired else "reaches its limit at"
        return (
            f"Patience {run.patience}, min_delta {run.min_delta:g}, "
            f"{'restoring' if run.restore else 'not restoring'}: {ending} epoch {stop.epochs_run} "
            f"and keeps epoch {stop.kept_epoch}, with validation loss "
            f"{validation[stop.kept_epoch - 1]:.3f} (the lowest on offer is {min(validation):.3f})."
        )


LAB = EarlyStoppingLab
