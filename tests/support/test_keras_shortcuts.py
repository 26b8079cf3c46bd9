"""`fit` is quicker with the course loaded, and gives exactly what plain Keras gives."""

import json
import os
import subprocess
import sys
from unittest import mock

import keras
import numpy as np
import pytest
from keras.src.backend.tensorflow.trainer import TFEpochIterator

import course  # noqa: F401 - it makes the changes

FIT = """
import json
import numpy as np

class Counting(keras.Sequential):
    def train_step(self, data):
        traces.append(1)
        return super().train_step(data)

traces, rng = [], np.random.default_rng(0)
x, y = rng.random((70, 4), "float32"), rng.integers(3, size=70)
keras.utils.set_random_seed(0)
model = Counting([keras.Input((4,)), keras.layers.Dropout(0.2), keras.layers.Dense(3, "softmax")])
model.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])
curves = [model.fit(x, y, 16, 3, verbose=0, validation_split=0.2).history for _ in range(2)]
state = [each.numpy().tolist() for each in (*model.weights, *model.optimizer.variables)]
times_traced = len(traces)
curves.append(model.fit(x[:64], y[:64], 16, 4, verbose=0, steps_per_epoch=2).history)
model.compile("sgd", "sparse_categorical_crossentropy", steps_per_execution=2)
curves.append(model.fit(x, y, 16, 2, verbose=0).history)
print(json.dumps([times_traced, curves, state, model.predict(x, 16, verbose=0).tolist()]))
"""


def fit_after(imports):
    code, same_kernels = f"import {imports}\n{FIT}", os.environ | {"TF_ENABLE_ONEDNN_OPTS": "0"}
    return json.loads(subprocess.check_output([sys.executable, "-c", code], env=same_kernels))


def test_a_step_is_traced_once_and_every_number_is_as_it_was():
    plain_traces, *plain = fit_after("keras")
    assert plain_traces == 2, "Keras no longer needs the shortcut"
    for imports in ("course, keras", "keras, course"):
        assert fit_after(imports) == [1, *plain]


@pytest.mark.filterwarnings("ignore:The model does not have any trainable weights")
def test_a_layer_that_is_made_at_every_step_is_still_an_error():
    class Forgetful(keras.Model):
        def call(self, x):
            return keras.layers.Dense(1)(x)

    model = Forgetful()
    model.compile("adam", "mse")
    with pytest.raises(ValueError, match="created on the first call"):
        model.fit(np.ones((4, 2)), np.ones(4), verbose=0)


def test_an_epoch_over_arrays_makes_one_iterator():
    model = keras.Sequential([keras.layers.Dense(1)])
    model.compile("sgd", "mse")
    with mock.patch.object(
        TFEpochIterator, "_get_iterator", autospec=True, side_effect=TFEpochIterator._get_iterator
    ) as made:
        model.fit(np.ones((5, 2)), np.ones(5), batch_size=2, epochs=3, verbose=0)
    assert (made.call_count, int(model.optimizer.iterations)) == (3, 9)


def test_a_students_own_dataset_is_still_told_that_each_epoch_has_ended():
    ended = []

    class Batches(keras.utils.PyDataset):
        def __len__(self):
            return 2

        def __getitem__(self, index):
            return np.ones((2, 2)), np.ones(2)

        def on_epoch_end(self):
            ended.append(int(model.optimizer.iterations))

    model = keras.Sequential([keras.layers.Dense(1)])
    model.compile("sgd", "mse")
    model.fit(Batches(), epochs=3, verbose=0)
    assert {2, 4, 6} <= set(ended)
