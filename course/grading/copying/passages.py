"""Code and prose that two students share, weighed by how rarely the class writes it.

Answers are compared as sets of runs of four tokens. In each question a pair earns bits in two ways:

- for closeness: log2(a / b), where a others answered and only b of them came as close;
- for length: by how much more they share with each other than with the rest of the class.

A small class can make nothing look very rare, so there it is length that tells.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse

from course.grading.copying.chance import chances_of_totals, pairs_reaching
from course.grading.copying.skeletons import hinted_lines
from course.grading.copying.tokens import code_phrases, prose_phrases
from course.grading.copying.work import Handout, Place, Work

RUN = 4
MANY = 1 / 5
"""Closeness counts for nothing if this share of the class came as close."""
LEVELS = 50
"""Likeness is measured in so many steps, from nothing shared to everything."""
BITS_LOST_PER_LEVEL = 0.3
CHANCE_PAIRS = 0.2
"""How many pairs of a class may be expected to be close enough by chance."""
LEAST_BITS = 10
"""What a pair needs even in the smallest class."""
WORTH_SHOWING = 2

Run = tuple[str, ...]


@dataclass(frozen=True)
class Rule:
    """What differs between code and prose."""

    one_liner: int
    """An answer with no more tokens of its own than this counts for nothing."""
    bits_per_run: float
    """For length."""
    free_bits: float
    """What a pair may earn for length, in all its answers together, before any of it counts."""
    crowd: float
    """The share of the class that may share a long passage, as when several have one source."""


CODE = Rule(one_liner=8, bits_per_run=0.3, free_bits=12, crowd=1 / 30)
PROSE = Rule(one_liner=20, bits_per_run=1.5, free_bits=0, crowd=1 / 10)


@dataclass(frozen=True)
class Passage:
    """One question in which two students wrote much the same."""

    place: Place
    bits: float
    marked: tuple[set[int], set[int]]
    """For each of the two, the indices of the lines of code, or of the words, that are shared."""
    as_close: int
    """How many others came as close to either of them."""


class Passages:
    """All of a class's code, or all of its prose and comments."""

    def __init__(self, works: Sequence[Work], handout: Handout, of_code: bool) -> None:
        self._works, self._of_code = works, of_code
        self._rule = rule = CODE if of_code else PROSE
        self._by_hand = frozenset(name for _, name in handout.questions)
        self._written = self._read(handout)
        uses = [Counter[Run]() for _ in works]
        for answers in self._written.values():
            for student, runs in answers.items():
                uses[student].update(runs)
        self.lengths = [each.total() for each in uses]
        """How many tokens of their own each student wrote, one-liners apart."""

        size = len(works)
        closeness, length = np.zeros((2, size, size), np.float32)
        self._questions, every_pair, once = {}, [], ~np.tri(size, dtype=bool)
        for place, answers in self._written.items():
            if len(answers) > 1:
                close, long, as_close = _compare(answers, uses, rule)
                closeness += close
                length += long
                every_pair.append(close[once].astype(np.int8))
                counts = close + long >= WORTH_SHOWING
                self._questions[place] = [
                    sparse.csr_array(each * counts) for each in (close + long, as_close)
                ]
        expected = chances_of_totals(every_pair) * math.comb(size, 2)
        self._enough = max(int(np.argmax(expected <= CHANCE_PAIRS)), LEAST_BITS)
        self._scores = closeness + np.maximum(length - rule.free_bits, 0)

    def pairs(self) -> list[tuple[int, int]]:
        """Those that share too much for chance, even among all the pairs of the class."""
        return pairs_reaching(np.triu(self._scores, 1), self._enough)

    def margin(self, first: int, second: int) -> float:
        """The bits that a pair has beyond what it needs."""
        return float(self._scores[first, second] - self._enough)

    def between(self, first: int, second: int) -> Iterator[Passage]:
        for place, (bits, as_close) in self._questions.items():
            if bits[first, second]:
                shared = self._written[place][first] & self._written[place][second]
                one, other = (self._works[each].texts[place] for each in (first, second))
                marked = self._covered(one, shared), self._covered(other, shared)
                yield Passage(place, bits[first, second], marked, int(as_close[first, second]) - 1)

    def _read(self, handout: Handout) -> dict[Place, dict[int, frozenset[Run]]]:
        """By question and student, the runs that are nowhere in what was handed out."""
        given = handout.code() if self._of_code else handout.text()
        given.append("\n".join(given))  # Several cells may be pasted into one.
        starter = frozenset(run for text in given for run, _ in self._runs(text))

        @cache
        def own_runs(key: str, text: str) -> frozenset[Run]:
            hinted = hinted_lines(text, handout.skeletons.get(key, ()) if self._of_code else ())
            return frozenset(run for run, at in self._runs(text) if at[-1] not in hinted) - starter

        written: dict[Place, dict[int, frozenset[Run]]] = defaultdict(dict)
        for student, work in enumerate(self._works):
            for place, text in work.texts.items():
                is_ours = (place.kind == "code") == self._of_code
                if is_ours and len(runs := own_runs(place.key, text)) > self._rule.one_liner:
                    written[place][student] = runs
        return written

    def _covered(self, text: str, shared: frozenset[Run]) -> set[int]:
        """The words in any shared run, or the lines that are mostly made of them."""
        if not self._of_code:
            return {word for run, words in self._runs(text) if run in shared for word in words}
        runs, found = self._runs(text), defaultdict(list)
        for run, lines in runs:
            found[lines[-1]].append(run in shared)
        return {line for line, each in found.items() if 3 * sum(each) >= len(each)}

    def _runs(self, text: str) -> Iterator[tuple[Run, tuple[int, ...]]]:
        """No run crosses from one statement to the next, so their order does not matter."""
        # By-hand answers are weighed elsewhere, against the numbers that each copy asks about.
        phrases = code_phrases(text, self._by_hand) if self._of_code else prose_phrases(text)
        for tokens, places in phrases:
            for end in range(1, len(tokens) + 1):
                start = max(end - RUN, 0)
                yield tokens[start:end], places[start:end]


def _compare(
    answers: Mapping[int, frozenset[Run]], uses: Sequence[Counter[Run]], rule: Rule
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each pair: its bits for closeness, its bits for length, and how many came as close."""
    shared = _shared_weight(answers, uses)
    own = np.sqrt(np.maximum(shared.diagonal(), 1e-9))
    np.fill_diagonal(shared, 0)
    likeness = shared / own / own[:, None]
    levels = np.rint(likeness * LEVELS).astype(np.intp)

    at_level = np.array([np.bincount(row, minlength=LEVELS + 1) for row in levels])
    as_close = np.take_along_axis(at_level[:, ::-1].cumsum(axis=1)[:, ::-1], levels, axis=1)
    as_close = np.maximum(as_close, as_close.T).astype(np.float32)
    others = len(answers) - 1
    bits = np.log2(others / as_close) - BITS_LOST_PER_LEVEL * (LEVELS - levels).astype(np.float32)
    # However rare it is, a scrap of text can say only so much.
    closeness = np.clip(np.minimum(bits, 2 * shared), 0, None).round()
    closeness *= as_close <= max(2, MANY * others)

    nearest = min(max(2, round(rule.crowd * len(uses))) + 1, len(uses))
    with_crowd = np.partition(shared, -nearest, axis=1)[:, -nearest]
    length = rule.bits_per_run * np.maximum(shared - np.maximum.outer(with_crowd, with_crowd), 0)
    # Two long answers to one question have much in common by chance, but as a small part of each.
    return closeness, length * likeness, as_close


def _shared_weight(
    answers: Mapping[int, frozenset[Run]], uses: Sequence[Counter[Run]]
) -> np.ndarray:
    """The runs that each pair shares. One that nobody else wrote weighs 1, and a common one little.

    A habit is spread over all the answers that show it, so that it counts once.
    """
    columns: dict[Run, int] = {}
    students, runs, repeats = np.array(
        [
            (student, columns.setdefault(run, len(columns)), uses[student][run])
            for student, own in answers.items()
            for run in own
        ]
    ).T
    size = len(uses) + 1
    weights = np.log(size / np.bincount(runs)) / np.log(size / 2)
    values = np.sqrt(weights[runs] / repeats)
    wrote = sparse.csr_array((values, (students, runs)), (len(uses), len(columns)))
    return np.asarray((wrote @ wrote.T).toarray(), np.float32)
