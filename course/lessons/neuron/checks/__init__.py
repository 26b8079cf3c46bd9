"""The exercises, in notebook order, and the practice drills. None needs more than NumPy."""

from course.checking import Drill, Exercise
from course.lessons.neuron.checks import (
    activations,
    by_hand,
    concepts,
    counting,
    forward,
    layers,
    one_neuron,
    reading,
    shapes,
)

EXERCISES: list[Exercise] = [
    one_neuron.ROW_TOTALS,
    one_neuron.PRE_ACTIVATION,
    one_neuron.DESIGN_A_NEURON,
    concepts.ORIGINS,
    activations.RELU,
    activations.SIGMOID,
    by_hand.NEURON_BY_HAND,
    layers.DENSE,
    shapes.SHAPES,
    layers.REPAIR_LAYOUT,
    concepts.ANATOMY,
    layers.MERGE_LAYERS,
    concepts.DEPTH,
    counting.PARAMETERS_BY_HAND,
    counting.COUNT_PARAMETERS,
    forward.FORWARD,
    reading.READ_DIGITS,
]
DRILLS: list[Drill] = [by_hand.NEURON_DRILL, shapes.SHAPES_DRILL, counting.PARAMETERS_DRILL]
