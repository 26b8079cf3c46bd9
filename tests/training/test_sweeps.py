"""The fast trainer against plain `fit`."""

import pytest

from course.lessons.heart_disease.heart_tables import encoded_split, small_network
from course.training.sweeps import Refitter


def test_refitter_matches_plain_fit_even_after_another_run():
    import keras

    (x, y), validation = encoded_split(0, held_out=60)
    # With one batch an epoch, the order of the rows cannot matter.
    settings = {"validation_data": validation, "epochs": 4, "batch_size": len(x)}
    keras.utils.set_random_seed(3)
    plain = small_network(x.shape[1]).fit(x, y, verbose=0, **settings).history
    refitter = Refitter(small_network)
    refitter.fit(x, y, validation, seed=0, epochs=3)
    ours = refitter.fit(x, y, seed=3, **settings)
    for key in ("loss", "val_loss"):
        assert ours[key] == pytest.approx(plain[key], rel=1e-4)
