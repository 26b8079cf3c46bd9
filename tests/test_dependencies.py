"""Why Keras is pinned. An upgrade that breaks one of these breaks a lesson."""

import subprocess
import sys

import keras
import numpy as np
import pytest


@pytest.mark.parametrize("kind", ["SimpleRNN", "LSTM", "GRU"])
def test_padding_mask_survives_a_recurrent_layer(kind):
    keras.utils.set_random_seed(0)
    model = keras.Sequential(
        [
            keras.Input((None,), dtype="int32"),
            keras.layers.Embedding(5, 4, mask_zero=True),
            getattr(keras.layers, kind)(4, return_sequences=True),
            keras.layers.Dense(5, activation="softmax"),
        ]
    )
    model.compile("sgd", "sparse_categorical_crossentropy")
    words = np.array([[1, 2, 0, 0]])
    losses = [
        model.evaluate(words, np.array([[2, 3, padded, padded]]), verbose=0) for padded in (0, 4)
    ]
    assert losses[0] == pytest.approx(losses[1])


def test_keras_hub_works_without_tensorflow_text():
    """Windows has no tensorflow-text. `None` in `sys.modules` makes importing it fail."""
    script = (
        "import sys; sys.modules['tensorflow_text'] = None\n"
        "import course, keras, keras_hub\n"
        "keras_hub.layers.PositionEmbedding(3)(keras.ops.ones((1, 3, 2)))\n"
        "print(keras_hub.models.MobileNetBackbone.__name__)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert done.stdout.strip() == "MobileNetBackbone", done.stderr


def test_keras_hub_imports():
    import keras_hub

    assert issubclass(keras_hub.models.Backbone, keras.Model)
