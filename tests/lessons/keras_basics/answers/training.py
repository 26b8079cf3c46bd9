"""Answers on calling `fit`, stopping and saving. Each template's defaults are right."""


def train(options="batch_size=size, epochs=n", validation="validation_data=[A, b]", end=""):
    return f"""
    def train(model, X, y, A, b, n, size):
        return model.fit(X, y, {options}, {validation}){end}
    """


def counts(updates="17 * 10", letter="D"):
    return f"n_updates, after_second_fit = {updates}, '{letter}'"


def split(arguments):
    return f"""
    def fit_sorted(model, X, y, epochs):
        order, fifth = np.random.permutation(len(y)), np.arange(len(y)) % 5 == 0
        return model.fit({arguments}, epochs=epochs)
    """


def stops(a="[5, 3]", b="[4, 4]", c="[4, 2]"):
    return f"run_a, run_b, run_c = {a}, {b}, {c}"


def stopping(options, extra="", after="pass"):
    return f"""
    def train_with_stopping(model, X, y, A, b):
        callbacks = [keras.callbacks.EarlyStopping({options}), {extra}]
        history = model.fit(X, y, epochs=100, validation_data=(A, b), callbacks=callbacks)
        {after}
        return history
    """


def saving(name="net.keras", method="save", then="pass", fit="model.fit(X, y, epochs=epochs)"):
    return f"""
    def save_in(model, folder):
        path = os.path.join(folder, "{name}")
        model.{method}(path)
        return path

    def resume(path, X, y, epochs):
        model = keras.models.load_model(path)
        {then}
        {fit}
        return model
    """


RIGHT = {
    "call-fit": [train(), train("size, n", end=".history")],
    "updates-with-validation": [counts(), counts("np.ceil(824 / 50) * 10", "d")],
    "repair-validation-split": [
        split("X[order], y[order], validation_split=0.2"),
        split("X[~fifth], y[~fifth], validation_data=(X[fifth], y[fifth])"),
    ],
    "early-stopping-by-hand": [stops(), stops("np.array([5, 3])", "(4.0, 4.0)")],
    "early-stopping-callback": [
        stopping("'val_loss', mode='min', patience=4, min_delta=1e-4, restore_best_weights=True"),
        stopping(
            "patience=4",
            "keras.callbacks.ModelCheckpoint('best.weights.h5', save_best_only=True, "
            "save_weights_only=True)",
            "model.load_weights('best.weights.h5')",
        ),
    ],
    "save-and-resume": [saving(), saving(fit="for _ in range(epochs): model.fit(X, y, 2)")],
}

WRONG = {
    "call-fit": [
        ("old-argument", "def train(model, X, y, *_):\n    return model.fit(X, y, nb_epoch=3)"),
        ("wrong-batch-size", train("epochs=n")),
        ("not-shuffled", train("size, n, shuffle=False")),
        ("wrong-epochs", train("batch_size=size, epochs=100")),
        ("ignores-validation-rows", train(validation="validation_split=0.2")),
        ("validates-on-training-rows", train(validation="validation_data=(X, y)")),
        ("notebook-rows", train().replace("fit(X, y", "fit(X_train[:20], y_train[:20]")),
        ("callback-not-made", train("size, n, callbacks=[EpochProgress]")),
        ("unrecorded-key", train(end=".history['val_acc']")),
    ],
    "updates-with-validation": [
        ("counts-validation-rows", counts("210")),
        ("rounds-down", counts("160")),
        ("one-epoch", counts("17")),
        ("compile-resets", counts(letter="b")),
    ],
    "repair-validation-split": [
        ("still-the-tail", split("X, y, validation_split=0.2, shuffle=True")),
        ("labels-come-apart", split("X[order], y, validation_split=0.2")),
        ("one-block", split("X[::-1], y[::-1], validation_split=0.2")),
        ("validates-on-training-rows", split("X, y, validation_data=(X[fifth], y[fifth])")),
    ],
    "early-stopping-by-hand": [
        ("counts-from-zero", stops(a="(4, 2)")),
        ("restoring-confused", stops(b="(4, 1)")),
        ("compares-with-previous", stops(b="(7, 7)")),
        ("lowest-not-best", stops(c="(4, 3)")),
    ],
    "early-stopping-callback": [
        ("best-not-restored", stopping("patience=4")),
        ("wrong-patience", stopping("restore_best_weights=True")),
        ("never-stops", stopping("'loss', patience=4, restore_best_weights=True")),
    ],
    "save-and-resume": [
        ("wrong-ending", saving("net")),
        ("weights-only", saving("net.weights.h5", "save_weights")),
        ("compiled-again", saving(then="model.compile('adam', 'mse')")),
        ("model-not-trained", saving(fit="pass")),
    ],
}
