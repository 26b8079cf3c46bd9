"""Train the network that module 1 runs by hand: python tools/train_digit_reader.py"""

import keras
import numpy as np

from course.data import digits
from course.data.digit_reader import WEIGHTS_FILE

keras.utils.set_random_seed(0)
images, labels = digits("train")
model = keras.Sequential(
    [
        keras.Input((784,)),
        keras.layers.Dense(32, activation="relu", kernel_regularizer=keras.regularizers.L2(1e-3)),
        keras.layers.Dense(16, activation="relu"),
        keras.layers.Dense(10),
    ]
)
loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
model.compile(keras.optimizers.Adam(0.002), loss)
model.fit(images.reshape(-1, 784) / 255, labels, epochs=20, batch_size=128, verbose=2)
np.savez_compressed(WEIGHTS_FILE, *model.get_weights())
