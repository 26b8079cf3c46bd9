"""What module 5's labs tell the student to expect."""

import numpy as np
import pytest

from course.labs.kit.panel import Panel
from course.lessons.heart_disease.labs.diagnose import CASES, TREATMENTS, UNDECIDED, Diagnose
from course.lessons.heart_disease.labs.threshold import Threshold, apply_threshold, scored_patients
from tests.lessons.sentences import across_settings, assert_says


@pytest.fixture(scope="module")
def lab():
    return Diagnose()


def validation_losses(lab, name, treatment="none"):
    return lab.simulate(name=name, diagnosis=UNDECIDED, treatment=treatment).validation


def test_the_thresholds_sentence():
    for settings, _, sentence in across_settings(Threshold(), 100):
        threshold, patients = settings.values()
        scored = list(zip(*scored_patients(), strict=True))[:patients]
        flagged = [ill for ill, p in scored if p >= threshold]
        found, cases, z = sum(flagged), sum(ill for ill, _ in scored), 1.959964
        # Wilson's interval: the shares from which the one seen is z standard errors away.
        seen, width = found / cases, z * z / cases
        low, high = sorted(100 * np.roots([1 + width, -2 * seen - width, seen * seen]))
        phrase = (
            "Threshold # on # patients finds # of # cases (recall #%, interval #% to #%). "
            "False alarms: #."
        )
        figures = found, cases, 100 * seen, low, high, len(flagged) - found
        assert_says(sentence, phrase, threshold, patients, *figures)
        assert ("Nobody is flagged" in sentence) == (not flagged)


def test_a_lower_threshold_trades_specificity_for_recall_on_the_same_curve():
    usual, low = apply_threshold(0.5, 60), apply_threshold(0.15, 60)
    assert low.shares["recall"][0] > usual.shares["recall"][0]
    assert low.shares["specificity"][0] < usual.shares["specificity"][0]
    assert np.array_equal(low.roc, usual.roc)


def test_more_patients_narrow_every_interval():
    few, many = apply_threshold(0.5, 60).shares, apply_threshold(0.5, 297).shares
    assert all(np.ptp(many[name]) < np.ptp(few[name]) for name in few)


def test_each_mystery_run_shows_its_symptom(lab):
    def losses(name, treatment="none"):
        return validation_losses(lab, name, treatment)

    assert losses("A")[-1] > losses("A").min() + 0.1
    assert np.isnan(losses("C")).all()
    assert (np.diff(losses("D")) < 0).all()
    assert np.diff(losses("E")[20:]).max() > 0.1
    for name, cure in (("B", "learning rate × 300"), ("F", "learning rate ÷ 300")):
        assert losses(name)[10:].min() > 0.55 and np.ptp(losses(name)[10:]) < 0.05
        assert losses(name, cure).min() < 0.45
    assert losses("B", "learning rate ÷ 300")[-1] > 0.55 < losses("F", "learning rate × 300")[-1]


def test_the_jumpy_run_does_best_with_the_treatment_in_the_lessons_table(lab):
    ends = {treatment: validation_losses(lab, "E", treatment)[-20:] for treatment in TREATMENTS}
    cured = ends.pop("prepare the inputs properly")
    assert np.ptp(cured) < 0.03
    assert all(cured.mean() + 0.02 < end.mean() for end in ends.values())


def test_dropout_leaves_the_first_weights_alone(lab):
    plain, dropped = (validation_losses(lab, "B", t) for t in ("none", "add dropout of 0.5"))
    assert dropped[0] == pytest.approx(plain[0], abs=0.001)


@pytest.mark.parametrize(
    ("name", "treatment", "rate", "unscaled"),
    [
        ("A", "add dropout of 0.5", 0.01, False),
        ("B", "learning rate × 300", 0.0009, False),
        ("C", "prepare the inputs properly", 0.001, False),
        ("D", "learning rate ÷ 10", 0.00002, False),
        ("E", "none", 0.002, True),
        ("F", "none", 0.3, True),
    ],
)
def test_the_diagnosis_labs_sentence(lab, name, treatment, rate, unscaled):
    x, y = (part.astype(float) for part in lab.split[1])
    if unscaled:
        x[:, :5] = x[:, :5] * [9, 18, 52, 23, 1.2] + [54, 132, 247, 150, 1]
    losses = []
    for _, run in lab.stages(name=name, diagnosis="jumpy", treatment=treatment):  # noqa: B007
        model = lab._refitters[0.5 * ("dropout" in treatment)].model
        w1, b1, w2, b2 = (weight.numpy() for weight in model.trainable_weights)
        hidden = np.maximum(x @ w1 + b1, 0)
        losses.append(np.mean(np.logaddexp(0, (hidden @ w2 + b2) * (1 - 2 * y))))
    sentence, last = lab.describe(run), losses[40:]
    assert float(model.optimizer.learning_rate) == pytest.approx(rate)
    assert (hidden.any(axis=0).mean() < 0.15) == (name == "F"), "only F kills nearly all its units"
    assert_says(sentence, "At epoch # training loss is #", len(losses), run.training[-1])
    phrase = "Since epoch 41, validation loss averages # (from # to #). Its lowest was #"
    assert_says(sentence, phrase, np.mean(last), min(last), max(last), min(losses), rel=1e-4)
    lowest_at = int(sentence.split(", at epoch ")[1].split(".")[0])
    assert losses[lowest_at - 1] == pytest.approx(min(losses), abs=1e-5)
    assert ('"Jumpy" fits the untreated run' in sentence) == (name == "E")
    assert (CASES[name].cause in sentence) == (name == "E")


def test_the_heading_is_of_the_curves_shown_and_a_new_run_starts_untreated(lab):
    panel = Panel(lab, {})
    for key, value in (("diagnosis", "overfitting"), ("treatment", "add dropout of 0.5")):
        panel.controls[key].value = value
        panel.wait()
    assert lab._heading.get_text() == "Run A, treated: add dropout of 0.5"
    panel.controls["name"].value = "C"
    panel.wait()
    assert lab._heading.get_text() == "Run C, untreated"
    assert panel.alt.endswith("Run C, treatment: none. At epoch 60 the loss is nan.")
