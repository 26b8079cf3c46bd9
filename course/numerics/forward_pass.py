"""Running a dense network with any hidden activation: a list of (W, b), with examples in rows."""

from course.numerics.activations import ACTIVATIONS, Array

Pairs = list[tuple[Array, Array]]


def trace(network: Pairs, x: Array, activation: str = "ReLU") -> Pairs:
    """Each layer's (input, pre-activation). The last pre-activation is the network's output."""
    trail: Pairs = []
    for weights, biases in network:
        incoming = ACTIVATIONS[activation].function(trail[-1][1]) if trail else x
        trail.append((incoming, incoming @ weights + biases))
    return trail


def output(network: Pairs, x: Array, activation: str = "ReLU") -> Array:
    return trace(network, x, activation)[-1][1]
