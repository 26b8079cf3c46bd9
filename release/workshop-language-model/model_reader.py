"""Reading a trained model's prediction, and its attention, for one prompt."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course.errors import CourseError
from course.labs.kit.attention import with_attention


def sizes(model: Any, context: int) -> tuple[int, int]:
    """Its context and its vocabulary's size. `context` serves for a model that does not say."""
    import keras

    if isinstance(model, keras.Model):
        context = getattr(model, "input_shape", (None, None))[-1] or context
        if len(shape := model(np.zeros((1, context), "int32")).shape) == 3:
            return context, shape[2]
    raise CourseError("`model` should be the model that `build_model` returned.")


def attention_layer(model: Any) -> Any:
    """The last of its `MultiHeadAttention` layers, or None if it attends in some other way."""
    import keras

    layers = model._flatten_layers()  # `layers` would miss one inside a layer of the student's own.
    found = [each for each in layers if isinstance(each, keras.layers.MultiHeadAttention)]
    return found[-1] if found else None


def reader(model: Any, context: int) -> Callable[[Sequence[int]], tuple[NDArray[Any], ...]]:
    """A function from ids to the logits after the last, and its attention to each, by head."""
    layer = attention_layer(model)
    run = with_attention(model, [] if layer is None else [layer])

    def read(ids: Sequence[int]) -> tuple[NDArray[Any], ...]:
        window, last = np.zeros((1, context), "int32"), len(ids) - 1
        window[0, : len(ids)] = ids
        logits, *weights = run(window)
        attention = weights[0][0, :, last, : len(ids)].T if weights else np.zeros((len(ids), 0))
        return logits[0, last], attention

    return read
