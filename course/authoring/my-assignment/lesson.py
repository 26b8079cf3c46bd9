"""The checks, the drill and the lab. This file is handed out, so it must hold no solution."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from course.checking import Attempt, Drill, Exercise, Mistake, Part, Problem, by_hand
from course.labs.kit import Lab, Prediction, slider
from course.lesson import Lesson

SECTION = "A small leak"
SHRUNK = "A positive input was shrunk too. It should pass unchanged."
SILENCED = "A negative input became 0, as in plain ReLU. It should only shrink."


def _leaks(attempt: Attempt) -> None:
    # Marking seeds `attempt.rng` differently, and that is the hidden test.
    z = (attempt.rng.uniform(1, 5, 4) * [-1, 1, 1, -1]).round(1)
    slope = attempt.rng.integers(2, 6) / 10
    expected = np.interp(z, [-10, 0, 10], [-10 * slope, 0, 10])
    mistakes = [
        Mistake("plain-relu", z.clip(0), SILENCED),
        Mistake("shrinks-all", slope * z, SHRUNK),
        Mistake("sign-lost", np.abs(expected), "A negative input should stay negative."),
    ]
    attempt.compare(attempt.call("leaky_relu", z=z, slope=slope), expected, mistakes)


LEAKY_RELU = Exercise(
    "my-assignment-leaky-relu",
    "Leaky ReLU",
    SECTION,
    [Part("element by element", _leaks, points=2)],
    hints=[
        "`if z > 0` cannot work: `z` holds many numbers, and `if` needs one yes or no.",
        "`np.where` chooses between two arrays, element by element.",
    ],
)


def _total_of_two(below: int, above: int, slope: float) -> Problem:
    return Problem(
        # The notebook has these words too. In a class, each student's own take their place.
        f"Two leaky ReLUs with slope {slope:g} get the inputs {below} and {above}. "
        "What is the sum of their outputs?",
        slope * below + above,
        [
            Mistake("plain-relu", above, SILENCED),
            Mistake("shrinks-all", slope * (below + above), SHRUNK),
            Mistake("no-activation", below + above, "That adds the inputs, not the outputs."),
        ],
        working=f"`{slope:g} × ({below}) + {above} = {slope * below + above:g}`",
        tolerance=0.001,
    )


def _draw_total(rng: np.random.Generator | np.random.RandomState) -> Problem:
    below, above = rng.choice(np.arange(2, 20), 2, replace=False).tolist()
    return _total_of_two(-below, above, float(rng.choice([0.1, 0.2, 0.3, 0.4])))


LEAK_BY_HAND = Exercise(
    "my-assignment-leak-by-hand",
    "A leak by hand",
    SECTION,
    [by_hand("total_output", _total_of_two(-4, 3, 0.2), draw=_draw_total)],
    hints=["Find each output first, and then add.", "Only one of the two inputs meets the slope."],
)


class Leak(Lab[float]):
    title = "The leak"
    alt = "Leaky ReLU's output against its input."
    keeps_runs = False
    prediction = Prediction(
        "Which slope takes the bend away?",
        ["0", "0.5", "1"],
        test="Move the slope to each end.",
        answer="At 1 the two halves line up, and the output is just the input.",
    )
    inputs = np.linspace(-3, 3, 61)

    def controls(self) -> dict[str, Any]:
        return {"slope": slider("Slope", 0.0, 1.0, 0.1, step=0.05)}

    def simulate(self, slope: float) -> float:
        return slope

    def set_up(self, figure: Figure) -> None:
        axes = figure.add_subplot(xlim=(-3, 3), ylim=(-3, 3), xlabel="z", ylabel="output")
        axes.grid(alpha=0.3)
        self.line = self.moving(axes.plot([], [], linewidth=2)[0])

    def draw(self, run: float, earlier: Sequence[float]) -> None:
        self.line.set_data(self.inputs, np.interp(self.inputs, [-3, 0, 3], [-3 * run, 0, 3]))

    def describe(self, run: float) -> str:
        return f"With slope {run:.2f}, an input of -3 gives {0 - 3 * run:.2f}, and 3 gives 3."


LESSON = Lesson(
    exercises=[LEAKY_RELU, LEAK_BY_HAND],
    drills=[Drill("my-assignment-leak", "Leaky ReLU by hand", _draw_total, [LEAK_BY_HAND.id])],
    labs={"leak": Leak},
)
