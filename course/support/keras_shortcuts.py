"""Changes to Keras that make `fit` quicker, and leave every number that it gives as it was."""

import math
from collections.abc import Callable
from functools import wraps
from itertools import islice
from typing import Any

Method = Callable[..., Any]


def take_shortcuts() -> None:
    import keras
    from keras.src.trainers.data_adapters.array_data_adapter import ArrayDataAdapter
    from keras.src.trainers.epoch_iterator import EpochIterator

    if keras.backend.backend() == "tensorflow":
        for owner in (keras.optimizers.Optimizer, keras.metrics.Metric):
            owner.add_variable = _outside_the_trace(owner.add_variable)
        ArrayDataAdapter.get_tf_dataset = _untuned(ArrayDataAdapter.get_tf_dataset)
        EpochIterator._enumerate_iterator = _with_no_spare_iterator(
            EpochIterator._enumerate_iterator, ArrayDataAdapter
        )


def _outside_the_trace(add_variable: Method) -> Method:
    """TensorFlow traces a step twice if it made variables, as a model's first step always does.

    Layers are left alone: one that is made afresh at every step should still be an error.
    """

    def create(next_creator: Method, **options: Any) -> Any:
        return next_creator(**options | {"experimental_enable_variable_lifting": False})

    @wraps(add_variable)
    def add(*arguments: Any, **options: Any) -> Any:
        import tensorflow as tf

        if not tf.inside_function():
            return add_variable(*arguments, **options)
        with tf.init_scope(), tf.variable_creator_scope(create):
            return add_variable(*arguments, **options)

    return add


def _untuned(get_dataset: Method) -> Method:
    """Slicing arrays needs no tuning, and the tuner's thread takes a core from the training."""

    @wraps(get_dataset)
    def get(adapter: Any) -> Any:
        import tensorflow as tf

        options = tf.data.Options()
        options.autotune.enabled = False
        return get_dataset(adapter).with_options(options)

    return get


def _with_no_spare_iterator(enumerate_steps: Method, arrays: type) -> Method:
    """After its last step, an epoch makes an iterator that only `steps_per_epoch` would ever use.

    That can take as long as training on a small table. Other data may need its `on_epoch_end`.
    """

    @wraps(enumerate_steps)
    def steps(epoch: Any) -> Any:
        if epoch.steps_per_epoch is not None or not isinstance(epoch.data_adapter, arrays):
            return enumerate_steps(epoch)
        count = math.ceil(epoch.num_batches / epoch.steps_per_execution)
        return islice(enumerate_steps(epoch), count or None)

    return steps
