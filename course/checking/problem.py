"""Questions answered by hand. Graded exercises and endless practice judge them the same way."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from course.checking.result import Answer
from course.checking.values import brief, to_array, to_number
from course.checking.verdicts import Mistake, Wrong


@dataclass(frozen=True)
class Problem:
    """A question whose answer is a number, a tuple of numbers, or the letter of an option."""

    question: str
    answer: float | tuple[float, ...] | str
    mistakes: Sequence[Mistake] = ()
    working: str = ""
    """The worked solution. Practice shows it after an attempt; an exercise never does."""
    tolerance: float = 0.0
    """Absolute. Keep it below half the gap to the nearest mistake."""
    proportion: bool = False
    """The answer is a share from 0 to 1, so 0.836, 83.6 and "83.6%" all mean the same."""
    otherwise: str = "This matches no slip that the check knows. Redo it one step at a time."

    def judge(self, given: Any) -> None:
        """Return if `given` is right; else raise `Wrong`, without revealing the answer."""
        self.weigh(self.read(given), given)

    def weigh(self, value: Answer, given: Any) -> None:
        """The same, for the `value` that `given` has been read as."""
        if self._matches(value, self.answer):
            return
        got = f"{brief(given)}, which is not right"
        for mistake in self.mistakes:
            if self._matches(value, mistake.value):
                raise Wrong(mistake.id, got=got, likely=mistake.likely)
        if self.tolerance and self._is_rounded_answer(value):
            raise Wrong(
                "too-few-decimals",
                got=f"{brief(given)}, which is not precise enough",
                likely="It looks rounded too early. Keep more decimal places.",
            )
        raise Wrong("wrong-value", got=got, likely=self.otherwise)

    def is_clear(self) -> bool:
        """Whether no value could be taken for two of the answer and the known mistakes."""
        values = [self.answer, *(mistake.value for mistake in self.mistakes)]
        return all(self.tells_apart(one, other) for one, other in combinations(values, 2))

    def tells_apart(self, one: Any, other: Any) -> bool:
        """Whether no value, however it was rounded, could be taken for both."""
        least_gap = 2 * self.tolerance + 1e-5
        # Comparing a class draws every copy's questions, and NumPy is slow on single numbers.
        if isinstance(one, int | float) and isinstance(other, int | float):
            return bool(abs(one - other) > least_gap)
        if isinstance(one, str):
            return one != other
        one, other = np.asarray(one), np.asarray(other)
        return one.shape != other.shape or bool(abs(one - other).max() > least_gap)

    def read(self, given: Any) -> Answer:
        """The number, numbers or letter that `given` means. Raises `Wrong` if it is none."""
        if isinstance(self.answer, str):
            return read_option(given, sorted([self.answer, *(m.value for m in self.mistakes)]))
        if isinstance(self.answer, tuple):
            values = to_array(given, "The answer").ravel()
            if len(values) != len(self.answer):
                likely = f"The answer is {len(self.answer)} numbers, in the order asked for."
                raise Wrong("wrong-length", got=brief(given), likely=likely)
            return list(map(float, values))
        if self.proportion and isinstance(given, str) and given.strip().endswith("%"):
            return to_number(given.strip()[:-1], "The answer") / 100
        number = to_number(given.strip(" %") if isinstance(given, str) else given, "The answer")
        return number / 100 if self.proportion and number > 1 else number

    def _matches(self, value: Any, target: Any) -> bool:
        if isinstance(target, str):
            return bool(value == target)
        # The relative term admits float32 arithmetic, but never a count that is off by one.
        slack = self.tolerance + np.minimum(np.abs(target) * 1e-6, 0.01) + 1e-12
        return np.shape(value) == np.shape(target) and bool(
            np.all(np.abs(np.subtract(value, target)) <= slack)
        )

    def _is_rounded_answer(self, value: Any) -> bool:
        if isinstance(self.answer, str) or not np.any(value):
            return False
        places = range(1, math.ceil(-math.log10(self.tolerance)) + 1)
        return any(np.allclose(value, np.round(self.answer, place)) for place in places)


def read_option(given: Any, options: Sequence[str]) -> str:
    """The letter that an answer means, however it is written."""
    if isinstance(given, list | tuple | set) and len(given) == 1:
        (given,) = given
    letter = re.fullmatch(r"\W*(?:option\s+)?([a-z])(?:\W*|[).:]\s.*)", str(given).lower())
    if not letter or letter[1] not in options:
        likely = f'Answer with one letter in quotes, from `"{options[0]}"` to `"{options[-1]}"`.'
        raise Wrong("not-an-option", got=brief(given), likely=likely)
    return letter[1]


@dataclass(frozen=True)
class Drill:
    """An endless supply of one kind of problem, with fresh numbers."""

    id: str
    title: str
    draw: Callable[[np.random.Generator], Problem]
    exercises: Sequence[str] = ()
    """Ids of the exercises that it rehearses. A slip in one of them brings it up for review."""
