"""Train the autoencoder of the latent-space lab: python tools/train_digit_autoencoder.py"""

import keras
import numpy as np
from keras import layers

from course.data import digits
from course.data.digit_autoencoder import WEIGHTS_FILE

keras.utils.set_random_seed(0)
pixels = digits("train")[0].reshape(-1, 784) / 255
test_images, test_labels = (array[:1500] for array in digits("test"))
encoder = keras.Sequential(
    [
        layers.Dense(256, activation="relu"),
        layers.Dense(64, activation="relu"),
        layers.Dense(2),
        # Keeps the codes centred and of a size that the lab's sliders cover.
        layers.BatchNormalization(center=False, scale=False, momentum=0.9),
    ]
)
decoder = keras.Sequential(
    [
        layers.Dense(64, activation="relu"),
        layers.Dense(96, activation="relu"),
        layers.Dense(784, activation="sigmoid"),
    ]
)
model = keras.Sequential([keras.Input((784,)), encoder, decoder])
model.compile(keras.optimizers.Adam(0.003), "mse")
model.fit(pixels, pixels, epochs=25, batch_size=256, verbose=2)
np.savez_compressed(
    WEIGHTS_FILE,
    codes=np.asarray(encoder(test_images.reshape(-1, 784) / 255)),
    labels=test_labels,
    **{f"decoder_{i}": array.astype("float16") for i, array in enumerate(decoder.get_weights())},
)
