"""A whole forward pass, and reading real digits with it."""

from typing import Any

import numpy as np

from course.checking import Attempt, Exercise, KnownError, Mistake, Part, close
from course.data import digits
from course.data.digit_reader import digit_reader
from course.exercises.neuron.oracles import (
    Array,
    Layers,
    affine,
    network,
    numbers,
    rectified,
    scores,
)


def _call_on(attempt: Attempt, name: str, inputs: str, **arguments: Any) -> Any:
    """A whole network is too long for a card, so describe the inputs in words."""
    try:
        return attempt.call(name, **arguments)
    finally:
        attempt.tried = f"`{name}` on {inputs}"


def _forward_slips(X: Array, layers: Layers) -> list[Mistake]:
    linear = late_bias = X
    for W, b in layers:
        linear = affine(linear, W, b)
    for W, b in layers[:-1]:
        late_bias = rectified(affine(late_bias, W, 0)) + b
    return [
        Mistake(
            "relu-on-output",
            rectified(scores(X, layers)),
            "The negative scores have become 0, so the last layer went through ReLU too. Only "
            "hidden layers do.",
        ),
        Mistake(
            "no-activation",
            linear,
            "No ReLU took effect between the layers, so they collapse into one. If you do call "
            "it, make sure that its result is what the next layer receives.",
        ),
        Mistake(
            "no-bias",
            scores(X, [(W, 0 * b) for W, b in layers]),
            "The biases are missing. Every layer adds its own.",
        ),
        Mistake(
            "bias-after-activation",
            affine(late_bias, *layers[-1]),
            "The bias was added after ReLU. It is part of Z, so it goes in first.",
        ),
        Mistake(
            "relu-on-input",
            scores(rectified(X), layers),
            "The inputs went through ReLU, which wiped out the negative features.",
        ),
        *(
            Mistake(
                "stops-early",
                value,
                "That is a hidden layer's result. Is `return` inside the loop, or the last layer "
                "left out?",
            )
            for Z in (scores(X, layers[:depth]) for depth in range(1, len(layers)))
            for value in (Z, rectified(Z))
        ),
    ]


def _try_network(attempt: Attempt, sizes: list[int]) -> None:
    # Draw until every slip that can show at this depth does, so that none passes by luck.
    while True:
        X, layers = numbers(attempt.rng, 3, sizes[0]), network(attempt.rng, sizes)
        expected, slips = scores(X, layers), _forward_slips(X, layers)
        if len(layers) == 1 or not any(close(slip.value, expected, 0.01) for slip in slips):
            break
    inputs = f"3 examples and a `{' → '.join(map(str, sizes))}` network"
    got = _call_on(attempt, "forward", inputs, X=X, layers=layers)
    attempt.compare(got, expected, slips, atol=1e-3)


def _runs_two_layers(attempt: Attempt) -> None:
    _try_network(attempt, [2, 4, 2])


def _runs_any_depth(attempt: Attempt) -> None:
    for sizes in ([3, 5, 4, 2], [2, 4, 4, 4, 4, 3], [4, 2]):
        _try_network(attempt, sizes)


FORWARD = Exercise(
    "forward-pass",
    "The forward pass",
    "Forward propagation",
    [Part("two layers", _runs_two_layers), Part("any number of layers", _runs_any_depth, 2)],
    [
        "Keep one variable for the current activations. It starts as `X`, and each layer "
        "replaces it.",
        "The last layer is the odd one out. `layers[:-1]` is all the others, and `layers[-1]` "
        "is that one.",
    ],
    [
        KnownError(
            "layers-do-not-chain",
            r"matmul: Input operand|shapes .* not aligned",
            "A layer received an array of the wrong width. Each layer must be given the output "
            "of the one before, not `X` again, with the weights on the right of the product.",
        ),
        KnownError(
            "fixed-depth",
            r"values to unpack|list index out of range",
            "`layers` may hold any number of `(W, b)` pairs, even one. Loop over it, and unpack "
            "one pair at a time.",
        ),
    ],
    stand_ins={"dense": affine, "relu": rectified},
)


def _reads_digits(attempt: Attempt) -> None:
    images, _ = digits("test")
    images = images[attempt.rng.choice(len(images), 1000, replace=False)]
    pixels, reader = images.reshape(len(images), -1), digit_reader()
    scaled, unscaled = scores(pixels / 255, reader), scores(pixels, reader)
    runner_up, best = np.sort(scaled)[:, -2:].T
    # No near ties, which rounding could decide; and first the few that scaling does decide.
    clear = np.flatnonzero(best - runner_up > 0.05)
    same = (scaled.argmax(1) == unscaled.argmax(1))[clear]
    chosen = np.concatenate([clear[~same][:3], clear[same][:5]])
    scaled, unscaled = scaled[chosen], unscaled[chosen]
    mistakes = [
        Mistake(
            "pixels-not-scaled",
            unscaled.argmax(1),
            "The network was given pixels from 0 to 255, but it was trained on 0 to 1.",
        ),
        Mistake("returns-scores", scaled, "Those are the ten scores. Return which one is highest."),
        Mistake(
            "max-for-argmax",
            scaled.max(1),
            "That is the value of each highest score. The digit is its position.",
        ),
        Mistake(
            "wrong-axis",
            scaled.argmax(0),
            "That finds the best image for each digit. You want the best digit for each image.",
        ),
        Mistake(
            "no-axis",
            scaled.argmax(),
            "With no axis, `argmax` searches the whole table. Each row needs its own answer.",
        ),
        Mistake("lowest-score", scaled.argmin(1), "That picks the lowest score, not the highest."),
    ]
    inputs = f"{len(chosen)} real digits, some of them hard to read"
    got = _call_on(attempt, "read_digits", inputs, images=images[chosen], layers=reader)
    attempt.compare(got, scaled.argmax(1), mistakes, atol=1e-3)

    shift = int(attempt.rng.integers(1, 10))
    W, b = reader[-1]
    other = [*reader[:-1], (np.roll(W, shift, axis=1), np.roll(b, shift))]
    inputs = "3 digits, with a different network as `layers`"
    got = _call_on(attempt, "read_digits", inputs, images=images[chosen[-3:]], layers=other)
    likely = "The answers ignore the `layers` passed in. Use it, not the notebook's own network."
    read = scaled[-3:].argmax(1)
    attempt.compare(got, (read + shift) % 10, [Mistake("ignores-layers", read, likely)])


READ_DIGITS = Exercise(
    "read-digits",
    "Read handwriting",
    "Reading real digits",
    [Part("the digit in each image", _reads_digits, 3)],
    [
        "Write down the shape after each step: (n, 28, 28), (n, 784), (n, 10), (n,).",
        "`reshape` makes the rows, and a division brings the pixels into range. After `forward`, "
        '"Just enough NumPy" has a method that finds where the largest value is along an axis.',
    ],
    [
        KnownError(
            "images-not-flattened",
            r"matmul: Input operand|shapes .* not aligned|shape-mismatch for sum",
            "The first layer needs a row of 784 pixels for each image. Print the shape of what "
            "you give to `forward`.",
        ),
        KnownError(
            "fixed-image-count",
            r"cannot reshape array",
            "The new shape must hold every pixel of every image, however many images there are.",
        ),
        KnownError(
            "in-place-division",
            r"Cannot cast ufunc '(true_)?divide'",
            "`/=` tries to store fractions in an array of whole numbers. Divide with `/`, which "
            "makes a new array.",
        ),
    ],
    stand_ins={"forward": scores, "dense": affine, "relu": rectified},
)
