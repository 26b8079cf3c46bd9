"""The parts that are answered with a number or a letter, which each copy can have its own form of.

`Part.question` is such a part's `Question`. It needs no kernel: `question.is_right(given, copy)`
judges any value, such as one from `Result.answers`, as if it had been given in that copy.
"""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from course.checking.attempt import Attempt
from course.checking.exercise import Part
from course.checking.problem import Problem, read_option
from course.checking.verdicts import Mistake, Wrong
from course.edition import current_edition
from course.errors import CourseError

MOST_DRAWS = 2000


class Question:
    name: str
    """The variable that holds the answer."""

    def problem(self, copy: str) -> Problem:
        """As that copy has it. The empty copy number gives the standard one."""
        raise NotImplementedError

    def is_recorded(self) -> bool:
        """Whether this package takes the answer without saying if it is right."""
        return False

    def is_right(self, given: Any, copy: str) -> bool:
        try:
            self.problem(copy).judge(given)
        except Wrong:
            return False
        return True

    def test(self, attempt: Attempt) -> None:
        given, problem = attempt.value(self.name), self.problem(attempt.copy)
        answer = problem.read(given)
        if isinstance(answer, str) or np.isfinite(answer).all():  # JSON has no other numbers.
            attempt.answers[self.name] = answer
        # An object of the student's may read differently each time.
        problem.weigh(answer, given)


@dataclass(frozen=True)
class Version:
    """One form of a by-hand question, which may ask for several answers."""

    phrases: Sequence[str]
    """The pieces of the question that hold its numbers. Each is in the standard text just once."""
    problems: Mapping[str, Problem]
    """By the variable that answers each."""


@dataclass(frozen=True, eq=False)
class Versions:
    standard: Version
    draw: Callable[[np.random.RandomState], Version | None] | None = None

    def of(self, copy: str) -> Version:
        return _drawn(self, copy) if copy and self.draw else self.standard


@lru_cache(maxsize=50_000)
def _drawn(versions: Versions, copy: str) -> Version:
    """The copy's first draw in which every answer and known mistake can be told from the rest.

    The standard answers are public, so none of them is ever right.
    """
    assert versions.draw
    standard, names = versions.standard, ", ".join(versions.standard.problems)
    rng = _generator(copy, names)
    for _ in range(MOST_DRAWS):
        version = versions.draw(rng)
        if version is None:
            continue
        if version.problems.keys() != standard.problems.keys():
            raise CourseError(f"A draw for {names} must have a problem for each of those names.")
        if len(version.phrases) != len(standard.phrases):
            raise CourseError(f"A draw for {names} must have as many phrases as the standard one.")
        if all(
            problem.is_clear()
            and problem.tells_apart(problem.answer, standard.problems[name].answer)
            for name, problem in version.problems.items()
        ):
            return version
    raise CourseError(
        f"None of {MOST_DRAWS} draws for {names} keeps the answer and the known mistakes apart."
    )


@dataclass(frozen=True, eq=False)
class ByHand(Question):
    name: str
    versions: Versions

    def problem(self, copy: str) -> Problem:
        return self.versions.of(copy).problems[self.name]


@dataclass(frozen=True, eq=False)
class Choice(Question):
    name: str
    options: str
    """Their letters."""
    listed: str
    """Names the list of options, which several questions may share."""
    right: str = ""
    """In the standard order. A class edition has neither this nor the replies."""
    replies: Mapping[str, tuple[str, str]] = field(default_factory=dict)

    def order(self, copy: str) -> str:
        """The standard letters of the options, in the order in which that copy lists them."""
        return _shuffled(self.options, self.listed, copy) if copy else self.options

    def is_recorded(self) -> bool:
        edition = current_edition()
        return not self.right or (edition is not None and not edition.instant_replies)

    def problem(self, copy: str) -> Problem:
        if not self.right:
            raise CourseError(f"A class edition holds no key to `{self.name}`.")
        own = dict(zip(self.order(copy), self.options, strict=True))
        mistakes = [Mistake(slug, own[at], reply) for at, (slug, reply) in self.replies.items()]
        return Problem("", own[self.right], mistakes)

    def explain(self, letter: str, copy: str) -> str:
        """What feedback says of an answer, in that copy's letters."""
        problem, chosen = self.problem(copy), f"`{self.name}`: you chose ({letter})"
        for mistake in problem.mistakes:
            if mistake.value == letter:
                return f"✗ {chosen}. {mistake.likely} The answer is ({problem.answer})."
        return f"✓ {chosen}, which is right."

    def test(self, attempt: Attempt) -> None:
        if self.is_recorded():
            attempt.answers[self.name] = read_option(attempt.value(self.name), self.options)
        else:
            super().test(attempt)


@lru_cache(maxsize=50_000)
def _shuffled(options: str, listed: str, copy: str) -> str:
    return "".join(sorted(options, key=lambda letter: _digest(copy, listed, letter)))


def _generator(copy: str, names: str) -> np.random.RandomState:
    # Unlike a Generator's, its stream is promised to be the same in every version of NumPy.
    return np.random.RandomState(np.frombuffer(_digest(copy, names), "<u4"))


def _digest(*texts: str) -> bytes:
    return hashlib.sha256("\n".join(texts).encode()).digest()


def by_hand(
    name: str,
    problem: Problem,
    points: int = 1,
    *,
    draw: Callable[[np.random.RandomState], Problem] | None = None,
) -> Part:
    """A part that asks for the answer to `problem` in the variable `name`.

    With `draw`, each copy has its own problem, whose question takes the place of this one's in
    the notebook.
    """

    def version(problem: Problem) -> Version:
        return Version([problem.question], {name: problem})

    versions = Versions(version(problem), draw and (lambda rng: version(draw(rng))))
    return _part(ByHand(name, versions), points)


def own_numbers(
    standard: Version, draw: Callable[[np.random.RandomState], Version | None], points: int = 1
) -> list[Part]:
    """A part for each of the version's problems. `draw` gives None to be called again."""
    versions = Versions(standard, draw)
    return [_part(ByHand(name, versions), points) for name in standard.problems]


def choice(
    name: str,
    right: str = "",
    replies: Mapping[str, tuple[str, str]] | None = None,
    points: int = 1,
    *,
    options: str = "",
    shares: str = "",
) -> Part:
    """A multiple-choice part. `replies` maps each wrong letter to (mistake id, reply).

    Parts that choose from one list of options give the same name in `shares`.

    Write the key and the replies out in the call. A class edition has the same call with
    `options="abcd"` in place of those two, and every other argument as it was.
    """
    letters = options or "".join(sorted([right, *(replies or {})]))
    if not letters:
        raise CourseError(f"`{name}` needs its right letter, and a reply to each of the others.")
    return _part(Choice(name, letters, shares or name, right, replies or {}), points)


def _part(question: Question, points: int) -> Part:
    return Part(f"`{question.name}`", question.test, points, question)
