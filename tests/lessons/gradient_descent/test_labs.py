"""What module 2's labs tell the student, and the arithmetic that they stand on."""

from itertools import islice

import numpy as np
import pytest

from course.checking import Wrong
from course.lessons.gradient_descent import backpropagation as net
from course.lessons.gradient_descent.batch_training import BUDGET_MS, GOAL, train_in_batches
from course.lessons.gradient_descent.checks import DRILLS
from course.lessons.gradient_descent.labs import (
    gradient_size,
    learning_rate,
    optimiser_race,
    playground,
)
from course.lessons.gradient_descent.line_fit import BEST, LOWEST_LOSS, SURFACES, fit_line
from course.lessons.gradient_descent.optimisers import OPTIMISERS
from course.numerics.activations import ACTIVATIONS
from course.numerics.forward_pass import output, trace


def test_a_rate_past_the_edge_never_arrives():
    assert fit_line("valley", 0.355, 60).arrival == 15
    run = fit_line("valley", 0.5, 60)
    assert run.diverged and np.all(np.diff(run.losses) > 0)
    assert f"diverged at step {len(run.losses) - 1}" in learning_rate.LAB().describe(run)


def test_one_step_crosses_the_round_bowl():
    assert fit_line("round bowl", 0.5, 1).path[-1] == pytest.approx(BEST)


@pytest.mark.parametrize("name", SURFACES)
def test_a_surface_is_the_mse_of_a_line_and_its_rings_are_level(name):
    surface, at = SURFACES[name], np.array([0.3, 2.0])
    x = surface.mean + surface.spread * np.array([-1, 1])
    mse = np.mean((np.polyval(at, x) - np.polyval(BEST, x)) ** 2)
    assert surface.loss(at) == pytest.approx(mse + LOWEST_LOSS)
    assert surface.gradient(at) == pytest.approx(net.finite_differences(surface.loss, at))
    for level, ring in zip(learning_rate.LEVELS, learning_rate.contours(surface), strict=True):
        assert surface.loss(ring) == pytest.approx(level)
    assert fit_line(name, 1.01 * surface.edge, 60).rising
    assert not fit_line(name, 0.99 * surface.edge, 60).rising


def test_the_students_own_step_is_run_even_when_it_works_in_place():
    def step(theta, gradient, rate):
        theta -= rate * gradient
        return theta

    assert fit_line("valley", 0.2, 9, step).path == pytest.approx(fit_line("valley", 0.2, 9).path)
    assert fit_line("valley", 0.2, 9, lambda theta, slope, rate: theta + rate * slope).diverged


def test_the_best_batch_size_depends_on_what_is_counted():
    single, middling, whole = (train_in_batches(size, 0.1) for size in (1, 16, 500))
    assert [run.updates[-1] for run in (single, middling, whole)] == [3000, 192, 6]
    assert middling.losses[-1] < min(np.median(single.losses), single.losses[-1], whole.losses[-1])
    assert middling.milliseconds[-1] > BUDGET_MS, "the prediction must not answer the exercise"
    careful = train_in_batches(1, 0.01)
    assert np.median(careful.losses) < GOAL
    careful_at, middling_at = (np.flatnonzero(run.losses < GOAL)[0] for run in (careful, middling))
    assert careful.epochs[careful_at] < middling.epochs[middling_at]
    assert careful.milliseconds[careful_at] > middling.milliseconds[middling_at]


def test_only_adaptive_optimisers_leave_the_plateau():
    losses = optimiser_race.race("plateau", 0.1, 120, keep=0.6).losses
    assert [name for name in losses if losses[name][-1] < 1.9] == ["RMSprop", "Adam"]
    assert losses["RMSprop"][-20:].min() > 10 * losses["Adam"][-20:].max()


def test_momentum_rolls_over_bumps_that_stop_sgd():
    run = optimiser_race.race("bumps", 0.1, 120, keep=0.9)
    assert run.settled_at("momentum") and not run.settled_at("SGD")
    assert run.paths["momentum"][:, 0].max() > 0.1


@pytest.mark.parametrize("name", optimiser_race.GROUNDS)
def test_race_slopes_belong_to_their_loss(name):
    ground, at = optimiser_race.GROUNDS[name], np.array([0.7, -0.4])
    measured = net.finite_differences(lambda point: ground.loss(*point), at)
    assert ground.slopes(*at) == pytest.approx(measured)


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("SGD", [0.395, 0.390]),
        ("momentum", [0.395, 0.3855]),
        ("RMSprop", [0.3368, 0.2909]),
        ("Adam", [0.380, 0.360]),
    ],
)
def test_optimisers_take_the_textbook_steps(name, path):
    steps = OPTIMISERS[name](lambda _: np.array([0.25]), np.array([0.4]), 0.02)
    assert np.ravel(list(islice(steps, 2))) == pytest.approx(path, abs=1e-4)


@pytest.mark.parametrize(
    ("activation", "initialiser", "verdict"),
    [
        ("sigmoid", "Glorot", "vanishing"),
        ("ReLU", "small (0.05)", "vanishing"),
        ("ReLU", "He", "healthy"),
        ("ReLU", "large (0.5)", "exploding"),
    ],
)
def test_relu_needs_weights_of_the_right_size(activation, initialiser, verdict):
    flow = gradient_size.gradient_flow(20, activation, initialiser)
    assert verdict in gradient_size.LAB().describe(flow)


def test_a_dead_layer_blocks_everything_unless_it_leaks():
    dead, leaky = (gradient_size.gradient_flow(20, f, "He", -1) for f in ("ReLU", "leaky ReLU"))
    assert dead.dead.max() == 100 and not dead.sizes.any()
    assert leaky.sizes.all() and not leaky.dead.any()


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_backpropagation_agrees_with_finite_differences(activation):
    rng = np.random.default_rng(0)
    (weights, biases), *rest = network = net.new_network([3, 5, 4, 2], net.INITIALISERS["He"], rng)
    x = rng.normal(size=(6, 3))
    found = net.gradients(network, trace(network, x, activation), np.ones((6, 2)), activation)
    measured = net.finite_differences(
        lambda at: output([(at, biases), *rest], x, activation).sum(), weights
    )
    assert found[0][0] == pytest.approx(measured, abs=1e-6)


@pytest.mark.parametrize(
    ("pattern", "layers", "units", "activation", "learns"),
    [
        ("circle", 1, 2, "ReLU", False),
        ("circle", 1, 3, "ReLU", True),
        ("circle", 1, 4, "ReLU", True),
        ("circle", 3, 16, "linear", False),
        ("two clouds", 0, 1, "ReLU", True),
        ("XOR", 1, 8, "ReLU", True),
        ("spiral", 1, 8, "ReLU", False),
        ("spiral", 3, 16, "ReLU", True),
    ],
)
def test_what_the_playground_can_learn(pattern, layers, units, activation, learns):
    *_, run = playground.train(pattern, layers, units, activation, "Adam", 0.01, 800)
    assert (run.held_out_accuracy > 0.95) == learns


@pytest.mark.parametrize("drill", DRILLS, ids=lambda drill: drill.id)
def test_a_drill_accepts_its_answer_and_no_known_slip(drill):
    rng = np.random.default_rng(0)
    for problem in (drill.draw(rng) for _ in range(100)):
        problem.judge(problem.answer)
        for mistake in problem.mistakes:
            with pytest.raises(Wrong):
                problem.judge(mistake.value)
