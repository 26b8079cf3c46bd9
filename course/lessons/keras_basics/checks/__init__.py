"""The exercises, in notebook order, and the practice drills."""

from course.checking import Drill, Exercise
from course.lessons.keras_basics.checks import (
    binary,
    building,
    concepts,
    counting,
    digits,
    fitting,
    gradients,
    output_table,
    regression,
    saving,
)

EXERCISES: list[Exercise] = [
    concepts.KERAS_AND_BACKENDS,
    concepts.KERAS_SHAPES,
    building.SEQUENTIAL_MODEL,
    building.FUNCTIONAL_MODEL,
    building.SUBCLASSED_MODEL,
    gradients.GRADIENT_TAPE_STEP,
    gradients.NUMPY_TO_KERAS,
    gradients.NUMPY_MATCHES_KERAS,
    regression.CONCRETE_REGRESSOR,
    fitting.CALL_FIT,
    output_table.OUTPUT_AND_LOSS,
    regression.REPAIR_REGRESSOR,
    binary.BINARY_DESIGNS,
    digits.DIGIT_CLASSIFIER,
    digits.PREDICT_ONE,
    counting.UPDATES_WITH_VALIDATION,
    fitting.REPAIR_VALIDATION_SPLIT,
    counting.EARLY_STOPPING_BY_HAND,
    fitting.EARLY_STOPPING_CALLBACK,
    saving.SAVE_AND_RESUME,
]
DRILLS: list[Drill] = [
    output_table.OUTPUT_AND_LOSS_DRILL,
    counting.UPDATES_DRILL,
    counting.EARLY_STOPPING_DRILL,
]
