"""Backpropagation through one layer and through a network, judged by finite differences."""

from functools import partial
from itertools import chain, pairwise
from typing import Any

import numpy as np

from course.checking import Attempt, Exercise, KnownError, Mistake, Part, Wrong, brief, to_array
from course.lessons.gradient_descent.backpropagation import finite_differences, gradients
from course.lessons.gradient_descent.checks.inputs import draw, unpack
from course.numerics.activations import ACTIVATIONS, Array
from course.numerics.forward_pass import Pairs, output, trace

SECTION = "Backpropagation"
NAMES = ("dW", "db", "dA")
DIVIDED_TWICE = "This is divided by the number of rows. `dZ` already holds that division."


def _dense_gradient(index: int, attempt: Attempt) -> None:
    rows = int(attempt.rng.integers(4, 6))
    a, w, signal = draw(attempt, rows, 3), draw(attempt, 3, 2), draw(attempt, rows, 2)
    got = unpack(attempt.call("dense_backward", A=a, W=w, dZ=signal), NAMES)[index]
    attempt.tried = f"`{NAMES[index]}` from {attempt.tried}"
    expected = (
        finite_differences(lambda at: np.vdot(a @ at, signal), w),
        finite_differences(lambda at: np.vdot(a @ w + at, signal), np.zeros(2)),
        finite_differences(lambda at: np.vdot(at @ w, signal), a),
    )[index]
    same_shape = "A gradient has the shape of the array that it belongs to."
    mistakes = [
        Mistake("divides-twice", expected / rows, DIVIDED_TWICE),
        Mistake("transposed", expected.T, f"This is the transpose. {same_shape}"),
    ]
    if index == 1:
        shared = "Each unit has one bias, shared by all the rows, so add down the rows."
        mistakes += [
            Mistake("wrong-axis", slip, shared) for slip in (signal, signal.sum(1), signal.sum())
        ]
    attempt.compare(_without_row_axis(got, expected), expected, mistakes)


def _without_row_axis(got: Any, expected: Array) -> Array:
    """A bias gradient of shape (1, units) updates the biases just as well as a flat one."""
    array = to_array(got)
    return array[0] if array.shape == (1, *expected.shape) else array


def draw_network(attempt: Attempt, sizes: list[int], rows: int) -> tuple[Pairs, Array]:
    """A network and inputs for which every ReLU is on for some rows and off for others."""
    while True:
        network = [
            (draw(attempt, inputs, units, largest=1), draw(attempt, units, largest=0.5))
            for inputs, units in pairwise(sizes)
        ]
        x = draw(attempt, rows, sizes[0])
        if all(
            np.abs(z).min() > 1e-3 and (z > 0).any(0).all() and (z < 0).any()
            for _, z in trace(network, x)
        ):
            return network, x


def read_pairs(result: Any, like: Pairs, pair: tuple[str, str]) -> Pairs:
    """The student's list with one pair of arrays for each layer of `like`."""
    layers = list(result) if np.iterable(result) else []
    if len(layers) != len(like):
        likely = f"Return a list with one `({', '.join(pair)})` pair for each layer."
        raise Wrong("not-a-pair-per-layer", got=brief(result), likely=likely)
    pairs = [unpack(layer, pair) for layer in layers]
    return [
        (to_array(w), _without_row_axis(b, biases))
        for (w, b), (_, biases) in zip(pairs, like, strict=True)
    ]


def _measured(network: Pairs, x: Array, signal: Array, layer: int, which: int) -> Array:
    def loss(at: Array) -> float:
        w, b = network[layer]
        nudged = [*network[:layer], (w, at) if which else (at, b), *network[layer + 1 :]]
        return float(np.vdot(output(nudged, x), signal))

    return finite_differences(loss, network[layer][which])


def _whole_network(sizes: list[int], attempt: Attempt) -> None:
    rows = 6
    network, x = draw_network(attempt, sizes, rows)
    trail, signal = trace(network, x), draw(attempt, rows, sizes[-1])
    tried = f"`backward` on a {'→'.join(map(str, sizes))} network and {rows} rows"
    try:
        result = attempt.call("backward", network=network, trail=trail, dZ=signal)
    except Wrong as wrong:
        if wrong.mistake == "no-return":
            wrong.likely += " A list's `reverse()` method also gives `None`."
        raise
    finally:
        attempt.tried = tried
    got = read_pairs(result, network, ("dW", "db"))
    if [w.shape for w, _ in got] == [w.shape for w, _ in reversed(network)]:
        likely = "The gradients are found last layer first, but must come back in network order."
        raise Wrong("reversed-order", got="the last layer's gradients first", likely=likely)
    slips = [
        (
            "no-activation-slope",
            gradients(network, trail, signal, "linear"),
            "The gradient passes straight through ReLU. Units that were off should block it.",
        ),
        (
            "slope-on-output-layer",
            gradients(network, trail, signal * (trail[-1][1] > 0)),
            "ReLU's slope is applied to the output layer, which has no ReLU.",
        ),
        ("divides-twice", gradients(network, trail, signal / rows), DIVIDED_TWICE),
    ]
    for layer in reversed(range(len(network))):
        for which in (0, 1):
            attempt.tried = f"`{NAMES[which]}` of `network[{layer}]`, from {tried}"
            attempt.compare(
                got[layer][which],
                _measured(network, x, signal, layer, which),
                [Mistake(slug, pairs[layer][which], likely) for slug, pairs, likely in slips],
                otherwise="Any layers after this one are right. Check what is handed back to "
                "it: `dA` times the slope of ReLU at this layer's own `Z`, with no weight changed.",
            )


def _leaves_network_alone(attempt: Attempt) -> None:
    network, x = draw_network(attempt, [3, 4, 2], 6)
    placed = attempt.place(network)
    list(attempt.value("backward")(placed, trace(network, x), draw(attempt, 6, 2)))
    attempt.tried = "`backward`, and then a look at the network that it was given"
    handed = attempt.fetch(placed)
    if len(handed) != len(network) or not all(map(np.array_equal, chain(*handed), chain(*network))):
        likely = (
            "Training goes on using that network, so leave it as it is. `reverse()` and `pop()` "
            "change the list itself, and `-=` changes the weights."
        )
        raise Wrong("changes-the-network", got="a changed network", likely=likely)


def _any_depth(attempt: Attempt) -> None:
    _whole_network([2, 5, 4, 3, 2], attempt)
    _leaves_network_alone(attempt)


def _working_dense_backward(A: Array, W: Array, dZ: Array) -> tuple[Array, Array, Array]:
    """Its parameters are named as in the notebook, since an answer may pass them by keyword."""
    return np.einsum("ri,ru->iu", A, dZ), np.einsum("ru->u", dZ), np.inner(dZ, W)


DENSE_BACKWARD = Exercise(
    "dense-backward",
    "Backwards through one layer",
    SECTION,
    [Part(f"`{name}`", partial(_dense_gradient, index)) for index, name in enumerate(NAMES)],
    hints=[
        "Write down the three shapes that you have and the three that you need.",
        "`dW` comes from `A` and `dZ`; `dA` from `dZ` and `W`. For each, only one order and "
        "transpose gives the right shape.",
        "`db` needs only `dZ`. Which axis has to disappear?",
    ],
)

BACKPROPAGATION = Exercise(
    "backpropagation",
    "Backwards through a network",
    SECTION,
    [
        Part("one hidden layer", partial(_whole_network, [3, 4, 2]), 2),
        Part("any depth", _any_depth),
    ],
    hints=[
        "Count `layer` down from the last to 0. `network[layer]` holds its weights and "
        "`trail[layer]` its input.",
        "A layer's `dA` is the gradient at the output of the layer before. That output is ReLU of "
        "that earlier layer's `Z`, so one more link turns it into the next `dZ`.",
        "Layer 0 has no layer before it. And check the order of the list that you return.",
    ],
    known_errors=[
        KnownError(
            "slope-of-wrong-layer",
            "could not be broadcast",
            "Two arrays of different shapes meet here. Look for `*` in place of `@`, or another "
            "layer's array: a layer's `dA` has the shape of the `Z` of the layer before it, and "
            "layer 0 has no layer before it.",
        )
    ],
    stand_ins={"dense_backward": _working_dense_backward, "relu_slope": ACTIVATIONS["ReLU"].slope},
)
