"""What module 3's labs say happens, and that their short cuts agree with Keras itself."""

from unittest import mock

import keras
import numpy as np
import pytest

from course.lessons.keras_basics.checks.fit_notes import numbered_rows
from course.lessons.keras_basics.checks.recorder_props import Recorder
from course.lessons.keras_basics.labs.early_stopping import EarlyStoppingLab, recorded_run
from course.lessons.keras_basics.labs.keras_training import RATES, KerasTraining
from course.lessons.keras_basics.stopping_rule import apply_rule
from tests.lessons.sentences import across_settings, assert_says


@pytest.fixture(scope="module")
def lab():
    return KerasTraining()


def final_loss(lab, rate, batch_size):
    return lab.simulate(learning_rate=rate, batch_size=batch_size).validation_losses[-1]


def test_large_batches_fall_behind_until_the_rate_is_raised(lab):
    usual = final_loss(lab, 0.001, 32)
    assert final_loss(lab, 0.001, 256) > 2 * usual
    assert final_loss(lab, 0.01, 256) < 1.15 * usual


def test_both_ends_of_the_rate_leave_a_high_loss(lab):
    assert min(final_loss(lab, rate, 256) for rate in (RATES[0], RATES[-1])) > 0.9 * lab.baseline


def test_a_reused_model_trains_as_a_new_one_does_under_fit(lab):
    final_loss(lab, RATES[-1], 64)
    settings = {"learning_rate": 0.003, "batch_size": 1024}
    quick, plain = lab.simulate(**settings), lab.simulate_plainly(**settings)
    assert quick.losses == pytest.approx(plain.losses, rel=1e-3)
    assert quick.validation_losses == pytest.approx(plain.validation_losses, rel=1e-3)


def test_the_keras_labs_sentence(lab):
    (_, known), (x, y) = lab.training, lab.validation
    guess = np.mean((y - known.mean()) ** 2)
    for settings, _, sentence in across_settings(lab, 5):
        model = lab._trainer.model
        w1, b1, w2, b2, w3, b3 = model.get_weights()
        predicted = np.maximum(np.maximum(x @ w1 + b1, 0) @ w2 + b2, 0) @ w3 + b3
        loss = np.mean((predicted[:, 0] - y) ** 2)
        phrase = (
            "Rate #, batches of #: after epoch 40 of 40 (update #) the validation loss is #, "
            f"{'better' if loss < guess else 'no better'} than guessing the mean (#)"
        )
        rate, updates = float(model.optimizer.learning_rate), int(model.optimizer.iterations)
        size = min(settings["batch_size"], len(known))
        assert_says(sentence, phrase, rate, size, updates, loss, guess, rel=1e-4)


def test_the_early_stopping_labs_sentence_is_what_the_real_callback_does():
    losses = recorded_run()[1]
    for settings, _, sentence in across_settings(EarlyStoppingLab(), 60):
        patience, min_delta, restore = settings.values()
        stopper = keras.callbacks.EarlyStopping(
            patience=patience, min_delta=min_delta, restore_best_weights=restore, mode="min"
        )
        model = mock.Mock(stop_training=False)
        stopper.set_model(model)
        stopper.on_train_begin()
        for epoch, loss in enumerate(losses, start=1):
            model.get_weights.return_value = epoch
            stopper.on_epoch_end(epoch - 1, {"val_loss": loss})
            if model.stop_training:
                break
        stopper.on_train_end()
        kept = model.set_weights.call_args.args[0] if model.set_weights.called else epoch
        phrase = (
            f"Patience #, min_delta #, {'restoring' if restore else 'not restoring'}: "
            f"{'stops after' if model.stop_training else 'reaches its limit at'} epoch # and "
            "keeps epoch #, with validation loss # (the lowest on offer is #)"
        )
        figures = epoch, kept, losses[kept - 1], min(losses)
        assert_says(sentence, phrase, patience, min_delta, *figures)


def test_patience_hurts_unless_the_best_weights_are_restored():
    def kept(patience, min_delta=0, restore=False):
        stop = EarlyStoppingLab().simulate(patience, min_delta, restore).stop
        return recorded_run()[1][stop.kept_epoch - 1]

    assert kept(30) > 1.1 * kept(3)
    assert kept(30, restore=True) == min(recorded_run()[1])
    assert kept(1, restore=True) > kept(30, restore=True)
    assert kept(30, 0.3, restore=True) > kept(30, restore=True)


@pytest.mark.parametrize(
    ("losses", "patience", "min_delta", "restore"),
    [
        ([0.45, 0.40, 0.38, 0.39, 0.41, 0.42], 2, 0, True),
        ([0.45, 0.40, 0.38, 0.39, 0.41], 0, 0, False),
        ([0.45, 0.40, 0.38, 0.39, 0.41], 10, 0, True),
        ([0.40, 0.50, 0.45, 0.42, 0.41], 3, 0, False),
        ([0.45, 0.40, 0.395, 0.392, 0.391], 2, 0.01, True),
        ([0.400, 0.394, 0.388, 0.382, 0.376, 0.370], 2, 0.01, True),
        ([1.0, 0.5, 0.75, 0.5, 0.25], 2, 0, True),
    ],
)
def test_the_stopping_rule_is_the_real_callbacks(losses, patience, min_delta, restore):
    model, rows = Recorder(lambda event, rows=(), age=0: losses[age - 1]), numbered_rows(2)
    stopper = keras.callbacks.EarlyStopping(
        patience=patience, min_delta=min_delta, restore_best_weights=restore
    )
    history = model.fit(*rows, validation_data=rows, epochs=len(losses), callbacks=[stopper])
    stop = apply_rule(losses, patience, min_delta, restore)
    assert np.allclose(history.history["val_loss"], losses[: stop.epochs_run])
    assert (len(history.epoch), int(model.age)) == (stop.epochs_run, stop.kept_epoch)
