"""A neuron's output, worked out on paper."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np

from course.checking import Drill, Exercise, Mistake, Problem, brief, by_hand
from course.lessons.neuron.checks.one_neuron import PRE_ACTIVATION
from course.lessons.neuron.checks.oracles import affine, logistic, numbers, rectified

Stage = Literal["z", "ReLU", "sigmoid"]
_STAGES: dict[Stage, Callable[[Any], Any]] = {"z": float, "ReLU": rectified, "sigmoid": logistic}


def neuron_output(x: Sequence[float], w: Sequence[float], b: float, stage: Stage) -> Problem:
    """A neuron's pre-activation, or its output after ReLU or the sigmoid."""
    f = _STAGES[stage]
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
    stage = list(_STAGES)[rng.integers(len(_STAGES))]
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
