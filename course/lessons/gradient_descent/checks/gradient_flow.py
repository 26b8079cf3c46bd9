"""Gradients that vanish, and units that get none."""

from course.checking import Exercise, Mistake, Problem, by_hand, choice

_THREE_SIGMOIDS = Problem(
    "",
    0.25**3,
    [
        Mistake("adds-slopes", 0.75, "The chain rule multiplies slopes; it does not add them."),
        Mistake(
            "value-not-slope",
            0.5**3,
            "0.5 is the sigmoid's value at its steepest point. The chain rule uses its slope.",
        ),
        Mistake("one-layer-only", 0.25, "That is one layer. Each layer brings its own factor."),
    ],
    tolerance=0.0004,
)

GRADIENT_FLOW = Exercise(
    "gradient-flow",
    "Where did the gradient go?",
    "When the gradient does not arrive",
    [
        by_hand("three_sigmoids", _THREE_SIGMOIDS),
        choice(
            "deep_relu",
            "c",
            {
                "a": (
                    "relu-cures-all",
                    "Try it in the lab. Each layer multiplies the gradient by its weights too.",
                ),
                "b": ("small-weights-explode", "Exploding needs factors above 1. These are small."),
                "d": (
                    "slopes-alone",
                    "ReLU's slope is 0 or 1. It is the sigmoid whose slope is at most 0.25.",
                ),
            },
        ),
        choice(
            "dead_unit",
            "a",
            {
                "b": (
                    "dead-unit-recovers",
                    "Its gradient is 0, and in the first layer its inputs never change.",
                ),
                "c": ("rate-revives-unit", "Any learning rate times a gradient of 0 is still 0."),
                "d": (
                    "batches-revive-unit",
                    "Batch size does not help: the gradient is 0 on every row, so in every batch.",
                ),
            },
        ),
    ],
    hints=[
        "On its way back, the gradient is multiplied by each layer's slope and by its weights.",
        "For the dead unit, ask which option changes the slope at a negative `z`.",
    ],
)
