"""Module 1's labs show what their explanations say, and its drills are fair."""

from itertools import product

import numpy as np
import pytest
from matplotlib.path import Path

from course.checking import Wrong
from course.lessons.neuron.checks import DRILLS
from course.lessons.neuron.labs.depth import INPUTS, WAVE, DepthLab, fit_wave
from course.lessons.neuron.labs.neuron import PLANTS, NeuronLab, firing_region, sort_plants
from tests.lessons.sentences import across_settings, assert_says

WEIGHTS = np.linspace(-2, 2, 41)


def test_without_a_bias_no_weights_sort_every_plant():
    assert all(sort_plants(w1, w2, 0).wrong.any() for w1, w2 in product(WEIGHTS, WEIGHTS))


def test_the_settings_in_the_explanation_sort_all_forty():
    assert sort_plants(1, 1, -5).wrong.tolist() == [False] * 40


@pytest.mark.parametrize("b", [-10, -2.25, 0, 10])
def test_the_shaded_side_is_where_the_neuron_fires(b):
    for w1, w2 in product([-2, -0.1, 0, 0.1, 2], repeat=2):
        run = sort_plants(w1, w2, b)
        assert (Path(firing_region(run)).contains_points(PLANTS) == (run.z > 0)).all()


def test_a_students_function_that_drops_the_bias_pins_the_boundary_to_the_origin():
    run = sort_plants(1, 1, -5, own=lambda X, w, b: X @ w)
    assert run.b == 0
    assert run.wrong.any()


def test_the_neurons_sentence():
    for settings, _, sentence in across_settings(NeuronLab(), 200):
        w1, w2, b = settings.values()
        right = sum((w1 * sun + w2 * dry + b > 0) == (sun + dry > 5) for sun, dry in PLANTS)
        phrase = "w = (#, #) and b = #, the neuron gets # of 40"
        assert_says(sentence, phrase, w1, w2, b, right)


def test_the_depth_labs_sentence():
    x = np.linspace(-3, 3, 121)
    wave = np.sin(2 * x) + x / 2
    for settings, run, sentence in across_settings(DepthLab(), 100):
        features = np.column_stack([np.ones(121), run.hidden])
        best = features @ (np.linalg.pinv(features, 1e-8) @ wave)
        straight = np.abs(np.polyval(np.polyfit(x, best, 1), x) - best).max() < 1e-5
        shape = "is straight" if straight else "bends"
        phrase = f"(random set #), the output {shape} and misses the wave by #"
        assert_says(sentence, phrase, settings["seed"], np.abs(best - wave).mean())
        assert_says(sentence, "With # hidden layer", settings["layers"])
        assert_says(sentence, "of # unit", settings["units"])


def test_with_no_activation_every_depth_and_width_gives_the_same_straight_line():
    line = np.polyval(np.polyfit(INPUTS, WAVE, 1), INPUTS)
    for layers, units, seed in product(range(1, 9), (1, 2, 16), range(1, 11)):
        assert np.allclose(fit_wave(layers, units, "none", seed).output, line, atol=1e-6)


@pytest.mark.parametrize("activation", ["ReLU", "tanh", "sigmoid"])
def test_enough_units_with_an_activation_trace_the_wave(activation):
    straight = fit_wave(1, 16, "none", 1).miss
    assert all(fit_wave(1, 16, activation, seed).miss < straight / 3 for seed in range(1, 11))


@pytest.mark.parametrize("drill", DRILLS, ids=lambda drill: drill.id)
def test_a_drill_accepts_its_answer_and_none_of_its_slips(drill):
    rng = np.random.default_rng(0)
    for _ in range(100):
        problem = drill.draw(rng)
        problem.judge(np.round(problem.answer, 3))
        assert problem.mistakes
        for slip in problem.mistakes:
            with pytest.raises(Wrong):
                problem.judge(slip.value)
