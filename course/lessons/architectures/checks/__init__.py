"""The exercises, in notebook order, and the practice drills."""

from course.checking import Drill, Exercise
from course.lessons.architectures.checks import (
    attention,
    autoencoders,
    channels,
    cnn,
    concepts,
    convolution,
    counting,
    forecasting,
    recurrence,
    transfer,
)

EXERCISES: list[Exercise] = [
    concepts.DEPTH,
    convolution.CONVOLVE,
    convolution.MAX_POOL,
    counting.SIZES,
    counting.PARAMETERS,
    channels.CHANNELS_LAST,
    cnn.BUILD_CNN,
    concepts.SHIFTS,
    recurrence.STEP_BY_HAND,
    recurrence.FINAL_STATE,
    forecasting.WINDOWS,
    forecasting.FORECASTER,
    concepts.SEQUENCES,
    attention.BY_HAND,
    attention.ATTENTION,
    attention.CAUSAL,
    concepts.TRANSFORMERS,
    autoencoders.TRAIN,
    autoencoders.DENOISING,
    autoencoders.ANOMALIES,
    transfer.SCALING,
    transfer.FROZEN_BASE,
    transfer.UNFREEZE,
    counting.VGG_HEAD,
    concepts.MATCHING,
]
DRILLS: list[Drill] = [
    counting.SIZES_DRILL,
    counting.PARAMETERS_DRILL,
    recurrence.STEP_DRILL,
    attention.DRILL,
    counting.HEAD_DRILL,
]
