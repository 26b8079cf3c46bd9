"""Reading real digits with a trained network."""

import numpy as np
from numpy.typing import NDArray

from course.checking import Attempt, Exercise, KnownError, Mistake, Part
from course.lessons.neuron.checks.forward import call_on
from course.lessons.neuron.checks.oracles import Array, Layers, affine, rectified, scores


def _clear_winner(table: Array) -> NDArray[np.intp]:
    """The rows with no near tie for the highest score, which rounding could decide."""
    runner_up, best = np.sort(table)[:, -2:].T
    return np.flatnonzero(best - runner_up > 0.05)


def _scores_when_divided(images: NDArray[np.uint8], reader: Layers, *divisors: int) -> list[Array]:
    """Dividing the first weights comes to the same as dividing the pixels, which are far more."""
    (W, b), *others = reader
    pixels = images.reshape(len(images), -1).astype(W.dtype)
    return [scores(pixels, [(W / divisor, b), *others]) for divisor in divisors]


def _try_faint_digits(attempt: Attempt, images: NDArray[np.uint8], reader: Layers) -> None:
    """Only faint ink tells dividing by 255 from dividing by the darkest pixel."""
    faint = images[images.max(axis=(1, 2)) == 255] // 8
    scaled, stretched = _scores_when_divided(faint, reader, 255, int(faint.max()))
    clear = _clear_winner(scaled)
    chosen = clear[(scaled.argmax(1) != stretched.argmax(1))[clear]][:3]
    inputs = f"{len(chosen)} digits in very faint ink"
    got = call_on(attempt, "read_digits", inputs, images=faint[chosen], layers=reader)
    likely = (
        "The scale depends on the darkest pixel in these images. It must be the same for all "
        "images, as it was in training."
    )
    slip = Mistake("scaled-by-darkest-pixel", stretched[chosen].argmax(1), likely)
    attempt.compare(got, scaled[chosen].argmax(1), [slip])


def _reads_digits(attempt: Attempt) -> None:
    from course.lessons.neuron.checks.real_digits import IMAGES, READER

    images, reader = IMAGES[attempt.rng.choice(len(IMAGES), 1000, replace=False)], READER
    scaled, unscaled = _scores_when_divided(images, reader, 255, 1)
    clear = _clear_winner(scaled)
    # First the few digits that scaling decides.
    same = (scaled.argmax(1) == unscaled.argmax(1))[clear]
    chosen = np.concatenate([clear[~same][:3], clear[same][:5]])
    scaled, unscaled = scaled[chosen], unscaled[chosen]
    mistakes = [
        Mistake(
            "pixels-not-scaled",
            unscaled.argmax(1),
            "The network was given pixels from 0 to 255, but it was trained on 0 to 1.",
        ),
        Mistake(
            "floor-division",
            scores(images[chosen].reshape(len(chosen), -1) // 255, reader).argmax(1),
            "`//` rounds down, which turns nearly every pixel into 0. Keep the fractions.",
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
    got = call_on(attempt, "read_digits", inputs, images=images[chosen], layers=reader)
    attempt.compare(got, scaled.argmax(1), mistakes, atol=1e-3)

    shift = int(attempt.rng.integers(1, 10))
    W, b = reader[-1]
    other = [*reader[:-1], (np.roll(W, shift, axis=1), np.roll(b, shift))]
    inputs = "3 digits, with a different network as `layers`"
    got = call_on(attempt, "read_digits", inputs, images=images[chosen[-3:]], layers=other)
    likely = "Those answers come from the lesson's network. Use the `layers` passed in."
    read = scaled[-3:].argmax(1)
    attempt.compare(got, (read + shift) % 10, [Mistake("ignores-layers", read, likely)])
    _try_faint_digits(attempt, images, reader)


READ_DIGITS = Exercise(
    "read-digits",
    "Read handwriting",
    "Reading real digits",
    [Part("the digit in each image", _reads_digits, 3)],
    [
        "Write down the shape after each step: (n, 28, 28), (n, 784), (n, 10), (n,).",
        "`reshape` makes the rows, and a division brings the pixels into range. After `forward`, "
        '"Just enough NumPy" has a method that finds where the largest value is along an axis.',
        "Fill in the blanks.\n"
        "`rows = images.reshape(len(images), ___)\n"
        "scaled = rows / ___\n"
        "scores = forward(___, layers)\n"
        "return scores.argmax(axis=___)  # the axis of ten scores must disappear`",
    ],
    [
        KnownError(
            "images-not-flattened",
            r"matmul: Input operand|shapes .* not aligned|shape-mismatch for sum",
            "The shapes in a matrix product do not fit. The first layer needs a row of 784 pixels "
            "for each image, so print the shape of what you give to `forward`.",
        ),
        KnownError(
            "fixed-image-count",
            r"cannot reshape array",
            "The new shape must hold every pixel of every image, however many images there are.",
        ),
    ],
    stand_ins={"forward": scores, "dense": affine, "relu": rectified},
)
