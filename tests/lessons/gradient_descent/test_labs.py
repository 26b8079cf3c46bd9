"""What module 2's labs tell the student, and the arithmetic that they stand on."""

from itertools import islice, pairwise

import numpy as np
import pytest

from course.checking import Wrong
from course.lessons.gradient_descent import backpropagation as net
from course.lessons.gradient_descent.batch_training import BUDGET_MS, GOAL, train_in_batches
from course.lessons.gradient_descent.checks import DRILLS
from course.lessons.gradient_descent.labs import (
    batch_size,
    gradient_size,
    learning_rate,
    optimiser_race,
    playground,
)
from course.lessons.gradient_descent.line_fit import BEST, LOWEST_LOSS, SURFACES, fit_line
from course.lessons.gradient_descent.optimisers import OPTIMISERS
from course.numerics.activations import ACTIVATIONS
from course.numerics.forward_pass import output, trace
from tests.lessons.sentences import across_settings, assert_says


def test_a_rate_past_the_edge_never_arrives():
    assert fit_line("valley", 0.35, 60).arrival == 15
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
    careful = train_in_batches(1, 0.005)
    assert careful.losses[-1] < min(GOAL, middling.losses[-1])
    phrase = "At 0.005 they settle, and end lower still, at #. Yet they take # ms against #"
    times = careful.milliseconds[-1], middling.milliseconds[-1]
    assert_says(batch_size.LAB.prediction.answer, phrase, careful.losses[-1], *times)


def test_only_adaptive_optimisers_leave_the_plateau():
    losses = optimiser_race.race("plateau", 0.1, 120, keep=0.6).losses
    assert [name for name in losses if losses[name][-1] < 1.9] == ["RMSprop", "Adam"]
    assert losses["RMSprop"][-20:].min() > 10 * losses["Adam"][-20:].max()


def test_momentum_rolls_over_bumps_that_stop_sgd():
    run = optimiser_race.race("bumps", 0.1, 120, keep=0.9)
    assert run.losses["momentum"][-1] < 0.01 < run.losses["SGD"].min()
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


def test_the_learning_rate_labs_sentence():
    verdicts = set()
    just_too_high = {"rate": 0.162, "surface": "steep valley", "steps": 40}
    for settings, _, sentence in across_settings(learning_rate.LAB(), 300, just_too_high):
        rate, surface, steps = settings.values()
        x = SURFACES[surface].mean + SURFACES[surface].spread * np.array([-1, 1])
        w, b, losses, slopes = -2, -0.5, [], []
        while len(losses) <= steps and (not losses or losses[-1] <= 10 * losses[0]):
            miss = w * x + b - (x - 1)
            losses.append(np.mean(miss**2) + 0.05)
            slopes.append(np.array([2 * np.mean(miss * x), 2 * np.mean(miss)]))
            w, b = [w, b] - rate * slopes[-1]
        last, overshot = losses[-1], slopes[0] @ slopes[1] < 0
        under = [step for step, loss in enumerate(losses) if loss < 0.06]
        if last > 10 * losses[0]:
            said = "diverged at step #, with the loss at #", len(losses) - 1, last
        elif last > losses[-2] + 1e-9:
            said = "diverging; the loss is # after #", last, steps
        elif under:
            said = f"{'overshot, but ' * int(overshot)}reached the goal at step #", under[0]
        else:
            how = "overshot, and" if overshot else "heading downhill, but"
            said = f"{how} the loss is still # after #", last, steps
        assert_says(sentence, f"rate # on the {surface}: {said[0]}", rate, *said[1:])
        verdicts.add(said[0])
    assert len(verdicts) == 6


def test_a_step_that_stands_still_is_not_said_to_head_downhill():
    run = fit_line("valley", 0.1, 9, lambda theta, slope, rate: theta)
    assert "going nowhere" in learning_rate.LAB().describe(run)


def test_the_batch_size_labs_sentence():
    rng, spreads = np.random.RandomState(0), np.geomspace(1.5, 0.35, 6)
    x = rng.standard_normal((500, 6)) * spreads
    y = x @ (0.8 / spreads) + 0.5 * rng.standard_normal(500)
    orders, verdicts = [rng.permutation(500) for _ in range(6)], set()
    for settings, _, sentence in across_settings(batch_size.LAB(), 40):
        size, rate = settings.values()
        batches = [order[at : at + size] for order in orders for at in range(0, 500, size)]
        w = np.zeros(6)
        with np.errstate(all="ignore"):
            for rows in batches:
                w -= rate * 2 * x[rows].T @ (x[rows] @ w - y[rows]) / len(rows)
            loss = np.mean((x @ w - y) ** 2)
        phrase = "Batches of # at learning rate #: 6 epochs made # updates in # ms"
        assert_says(sentence, phrase, size, rate, len(batches), len(batches) + 3000 * 0.01)
        said = (f"loss of #, {'under' if loss < 0.3 else 'above'} the goal", loss)
        said = said if loss <= np.mean(y**2) else ("diverged",)
        assert_says(sentence, *said)
        verdicts.add(said[0])
    assert len(verdicts) == 3


def textbook_moves(optimiser, slopes, keep):
    """The move for each gradient in turn, at a learning rate of 1."""
    m = v = 0
    for t, g in enumerate(slopes, start=1):
        if optimiser == "Adam":
            m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
            yield m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-7)
        elif optimiser == "RMSprop":
            v = 0.9 * v + 0.1 * g**2
            yield g / np.sqrt(v + 1e-7)
        else:
            m = (keep if optimiser == "momentum" else 0) * m + g
            yield m


def test_the_races_sentence():
    verdicts = set()
    for settings, run, sentence in across_settings(optimiser_race.LAB(), 80):
        name, rate, step, keep = settings.values()
        ground = optimiser_race.GROUNDS[name]
        phrase = f"{name} at step #, with learning rate # and momentum keeping #"
        assert_says(sentence, phrase, step, rate, keep)
        for optimiser, path in run.paths.items():
            # Some runs are chaotic, so each step is checked from the place where the lab took it.
            with np.errstate(all="ignore"):
                losses = ground.loss(*path.T).tolist()
                slopes = np.transpose(ground.slopes(*path[:-1].T))
                moved = path[:-1] - rate * np.array([*textbook_moves(optimiser, slopes, keep)])
            sane = np.abs(path[1:]).max(axis=1) < 1e6
            np.testing.assert_allclose(path[1:][sane], moved[sane], atol=1e-6)
            under = [loss < 0.01 for loss in losses]
            if not losses[step] < 10 * losses[0] and not losses[120] < 10 * losses[0]:
                said = ("has diverged",)
            elif not under[step]:
                said = "is at #", losses[step]
            else:
                since = next(at for at in range(121) if all(under[at : step + 1]))
                said = "has been under the goal since step #;", since
                if not all(under[step:]):
                    leaves = under.index(False, step)
                    said = f"{said[0][:-1]}, but leaves it at step #", since, leaves
            assert_says(f"{sentence[:-1]};", f"{optimiser} {said[0]}", *said[1:])
            verdicts.add(said[0])
    assert len(verdicts) == 4


# Each activation, and its slope in terms of its own output.
PLAIN_ACTIVATIONS = {
    "linear": (lambda z: z, lambda a: 1 + 0 * a),
    "sigmoid": (lambda z: np.exp(-np.logaddexp(0, -z)), lambda a: a * (1 - a)),
    "tanh": (np.tanh, lambda a: 1 - a * a),
    "ReLU": (lambda z: np.maximum(z, 0), lambda a: 1.0 * (a > 0)),
    "leaky ReLU": (lambda z: np.maximum(z, z / 10), lambda a: 0.1 + 0.9 * (a > 0)),
}


def plain_pass(network, x, y, activation):
    """A yes-or-no network's scores, each layer's (dW, db), and its hidden layers' slopes."""
    function, slope = PLAIN_ACTIVATIONS[activation]
    outputs = [x]
    for w, b in network[:-1]:
        outputs.append(function(outputs[-1] @ w + b))
    scores = outputs[-1] @ network[-1][0] + network[-1][1]
    signal, gradients = (PLAIN_ACTIVATIONS["sigmoid"][0](scores) - y) / len(y), []
    for (w, _), a in zip(network[::-1], outputs[::-1], strict=True):
        gradients.insert(0, (a.T @ signal, signal.sum(axis=0)))
        signal = signal @ w.T * slope(a)
    return scores, gradients, [slope(a) for a in outputs[1:]]


def test_the_gradient_size_labs_sentence():
    verdicts = set()
    for settings, _, sentence in across_settings(gradient_size.LAB(), 60):
        depth, activation, initialiser, bias = settings.values()
        rng, network = np.random.default_rng(0), []
        x, y = rng.standard_normal((64, 32)), rng.integers(2, size=(64, 1))
        for units in [32] * depth + [1]:
            spreads = {"Glorot": np.sqrt(2 / (32 + units)), "He": 0.25, "small": 0.05, "large": 0.5}
            weights = spreads[initialiser.split()[0]] * rng.standard_normal((32, units))
            network.append((weights, bias if units > 1 else 0))
        _, gradients, slopes = plain_pass(network, x, y, activation)
        size = np.sqrt(np.sum(gradients[0][0] ** 2))
        verdict = "vanishing" if size < 0.001 else "exploding" if size > 100 else "healthy"
        phrase = (
            f"# {activation} layers, {initialiser} weights, biases of #: the first layer's "
            f"gradient is # ({verdict}), and #% of the units are dead"
        )
        assert_says(sentence, phrase, depth, bias, size, 100 * np.mean(~np.any(slopes, axis=1)))
        verdicts.add(verdict)
    assert len(verdicts) == 3


def assert_playground_says(sentence, settings, network):
    rng = np.random.default_rng(1)
    (x, y), (x_new, y_new) = (playground.points(settings["pattern"], rng) for _ in range(2))
    scores = plain_pass(network, x, y, settings["activation"])[0]
    loss = np.mean(y * np.logaddexp(0, -scores) + (1 - y) * np.logaddexp(0, scores))
    right = (plain_pass(network, x_new, y_new, settings["activation"])[0] > 0) == y_new
    phrase = f"{settings['optimiser']} at #: after # updates the loss is #, and #% of new points"
    assert_says(sentence, phrase, settings["rate"], settings["updates"], loss, 100 * right.mean())


def test_the_playgrounds_sentence_is_of_the_network_shown():
    for settings, run, sentence in across_settings(playground.LAB(), 8):
        assert_playground_says(sentence, settings, run.network)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_the_playground_has_made_as_many_updates_as_it_says(activation):
    rng = np.random.default_rng(1)
    (x, y), _ = (playground.points("XOR", rng) for _ in range(2))
    sizes = pairwise([2, 4, 4, 1])
    network = [(np.sqrt(2 / n) * rng.standard_normal((n, units)), 0) for n, units in sizes]
    for _ in range(40):
        layers = zip(network, plain_pass(network, x, y, activation)[1], strict=True)
        network = [(w - 0.3 * dw, b - 0.3 * db) for (w, b), (dw, db) in layers]
    settings = {"pattern": "XOR", "layers": 2, "units": 4, "activation": activation}
    settings |= {"optimiser": "SGD", "rate": 0.3, "updates": 40}
    lab = playground.LAB()
    assert_playground_says(lab.describe(lab.simulate(**settings)), settings, network)
