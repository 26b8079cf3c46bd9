from tests.lessons.writing import changed

TRAIN = """
def train_autoencoder(images, code_size):
    x = images.reshape(-1, 784).astype("float32")
    enc, dec = new_halves(code_size)
    row = keras.Input((784,))
    both = keras.Model(row, dec(enc(row)))
    both.compile(keras.optimizers.Adam(0.005), loss="binary_crossentropy")
    both.fit(x / 255, x / 255, epochs=8, batch_size=128)
    return enc, dec
"""
BRIEFLY = changed(TRAIN, "epochs=8", "epochs=2", "binary_crossentropy", "mse")
PAIRS = """
def denoising_pairs(clean, deviation, rng):
    noisy = clean + deviation * rng.standard_normal(clean.shape)
    return noisy.clip(0, 1), clean
"""
FLAGS = """
def reconstruction_errors(x, rebuilt):
    return np.square(rebuilt - x).mean(axis=-1)

def flag_anomalies(validation_errors, new_errors, false_alarm_rate):
    threshold = np.percentile(validation_errors, 100 * (1 - false_alarm_rate))
    return new_errors >= threshold
"""

RIGHT = {
    "train-an-autoencoder": [
        TRAIN,
        """
        def train_autoencoder(images, code_size):
            x = images.reshape(len(images), -1) / 255.0
            encoder = keras.Sequential([layers.Dense(64, "relu"), layers.Dense(code_size)])
            decoder = keras.Sequential([layers.Dense(64, "relu"), layers.Dense(784)])
            model = keras.Sequential([encoder, decoder])
            model.compile(keras.optimizers.Adam(0.005), "mse")
            model.fit(x, x, epochs=8, validation_split=0.1)
            return [encoder, decoder]
        """,
    ],
    "repair-the-denoiser": [
        PAIRS,
        """
        def denoising_pairs(clean, deviation, rng):
            return np.minimum(1, np.maximum(0, rng.normal(clean, deviation))), clean.copy()
        """,
    ],
    "flag-anomalies": [
        FLAGS,
        """
        def reconstruction_errors(x, rebuilt):
            return keras.losses.mean_squared_error(x, rebuilt)

        def flag_anomalies(normal, new, rate):
            threshold = sorted(normal)[-int(rate * len(normal))]
            return [int(error > threshold) for error in new]
        """,
    ],
}

WRONG = {
    "train-an-autoencoder": [
        ("targets-not-scaled", changed(BRIEFLY, "x / 255, x / 255", "x / 255, x")),
        ("targets-not-scaled", changed(BRIEFLY, "x / 255, x / 255", "x, x")),
        ("not-flattened", changed(BRIEFLY, ".reshape(-1, 784)", "")),
        ("no-targets", changed(BRIEFLY, "x / 255, x / 255", "x / 255")),
        ("poor-reconstruction", changed(BRIEFLY, "x / 255, x / 255", "x / 255, 0 * x")),
        ("untrained", "def train_autoencoder(images, n):\n    return new_halves(n)"),
        ("wrong-code-size", "def train_autoencoder(images, n):\n    return new_halves(32)"),
    ],
    "repair-the-denoiser": [
        ("noisy-targets", changed(PAIRS, "1), clean", "1), noisy")),
        ("noisy-targets", changed(PAIRS, "noisy = clean +", "noisy = clean\n    noisy +=")),
        ("shared-noise", changed(PAIRS, "(clean.shape)", "()")),
        ("shared-noise", changed(PAIRS, "(clean.shape)", "(784)")),
        ("not-clipped", changed(PAIRS, ".clip(0, 1)", "")),
        ("noise-clipped", changed(PAIRS, "(clean.shape)", "(clean.shape).clip(min=0)")),
        ("wrong-noise", changed(PAIRS, "standard_normal", "random")),
        ("not-clipped", changed(PAIRS, "noisy.clip(0, 1)", "np.where(noisy > 1, np.nan, noisy)")),
        ("inputs-are-clean", changed(PAIRS, "noisy.clip(0, 1), clean", "clean, noisy.clip(0, 1)")),
    ],
    "flag-anomalies": [
        ("one-error-for-all", changed(FLAGS, "axis=-1", "")),
        ("threshold-from-new-data", changed(FLAGS, "tile(validation_errors", "tile(new_errors")),
        ("wrong-tail", changed(FLAGS, "(1 - false_alarm_rate)", "false_alarm_rate")),
        ("percent-for-share", changed(FLAGS, "100 * ", "")),
        ("rate-ignored", changed(FLAGS, "100 * (1 - false_alarm_rate)", "95")),
        ("flags-the-normal", changed(FLAGS, ">=", "<")),
    ],
}

CLAIMS = {
    "the autoencoder beats PCA": "autoencoder_error < 0.9 * pca_error",
    "most of the noise goes": "noise_errors[1] < 0.35 * noise_errors[0]",
    "most clothes are caught": "flagged['clothes'] > 0.6",
    "about one false alarm in twenty": "0.02 < flagged['test digits'] < 0.08",
    "faint digits pass unnoticed": "flagged['faint digits'] < 0.02",
}
