"""Whole training runs: XOR, and handwritten digits."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from course.checking import (
    Attempt,
    Exercise,
    KnownError,
    Mistake,
    NotAttempted,
    Part,
    Wrong,
    brief,
    close,
    to_array,
)
from course.lessons.gradient_descent import backpropagation as net
from course.lessons.gradient_descent.checks.backward_pass import draw_network, read_pairs
from course.lessons.gradient_descent.checks.outputs import working_softmax
from course.numerics.activations import Array, sigmoid
from course.numerics.forward_pass import Pairs, output, trace

XOR_INPUTS = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
XOR_LABELS = np.array([[0.0], [1.0], [1.0], [0.0]])
# Now and then a sound random start stalls, which is no fault of the answer's.
XOR_STARTS = 4
PASS_MARK = 0.9


def _initial_weights(attempt: Attempt, inputs: int, units: int) -> Array:
    result = attempt.call("initial_weights", n_inputs=inputs, n_units=units, rng=attempt.rng)
    attempt.tried = f"`initial_weights(n_inputs={inputs}, n_units={units}, rng)`"
    weights = to_array(result)
    if weights.shape != (inputs, units):
        likely = "A layer's weights have one row for each input and one column for each unit."
        raise Wrong("wrong-shape", got=f"shape {weights.shape}", likely=likely)
    if not weights.any():
        raise NotAttempted("`initial_weights` still returns zeros. Edit it and run that cell.")
    if units > 1 and (weights == weights[:, :1]).all():
        likely = (
            "Every unit starts with the same weights, so all get the same gradient and stay "
            "copies of one another. They need to differ from the start."
        )
        raise Wrong("identical-units", got=brief(weights), likely=likely)
    return weights


def _learns_xor(attempt: Attempt) -> None:
    for _ in range(XOR_STARTS):
        network = [
            (_initial_weights(attempt, *size), np.zeros(size[1])) for size in ((2, 16), (16, 1))
        ]
        for _ in range(300):
            trail = trace(network, XOR_INPUTS)
            errors = sigmoid(trail[-1][1]) - XOR_LABELS
            network = net.descend(network, net.gradients(network, trail, errors / 4), 0.5)
        if np.abs(errors).max() < 0.4:
            return
    likely = "The units differ, but learning stalls. Centre the weights on 0 and check their size."
    raise Wrong("does-not-learn", got="a network that still gets XOR wrong", likely=likely)


def _has_he_spread(attempt: Attempt) -> None:
    for inputs in (int(attempt.rng.integers(20, 40)), int(attempt.rng.integers(150, 250))):
        weights, wanted = _initial_weights(attempt, inputs, 100), (2 / inputs) ** 0.5
        got = f"mean {weights.mean():.3f} and standard deviation {weights.std():.3f}"
        if not abs(weights.mean()) < 0.2 * weights.std():
            likely = "The weights should be centred on 0, with as many negative as positive."
            raise Wrong("not-centred", got=got, likely=likely)
        if abs(weights.std() / wanted**2 - 1) < 0.15:
            likely = "The spread is the square of what it should be. Take the square root."
            raise Wrong("variance-for-spread", got=got, likely=likely)
        if abs(weights.std() / wanted - 1) > 0.15:
            likely = "The spread is not He's. It depends on the layer's number of inputs."
            raise Wrong("wrong-spread", got=f"{got}, not {wanted:.3f}", likely=likely)
    if close(_initial_weights(attempt, 3, 4), _initial_weights(attempt, 3, 4)):
        likely = "A generator made afresh from one seed repeats itself. Use the `rng` passed in."
        raise Wrong("same-draw", got="the same weights on every call", likely=likely)


def _train(attempt: Attempt, network: Pairs, x: Array, y: Array, **settings: Any) -> Pairs:
    try:
        result = attempt.call("train", network=network, X=x, Y=y, **settings, rng=attempt.rng)
    finally:
        shown = ", ".join(f"{name}={value}" for name, value in settings.items())
        attempt.tried = f"`train` on {len(x):,} rows, with `{shown}`"
    return read_pairs(result, network, ("W", "b"))


def _flat(network: Pairs) -> Array:
    return np.concatenate([array.ravel() for layer in network for array in layer])


def _update(network: Pairs, x: Array, y: Array, rate: float) -> Pairs:
    trail = trace(network, x)
    signal = (working_softmax(trail[-1][1]) - y) / len(x)
    return net.descend(network, net.gradients(network, trail, signal), rate)


def _updates_correctly(attempt: Attempt, *, in_batches: bool) -> None:
    network, x = draw_network(attempt, [3, 4, 3], 6)
    y, epochs, batch_size = np.eye(3)[attempt.rng.permutation(6) % 3], 2, 6
    rate = int(attempt.rng.integers(5, 20)) / 100
    if in_batches:
        # With every row the same, the result cannot depend on how the rows were shuffled.
        row = int(trace(network, x)[0][1].max(axis=1).argmax())
        label = np.eye(3)[output(network, x)[row].argmin()]
        x, y, batch_size = np.tile(x[row], (10, 1)), np.tile(label, (10, 1)), 4
    per_epoch = -(-len(x) // batch_size)

    def after(scales: Sequence[float]) -> Pairs:
        moved = network
        for scale in scales:
            moved = _update(moved, x, y, rate * scale)
        return moved

    sizes = [min(batch_size, len(x) - start) for start in range(0, len(x), batch_size)] * epochs
    whole = [1.0] * len(sizes)
    by_own_size = "Divide `dZ` by the number of rows in this batch; the last batch may be short."
    slips: list[tuple[str, Sequence[float], str]] = [
        ("unchanged", [], "The network comes back as it went in. Keep the updated layers."),
        ("goes-uphill", [-1.0] * len(sizes), "The steps go uphill. Check the sign of `dZ`."),
        ("sum-not-mean", sizes, f"The gradient is of the summed loss, not the mean. {by_own_size}"),
        ("stops-early", whole[:1], "Only one update is made. Is `return` inside a loop?"),
        ("stops-early", whole[:per_epoch], "Only one epoch is run. Is `return` inside its loop?"),
        ("one-update-per-epoch", whole[:epochs], "Update after every batch, not once an epoch."),
        ("wrong-divisor", [size / batch_size for size in sizes], by_own_size),
        ("wrong-divisor", [size / len(x) for size in sizes], by_own_size),
    ]
    got = _train(attempt, network, x, y, epochs=epochs, batch_size=batch_size, learning_rate=rate)
    attempt.tried += "; all the weights and biases are compared, laid end to end"
    attempt.compare(
        _flat(got),
        _flat(after(whole)),
        [Mistake(slug, _flat(after(scales)), likely) for slug, scales, likely in slips],
        otherwise="Check that `dZ` comes from probabilities rather than raw scores, that `X` and "
        "`Y` are cut to the same rows, and that both `W` and `b` of every layer take a step.",
    )


def _updates_in_fresh_batches(attempt: Attempt) -> None:
    _updates_correctly(attempt, in_batches=True)
    # A fair shuffle of two rows keeps one order for 30 epochs about twice in a billion runs.
    (network, x), y, epochs, rate = draw_network(attempt, [3, 4, 3], 2), np.eye(3)[:2], 30, 0.1
    got = _train(attempt, network, x, y, epochs=epochs, batch_size=1, learning_rate=rate)
    for order in ([0, 1], [1, 0]):
        moved = network
        for row in order * epochs:
            moved = _update(moved, x[[row]], y[[row]], rate)
        if close(_flat(got), _flat(moved), rtol=0, atol=1e-12):
            likely = "Shuffle and cut the rows afresh inside the loop over the epochs."
            raise Wrong("same-batches", got="the same batches in every epoch", likely=likely)


def _reads_digits(attempt: Attempt) -> None:
    _returns_a_network(attempt)
    from course.lessons.gradient_descent.checks import digit_table as table

    x, x_val, labels, labels_val = table.X, table.X_HELD_OUT, table.LABELS, table.LABELS_HELD_OUT
    start = net.new_network([x.shape[1], 48, 10], net.INITIALISERS["He"], attempt.rng)
    start = [(W.astype(x.dtype), b.astype(x.dtype)) for W, b in start]
    y = np.eye(10, dtype=x.dtype)[labels]
    network = _train(attempt, start, x, y, epochs=3, batch_size=200, learning_rate=0.6)
    accuracy = np.mean(output(network, x_val).argmax(axis=1) == labels_val)
    baseline = np.mean(labels_val == np.bincount(labels).argmax())
    attempt.measured.append(
        f"{accuracy:.1%} of held-out digits right; guessing the commonest gets {baseline:.1%}"
    )
    if not accuracy > PASS_MARK:
        likely = "Check that each batch takes the same rows from `X` and from `Y`."
        raise Wrong("low-accuracy", got=f"no more than {PASS_MARK:.0%} right", likely=likely)


def _returns_a_network(attempt: Attempt) -> None:
    """Spares a blank or crashing answer the wait for the digits to load."""
    network, x = draw_network(attempt, [3, 4, 3], 3)
    _train(attempt, network, x, np.eye(3), epochs=1, batch_size=3, learning_rate=0.1)


REPAIR_XOR = Exercise(
    "repair-xor",
    "Repair a network that will not learn",
    "Where to start",
    [Part("learns XOR", _learns_xor), Part("He's spread", _has_he_spread)],
    hints=[
        "Any start in which all the units are alike has the same fault. Use `rng`.",
        "He's rule gives you the mean and the standard deviation. The shape is the one that the "
        "zeros have now.",
        "Fill in `rng.normal(___, np.sqrt(___), (___, ___))`. The first blank is the mean. The "
        "second is He's fraction, in which n is the layer's number of inputs. The last two are "
        "the shape.",
    ],
)

TRAIN_DIGITS = Exercise(
    "train-digits",
    "Train a network to read digits",
    "Putting it together",
    [
        Part("whole-batch updates", lambda each: _updates_correctly(each, in_batches=False)),
        Part("mini-batch updates", _updates_in_fresh_batches),
        Part("over 90% on held-out digits", _reads_digits, 2),
    ],
    hints=[
        "You need two loops: over the epochs, and inside that over a fresh set of batches.",
        "For each batch: `forward`, then `dZ`, then `backward`, then a step for every array. The "
        "XOR loop does the same on its one batch.",
        "Build the updated list of pairs and call it `network` again, so that the next batch uses "
        "it. Return only after both loops.",
        "Fill in the blanks, and return `network` after both loops.\n"
        "`for epoch in range(epochs):\n"
        "    for batch in mini_batches(___, ___, rng):\n"
        "        scores, trail = forward(___, network)  # this batch's rows of X\n"
        "        dZ = (___ - ___) / len(batch)\n"
        "        slopes = backward(___, ___, ___)\n"
        "        network = ___  # as in learn_xor, with learning_rate for its 0.5`",
    ],
    known_errors=[
        KnownError(
            "steps-whole-network",
            "can't multiply sequence|inhomogeneous shape",
            "A list or a pair is used as if it were one array. `gradient_step` updates one array "
            "at a time: each `W`, and each `b`.",
        )
    ],
    stand_ins={
        "softmax": working_softmax,
        "backward": lambda network, trail, dZ: net.gradients(network, trail, dZ),
        "mini_batches": lambda n_rows, batch_size, rng: list(
            net.shuffled_batches(n_rows, batch_size, rng)
        ),
        "gradient_step": lambda theta, gradient, learning_rate: np.add(
            theta, -learning_rate * gradient
        ),
    },
)
