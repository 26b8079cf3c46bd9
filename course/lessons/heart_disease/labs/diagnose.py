"""Diagnosing a training run from its curves, and trying a treatment."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from course.labs.kit import Lab, Prediction, menu
from course.lessons.heart_disease.heart_tables import Arrays, encoded_split, small_network
from course.training.sweeps import Refitter

EPOCHS = 60
UNITS = 32
SEED = 1
HIGHEST_SHOWN = 1.5
# One epoch of a jumpy run is luck, so a run is summed up over this many.
LAST_EPOCHS = 20


@dataclass(frozen=True)
class Case:
    """How a run was set up."""

    symptom: str
    cause: str
    rate: float
    fault: str = ""
    dropout: float = 0.0


UNDECIDED = "not sure yet"
CASES = {
    "A": Case("overfitting", "the network is memorising its few training rows", 0.01),
    "B": Case("high and level", "the learning rate is far too low", 0.000003),
    "C": Case("not finite", "one missing value was never filled", 0.001, fault="gap"),
    "D": Case("still learning", "the steps are small and the run ended too soon", 0.0002),
    "E": Case("jumpy", "the measurements were never standardised", 0.002, fault="unscaled"),
    "F": Case(
        "high and level",
        "huge steps on unscaled inputs killed nearly all the units",
        0.3,
        "unscaled",
    ),
}
TREATMENTS = (
    "none",
    "learning rate × 10",
    "learning rate × 300",
    "learning rate ÷ 10",
    "learning rate ÷ 300",
    "add dropout of 0.5",
    "prepare the inputs properly",
)
RATE_FACTORS = dict(zip(TREATMENTS[1:5], (10, 300, 1 / 10, 1 / 300), strict=True))


@dataclass(frozen=True)
class Run:
    name: str
    diagnosis: str
    treatment: str
    training: np.ndarray
    validation: np.ndarray


def treated(name: str, treatment: str) -> Case:
    case = CASES[name]
    if treatment == "add dropout of 0.5":
        return replace(case, dropout=0.5)
    if treatment == "prepare the inputs properly":
        return replace(case, fault="")
    return replace(case, rate=case.rate * RATE_FACTORS.get(treatment, 1))


def with_fault(split: tuple[Arrays, Arrays], fault: str) -> tuple[Arrays, Arrays]:
    (x, y), (x_val, y_val) = ((x.copy(), y) for x, y in split)
    if fault == "gap":
        x[0, 2] = np.nan
    if fault == "unscaled":
        # The spread and centre of age, blood pressure, cholesterol, heart rate and ST depression.
        for rows in (x, x_val):
            rows[:, :5] = rows[:, :5] * [9, 18, 52, 23, 1.2] + [54, 132, 247, 150, 1]
    return (x, y), (x_val, y_val)


class Diagnose(Lab[Run]):
    title = "Diagnose a run from its curves"
    prediction = Prediction(
        "Runs B and F both leave the loss high and level. Will one treatment cure both?",
        ["Yes: a higher learning rate", "Yes: dropout", "No: each needs its own"],
        "Choose run B, and try the treatments until the loss falls. Then do the same for run F.",
        "They need opposite treatments. B's steps are too small to get anywhere. F's are so large, "
        "on inputs that nobody standardised, that they kill nearly all the ReLU units and leave "
        "a constant guess. Level curves do not tell you which way the rate is wrong: check the "
        "inputs, then try both ways.",
    )
    alt = "Training and validation loss by epoch, with the constant-probability baseline."
    size = (8.4, 3.1)
    resets: ClassVar = {"name": ("diagnosis", "treatment")}
    trains = True

    def __init__(self) -> None:
        super().__init__()
        self.split = encoded_split(SEED, held_out=60)
        self._refitters = {
            dropout: Refitter(partial(small_network, units=UNITS, dropout=dropout))
            for dropout in (0.0, 0.5)
        }

    def controls(self) -> Mapping[str, widgets.Widget]:
        symptoms = sorted({case.symptom for case in CASES.values()})
        return {
            "name": menu("Mystery run", CASES, "A"),
            "diagnosis": menu("Untreated, it is", [UNDECIDED, *symptoms], UNDECIDED),
            "treatment": menu("Treatment", TREATMENTS, "none"),
        }

    def stages(self, **settings: Any) -> Iterator[tuple[float, Run]]:
        case = treated(settings["name"], settings["treatment"])
        (x, y), validation = with_fault(self.split, case.fault)
        refitter = self._refitters[case.dropout]
        epochs = refitter.start(x, y, validation, seed=SEED)
        refitter.model.optimizer.learning_rate = case.rate
        losses = []
        for epoch, logs in zip(range(1, EPOCHS + 1), epochs, strict=False):
            losses.append((logs["loss"], logs["val_loss"]))
            training, held_out = np.transpose(losses)
            yield epoch / EPOCHS, Run(**settings, training=training, validation=held_out)

    def simulate(self, *args: Any, **settings: Any) -> Run:
        return list(self.stages(**settings))[-1][1]

    def simulate_plainly(self, **settings: Any) -> Run:
        import keras

        case = treated(settings["name"], settings["treatment"])
        (x, y), validation = with_fault(self.split, case.fault)
        keras.utils.set_random_seed(SEED)
        model = small_network(x.shape[1], UNITS, case.rate, case.dropout)
        curves = model.fit(x, y, validation_data=validation, epochs=EPOCHS, verbose=0).history
        training, held_out = np.array([curves["loss"], curves["val_loss"]])
        return Run(**settings, training=training, validation=held_out)

    def set_up(self, figure: Figure) -> None:
        from sklearn.metrics import log_loss

        axes = figure.subplots()
        (_, y), (_, y_val) = self.split
        baseline = log_loss(y_val, np.full(len(y_val), y.mean()))
        axes.axhline(baseline, color="0.3", ls=":", label="constant guess")
        self._before = self.moving(axes.plot([], [], "--", c="0.7", label="previous try")[0])
        self._training = self.moving(axes.plot([], [], color="C0", label="training")[0])
        self._validation = self.moving(axes.plot([], [], "--", color="C1", label="validation")[0])
        self._heading = self.moving(axes.text(0, 1.03, " ", transform=axes.transAxes))
        self._note = self.moving(axes.text(EPOCHS / 2, 1.0, "", ha="center"))
        axes.set(xlim=(1, EPOCHS), ylim=(0, HIGHEST_SHOWN), xlabel="Epoch", ylabel="Log loss")
        figure.legend(loc="outside right center", frameon=False)

    def draw(self, run: Run, earlier: Sequence[Run]) -> None:
        before = next((old.validation for old in earlier if old.name == run.name), np.array([]))
        for line, losses in (
            (self._before, before),
            (self._training, run.training),
            (self._validation, run.validation),
        ):
            line.set_data(np.arange(1, len(losses) + 1), losses)
        state = "untreated" if run.treatment == "none" else f"treated: {run.treatment}"
        self._heading.set_text(f"Run {run.name}, {state}")
        note = ""
        if not np.isfinite(run.training[-1]):
            note = "Nothing to draw: the loss is nan"
        elif run.validation[-1] > HIGHEST_SHOWN:
            note = f"Off the top: validation loss is {run.validation[-1]:.3g}"
        self._note.set_text(note)

    def recall(self, run: Run) -> str:
        start, epochs = f"Run {run.name}, treatment: {run.treatment}.", len(run.training)
        if not np.isfinite(run.validation[-1]):
            return f"{start} At epoch {epochs} the loss is {run.validation[-1]}."
        last = run.validation[-LAST_EPOCHS:]
        return (
            f"{start} At epoch {epochs} training loss is {run.training[-1]:.2f}. Since epoch "
            f"{epochs - len(last) + 1}, validation loss averages {last.mean():.2f} (from "
            f"{last.min():.2f} to {last.max():.2f}). Its lowest was {run.validation.min():.2f}, "
            f"at epoch {run.validation.argmin() + 1}."
        )

    def describe(self, run: Run) -> str:
        if run.diagnosis == UNDECIDED:
            return self.recall(run)
        case = CASES[run.name]
        verdict = "does not fit the untreated run"
        if run.diagnosis == case.symptom:
            verdict = f"fits the untreated run: {case.cause}"
        return f'{self.recall(run)} "{run.diagnosis.capitalize()}" {verdict}.'


LAB = Diagnose
