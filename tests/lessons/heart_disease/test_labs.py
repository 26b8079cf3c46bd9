"""What module 5's labs tell the student to expect."""

import numpy as np

from course.lessons.heart_disease.labs.diagnose import UNDECIDED, Diagnose
from course.lessons.heart_disease.labs.threshold import apply_threshold


def test_a_lower_threshold_trades_specificity_for_recall_on_the_same_curve():
    usual, low = apply_threshold(0.5, 60), apply_threshold(0.15, 60)
    assert low.shares["recall"][0] > usual.shares["recall"][0]
    assert low.shares["specificity"][0] < usual.shares["specificity"][0]
    assert np.array_equal(low.roc, usual.roc)


def test_more_patients_narrow_every_interval():
    few, many = apply_threshold(0.5, 60).shares, apply_threshold(0.5, 297).shares
    assert all(np.ptp(many[name]) < np.ptp(few[name]) for name in few)


def test_each_mystery_run_shows_its_symptom():
    lab = Diagnose()

    def losses(name, treatment="none"):
        return lab.simulate(name=name, diagnosis=UNDECIDED, treatment=treatment).validation

    assert losses("A")[-1] > losses("A").min() + 0.1
    assert np.isnan(losses("C")).all()
    assert (np.diff(losses("D")) < 0).all()
    assert np.diff(losses("E")[20:]).max() > 0.1
    for name, cure in (("B", "learning rate × 300"), ("F", "learning rate ÷ 300")):
        assert losses(name)[10:].min() > 0.55 and np.ptp(losses(name)[10:]) < 0.05
        assert losses(name, cure).min() < 0.45
