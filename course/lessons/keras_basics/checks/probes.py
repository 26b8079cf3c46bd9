"""Finding out how a student's model is wired, from what it computes."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course.checking import Attempt, KnownError, Wrong
from course.checking.keras_models import outputs, require_model

Array = NDArray[Any]
Layer = tuple[Array, Array]

WIRING_ERRORS = (
    KnownError(
        "join-not-called",
        r"Only input tensors may be passed.*<(Concatenate|Add) |"
        r"(Concatenate|Add|Merge).__init__\(\) takes",
        "A joining layer needs two pairs of brackets, like any other. The first makes the layer, "
        "and the second calls it on one list of tensors.",
    ),
    KnownError(
        "repeated-name",
        r"should have unique names|All operation names should be unique",
        "Two layers have the same name. Names are optional: leave them out, and Keras makes up a "
        "different one for each layer.",
    ),
    KnownError(
        "layer-not-called",
        r"must be KerasTensors|Only input tensors may be passed|"
        r"Expected `?(outputs|inputs)`? to be|'Dense' object has no attribute 'shape'",
        "A layer was handed on where a tensor was needed. `Dense(...)` only makes a layer; a "
        "second pair of brackets calls it on a tensor and gives the next tensor.",
    ),
    KnownError(
        "tensorflow-on-symbolic",
        r"KerasTensor cannot be used as input to a TensorFlow|KerasTensor is symbolic",
        "A symbolic tensor holds no numbers, so `tf` and NumPy functions cannot work on it. "
        "Use a layer, or a function from `keras.ops`.",
    ),
    KnownError(
        "softmax-on-one-unit",
        r"softmax over axis .* has size 1",
        "Softmax shares a total of 1 among the units, so a single unit always outputs 1.",
    ),
)


def relu(z: Array) -> Array:
    return z.clip(min=0)


def unchanged(z: Array) -> Array:
    return z


def draw(rng: np.random.Generator, *shape: int) -> NDArray[np.float32]:
    return rng.uniform(-2, 2, shape).round(1).astype("float32")


def distinct_sizes(rng: np.random.Generator, count: int) -> list[int]:
    """No two alike, so that a weight's shape says which layer it belongs to."""
    return [int(size) for size in rng.choice(np.arange(3, 10), count, replace=False)]


def draw_network(rng: np.random.Generator, sizes: Sequence[int]) -> list[Layer]:
    pairs = zip(sizes, sizes[1:], strict=False)
    return [(draw(rng, inputs, units) / 2, draw(rng, units) / 2) for inputs, units in pairs]


def through(
    x: Array,
    layers: Sequence[Layer],
    hidden: Callable[[Array], Array] = relu,
    last: Callable[[Array], Array] = unchanged,
) -> Array:
    (kernel, bias), *rest = layers
    z = x.dot(kernel) + bias
    return through(hidden(z), rest, hidden, last) if rest else last(z)


def built(
    attempt: Attempt, name: str, width: int, /, *, ready: bool = False, **arguments: Any
) -> Any:
    """The model that `name` returns, once it has accepted a batch of rows of this width.

    With `ready`, its weights must exist before that first batch.
    """
    model = require_model(attempt.call(name, **arguments))
    if ready and not model.weights:
        raise Wrong(
            "no-weights-yet",
            got="a model that has no weights yet",
            likely="Nothing tells the model how wide a row is, so Keras cannot make its weights. "
            "Where does your code use `n_features`?",
        )
    for declared in getattr(model, "inputs", None) or ():
        shape = tuple(declared.shape[1:])
        if len(shape) > 1:
            raise Wrong(
                "rows-in-shape",
                got=f"a model that expects batches of shape {declared.shape}",
                likely="The input shape describes one example, and one row of a table has a "
                "single size. Keras adds the axis for the number of rows by itself.",
            )
        if shape not in ((width,), (None,)):
            raise Wrong(
                "fixed-input-size",
                got=f"a model for rows of shape {shape}, but these have {width} features",
                likely="The input size does not follow the arguments. Look for a number typed "
                "in, or a variable from elsewhere in the notebook.",
            )
    outputs(model, np.zeros((2, width), "float32"))
    return model


def kernel_shapes(model: Any) -> list[tuple[int, ...]]:
    return [tuple(weight.shape) for weight in model.trainable_weights if len(weight.shape) == 2]


def require_kernels(model: Any, expected: Sequence[tuple[int, int]], likely: str) -> None:
    found = kernel_shapes(model)
    if sorted(found) != sorted(expected):
        raise Wrong(
            "wrong-layer-count" if len(found) != len(expected) else "wrong-layer-size",
            got=f"kernels of shapes {found}, but they should be {list(expected)}",
            likely=likely,
        )


def chained(x: Array, kernels: list[Array], hidden: Callable[[Array], Array]) -> Array:
    """The wiring of a plain chain, for `confirm_kernels`."""
    return through(x, [(kernel, np.zeros(1, "float32")) for kernel in kernels], hidden)


def fill_weights(
    model: Any, shapes: Sequence[tuple[int, int]], rng: np.random.Generator
) -> list[Layer]:
    """Give the model drawn weights, found by their shapes. Return them in the order of `shapes`."""
    layers = [draw_network(rng, shape)[0] for shape in shapes]
    by_shape = {array.shape: array for layer in layers for array in layer}
    if sorted(by_shape) != sorted(tuple(weight.shape) for weight in model.trainable_weights):
        raise Wrong(
            "other-weights",
            got=f"weights of shapes {[tuple(w.shape) for w in model.trainable_weights]}",
            likely="Each layer here should have one kernel and one bias, and nothing else trains.",
        )
    for weight in model.trainable_weights:
        weight.assign(by_shape[tuple(weight.shape)])
    return layers


def lively_case(
    model: Any, shapes: Sequence[tuple[int, int]], rng: np.random.Generator, *variants: Any
) -> tuple[Array, list[Array]]:
    """The model's outputs and each variant's, on weights and rows that tell the variants apart.

    A variant maps (rows, layers) to outputs. The first is the right one.
    """
    while True:
        layers, x = fill_weights(model, shapes, rng), draw(rng, 12, shapes[0][0])
        right, *others = values = [variant(x, layers) for variant in variants]
        if not any(np.allclose(right, other, atol=0.01) for other in others):
            return outputs(model, x), values
