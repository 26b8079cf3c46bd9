"""A first function, and one neuron: its weighted sum, its boundary and its output."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from course.checking import (
    Attempt,
    Drill,
    Exercise,
    Mistake,
    Part,
    Problem,
    Wrong,
    brief,
    by_hand,
    to_array,
)
from course.exercises.neuron.oracles import affine, logistic, numbers, rectified

Stage = Literal["z", "ReLU", "sigmoid"]


def _totals_each_row(attempt: Attempt) -> None:
    for shape in ((2, 3), (4, 2), (1, 5)):
        X = attempt.rng.permutation(np.arange(1, 13))[: np.prod(shape)].reshape(shape)
        totals = np.einsum("ij->i", X)
        mistakes = [
            Mistake(
                "sums-columns",
                np.einsum("ij->j", X),
                "That is a total for each column. The axis you name is the one that disappears.",
            ),
            Mistake(
                "sums-everything",
                np.einsum("ij->", X),
                "That is the total of the whole table. Say which axis to add along.",
            ),
            Mistake("mean-for-sum", totals / shape[1], "That is each row's mean, not its total."),
        ]
        attempt.compare(attempt.call("row_totals", X=X), totals, mistakes)


ROW_TOTALS = Exercise(
    "row-totals",
    "Your first check",
    "Just enough NumPy",
    [Part("one total per row", _totals_each_row)],
    [
        "Arrays have a `sum` method that takes `axis`, as `mean` does in the cell above.",
        "The shape is (rows, columns), and the result has one number per row. Which axis must "
        "disappear? Axes are counted from 0.",
    ],
)


def _weighs_and_shifts(attempt: Attempt) -> None:
    for examples, features in ((2, 3), (4, 2), (1, 4)):
        X, w = numbers(attempt.rng, examples, features), numbers(attempt.rng, features)
        b = float(numbers(attempt.rng, 1)[0] * attempt.rng.choice([-1, 1]))
        weighted = affine(X, w, 0)
        mistakes = [
            Mistake("no-bias", weighted, "That is the weighted sum alone. The bias is missing."),
            Mistake("bias-subtracted", weighted - b, "The bias is added, whatever its sign."),
            Mistake(
                "elementwise-product",
                X * w + b,
                "`*` multiplies each feature by its weight but adds nothing up. Each example "
                "should end as one number.",
            ),
            Mistake(
                "bias-per-feature",
                weighted + features * b,
                "The bias went in once for every feature. Add it once, after the sum.",
            ),
            Mistake(
                "sums-everything",
                weighted.sum() + b,
                "That adds all the examples together. Each row needs a sum of its own.",
            ),
            Mistake(
                "activation-too-early",
                rectified(weighted + b),
                "The negative values have become 0. Return z itself, whatever its sign.",
            ),
        ]
        attempt.compare(attempt.call("pre_activation", X=X, w=w, b=b), weighted + b, mistakes)


PRE_ACTIVATION = Exercise(
    "neuron-pre-activation",
    "A neuron's weighted sum",
    "One neuron",
    [Part("z for every example", _weighs_and_shifts, 2)],
    [
        "Each row of `X` is one example, and needs the sum that the lesson did for one plant.",
        'One operator multiplies and adds for every row at once: see the last cell of "Just '
        'enough NumPy". The bias comes afterwards.',
    ],
)


def _fires_only_for_both(attempt: Attempt) -> None:
    w = to_array(attempt.value("w_both"), "`w_both`").ravel()
    if w.size != 2:
        likely = "The neuron has two inputs, so `w_both` holds two weights."
        raise Wrong("wrong-length", got=brief(w), likely=likely)
    b = attempt.number("b_both")
    attempt.tried = "your neuron on `[0, 0]`, `[0, 1]`, `[1, 0]` and `[1, 1]`"
    z = affine([[0, 0], [0, 1], [1, 0], [1, 1]], w, b).round(9)
    fires = (z > 0).tolist()
    if fires == [False, False, False, True] and np.isfinite(z).all():
        return
    if b == 0:
        slip = "no-bias"
        likely = (
            "With a bias of 0, z for both switches is the sum of z for each alone. Two values "
            "that are not above 0 cannot add up to one that is."
        )
    elif fires == [True, True, True, False]:
        slip, likely = "fires-on-wrong-side", "The boundary is right, but the sides are swapped."
    elif fires[0]:
        slip = "fires-with-no-input"
        likely = "It fires with both switches off, when z is the bias alone. Look at its sign."
    elif fires[1] or fires[2]:
        slip = "one-input-is-enough"
        likely = "One switch is enough to make it fire. The bias must cancel either weight alone."
    elif z[3] == 0:
        slip, likely = "on-the-boundary", "With both on, z is exactly 0. Firing needs z above 0."
    else:
        slip, likely = "never-fires", "It never fires. Together the weights must outweigh the bias."
    raise Wrong(slip, got=f"z = {brief(z)}, but only the last should be above 0", likely=likely)


DESIGN_A_NEURON = Exercise(
    "neuron-for-both-switches",
    "Set the weights yourself",
    "What the bias does",
    [Part("fires only when both are on", _fires_only_for_both, 2)],
    [
        "Sketch the four inputs as the corners of a square, and draw a line that cuts off one.",
        "Give the two switches the same positive weight. Work out the weighted sum at each corner, "
        "then choose a bias that leaves only the largest above 0.",
    ],
)


def neuron_output(x: Sequence[float], w: Sequence[float], b: float, stage: Stage) -> Problem:
    """A neuron's pre-activation, or its output after ReLU or the sigmoid."""
    f = {"z": float, "ReLU": rectified, "sigmoid": logistic}[stage]
    weighted = float(affine(x, w, 0))
    z = round(weighted + b, 9)
    slips = [
        Mistake("no-bias", f(weighted), "That leaves out the bias."),
        Mistake("bias-subtracted", f(weighted - b), "The bias is added, whatever its sign."),
        Mistake(
            "bias-per-feature",
            f(weighted + len(x) * b),
            "That adds the bias once for every feature. A neuron adds it once.",
        ),
        Mistake(
            "sign-lost",
            f(affine(np.abs(x), np.abs(w), b)),
            "A minus sign went missing in the products.",
        ),
    ]
    if stage != "z":
        slips[:0] = [
            Mistake("no-activation", z, f"That is z. It has still to go through {stage}."),
            Mistake(
                "bias-after-activation",
                f(weighted) + b,
                "That adds the bias after the activation. It is part of z, so it goes in first.",
            ),
        ]
    if stage == "ReLU":
        slips.append(Mistake("absolute-value", abs(z), "ReLU does not flip a negative z over."))
    if stage == "sigmoid":
        slips += [
            Mistake("minus-lost", f(-z), "The exponent is −z. If z is negative, that is positive."),
            Mistake("no-brackets", 1 + np.exp(-z), "Divide 1 by the whole of the denominator."),
        ]
    answer, tolerance = float(f(z)), 0.001
    terms = " + ".join(f"({weight:g} × {value:g})" for weight, value in zip(w, x, strict=True))
    last_step = {
        "z": "",
        "ReLU": f", so `a = max(0, {z:g}) = {answer:g}`",
        "sigmoid": f", so `a = 1 / (1 + exp({0 - z:g})) = {answer:.3f}`",
    }
    wanted = "its pre-activation z" if stage == "z" else f"its output with a {stage} activation"
    return Problem(
        f"A neuron has weights `{brief(list(w))}` and bias `{b:g}`. For the input "
        f"`{brief(list(x))}`, what is {wanted}? Give up to three decimal places.",
        answer,
        [slip for slip in slips if abs(slip.value - answer) > 2 * tolerance],
        f"`z = {terms} + ({b:g}) = {z:g}`{last_step[stage]}",
        tolerance,
    )


def _draw_neuron(rng: np.random.Generator) -> Problem:
    stages: tuple[Stage, ...] = ("z", "ReLU", "sigmoid")
    stage = stages[rng.integers(3)]
    while True:
        x, w = rng.choice([-2, -1, 1, 2, 3], 3), numbers(rng, 3)
        b = float(rng.choice(numbers(rng, 2)))
        # Far from 0 the sigmoid is so flat that a slip would barely change the answer.
        if 0.25 < abs(affine(x, w, b)) < 3:
            return neuron_output(x.tolist(), w.tolist(), b, stage)


_NEURON = ([1.0, 2.0], [0.5, -1.0], 0.1)

NEURON_BY_HAND = Exercise(
    "neuron-output-by-hand",
    "A neuron by hand",
    "Activation functions",
    [
        by_hand("neuron_z", neuron_output(*_NEURON, "z")),
        by_hand("neuron_relu", neuron_output(*_NEURON, "ReLU")),
        by_hand("neuron_sigmoid", neuron_output(*_NEURON, "sigmoid")),
    ],
    [
        "Keep the order: multiply, add up, add the bias, and only then apply the activation.",
        "Both outputs start from the same z. Find that z on the activation plots to see roughly "
        "what to expect.",
    ],
)

NEURON_DRILL = Drill(
    "neuron-output", "A neuron's output", _draw_neuron, [NEURON_BY_HAND.id, PRE_ACTIVATION.id]
)
