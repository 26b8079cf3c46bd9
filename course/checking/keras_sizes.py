"""Confirming the sizes that a model claims for its kernels, whatever its activations."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from course.checking.keras_models import outputs
from course.checking.verdicts import Wrong

# On positive numbers no activation at all acts as ReLU does, and so do its leaky relatives.
ACTIVATIONS = ("linear", "softmax", "sigmoid", "tanh", "gelu", "silu", "selu", "softplus")

Wiring = Callable[[Any, list[Any], Callable[[Any], Any]], Any]
"""From the inputs, the kernels and a hidden activation, to the last layer's pre-activation."""


def confirm_kernels(
    model: Any,
    shapes: Sequence[tuple[int, ...]],
    example: tuple[int, ...],
    rng: np.random.Generator,
    *wirings: Wiring,
) -> None:
    """Give it positive kernels of these shapes, and see that its outputs come from them.

    Only the changes from one input to the next are compared, and only in proportion, which
    leaves room for biases and rescaling.
    """
    kernels = [_positive_kernel(rng, shape) for shape in shapes]
    x = (rng.random((8, *example)) ** 3 * rng.uniform(1, 4, (8, *np.ones_like(example)))).astype(
        "f"
    )
    own = model.get_weights()
    for weight in model.trainable_weights:
        if (shape := tuple(weight.shape)) in shapes:
            weight.assign(kernels[shapes.index(shape)])
    got = np.diff(outputs(model, x), axis=0).ravel()
    model.set_weights(own)
    for values in _with_any_activations(x, kernels, wirings):
        change = np.diff(values, axis=0).ravel()
        if change.shape == got.shape and _direction(got) @ _direction(change) > 1 - 1e-5:
            return
    raise Wrong(
        "not-these-layers",
        got="weights of the right shapes, but outputs that do not come from them",
        likely="Join the layers as the task describes, with the activations that it names and no "
        "other step between them.",
    )


def _positive_kernel(rng: np.random.Generator, shape: tuple[int, ...]) -> Any:
    """Uneven, and of a size that keeps the signal near 1."""
    uneven = (
        rng.random(shape) * rng.uniform(0.1, 2, shape[-1]) * rng.uniform(0.1, 2, (shape[-2], 1))
    )
    return (uneven / uneven.sum() * shape[-1]).astype("float32")


def _with_any_activations(x: Any, kernels: list[Any], wirings: Sequence[Wiring]) -> Iterator[Any]:
    for hidden in ACTIVATIONS:
        for wiring in wirings:
            z = wiring(x, kernels, _activation(hidden))
            yield from (_activation(last)(z) for last in ACTIVATIONS)


def _activation(name: str) -> Callable[[Any], Any]:
    import keras

    return lambda z: np.asarray(keras.activations.get(name)(keras.ops.convert_to_tensor(z)))


def _direction(vector: Any) -> Any:
    return vector.astype(float) / np.linalg.norm(vector.astype(float))
