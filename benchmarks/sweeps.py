"""Sweeps and cross-validation on the heart table: `Refitter` against plain `fit` on arrays."""

import time
from functools import partial

import numpy as np

import course  # noqa: F401  (quiets TensorFlow)
from course.data.heart import CATEGORICAL, NUMERIC
from course.lessons.heart_disease.heart_tables import (
    distinct_patients,
    encoded_split,
    simple_preprocessor,
    small_network,
)
from course.training.sweeps import Refitter


def plain_trainer(build):
    import keras

    def fit_and_predict(training, validation, x_scored, seed):
        keras.utils.set_random_seed(seed)
        model = build(x_scored.shape[1])
        stopper = keras.callbacks.EarlyStopping(
            patience=15, min_delta=1e-4, restore_best_weights=True
        )
        history = model.fit(
            *training, validation_data=validation, epochs=200, callbacks=[stopper], verbose=0
        )
        return np.ravel(model(x_scored)), len(history.epoch)

    return fit_and_predict


def fast_trainer(build):
    refitter = Refitter(build)

    def fit_and_predict(training, validation, x_scored, seed):
        history = refitter.fit(*training, validation, seed=seed)
        return refitter.predict(x_scored), len(history["loss"])

    return fit_and_predict


def sweep(trainer):
    """Two dropout rates, two seeds each, scored on the validation rows."""
    training, validation = encoded_split(0, held_out=60)
    for dropout in (0.0, 0.2):
        fit_and_predict = trainer(partial(small_network, dropout=dropout))
        for seed in (0, 1):
            yield validation[1], *fit_and_predict(training, validation, validation[0], seed)


def cross_validation(trainer):
    """Two folds, twice over; a quarter of each training fold decides when to stop."""
    from sklearn.model_selection import RepeatedStratifiedKFold, train_test_split

    table, fit_and_predict = distinct_patients(), trainer(small_network)
    folds = RepeatedStratifiedKFold(n_splits=2, n_repeats=2, random_state=0)
    for seed, (rest, scored) in enumerate(folds.split(table, table["target"])):
        fitted = simple_preprocessor(NUMERIC, CATEGORICAL).fit(table.iloc[rest])
        x, y = fitted.transform(table).astype("float32"), table[["target"]].to_numpy("float32")
        fit, stop = train_test_split(rest, stratify=y[rest], random_state=seed)
        yield y[scored], *fit_and_predict((x[fit], y[fit]), (x[stop], y[stop]), x[scored], seed)


def timed(work, trainer):
    """Seconds (tracing included), mean held-out log loss, and epochs trained."""
    from sklearn.metrics import log_loss

    start = time.perf_counter()
    runs = list(work(trainer))
    seconds = time.perf_counter() - start
    return seconds, np.mean([log_loss(y, p) for y, p, _ in runs]), sum(run[2] for run in runs)


def measure():
    # Neither side should pay for importing the libraries or starting TensorFlow.
    (x, y), _ = encoded_split(0, held_out=60)
    small_network(x.shape[1]).fit(x, y, verbose=0)
    rows = []
    for name, work in (
        ("Dropout sweep, 4 fits", sweep),
        ("Repeated cross-validation, 4 fits", cross_validation),
    ):
        ours, plain = timed(work, fast_trainer), timed(work, plain_trainer)
        rows.append(
            {
                "work": name,
                "ours": ours[0],
                "baseline": plain[0],
                "unit": "s",
                "note": f"held-out log loss {ours[1]:.3f} against {plain[1]:.3f}; "
                f"{ours[2]} epochs against {plain[2]}",
            }
        )
    return rows
