"""Running a student's Keras model so that it gives its attention weights too."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any
from unittest import mock

import numpy as np


def with_attention(model: Any, layers: Sequence[Any]) -> Callable[[Any], list[Any]]:
    """A function from inputs to the model's outputs, then the weights of each layer that ran."""

    def run(inputs: Any) -> list[Any]:
        with ExitStack() as stack:
            spies = [
                stack.enter_context(mock.patch.object(layer, "call", wraps=layer.call))
                for layer in layers
            ]
            results = [model(inputs, training=False)]
        for layer, spy in zip(layers, spies, strict=True):
            if spy.called:
                options = {**spy.call_args.kwargs, "return_attention_scores": True}
                results.append(layer.call(*spy.call_args.args, **options)[1])
        return results

    quick = traced(run)
    return lambda inputs: [np.asarray(result) for result in quick(inputs)]


def traced(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """As one TensorFlow graph, which is far quicker than running a layer at a time."""
    import tensorflow as tf

    graph = tf.function(function, autograph=False)

    def call(inputs: Any) -> Any:
        nonlocal graph
        tensors = tf.nest.map_structure(tf.convert_to_tensor, inputs)
        try:
            return graph(tensors)
        except Exception:
            # A layer of the student's own may need real numbers. A true fault is raised again here.
            graph = function
        return function(tensors)

    return call
