"""The students whose work is worth looking at side by side, and the evidence that joins them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from course.grading.copying.fits import Fit, Fits
from course.grading.copying.passages import Passage, Passages
from course.grading.copying.work import Handout, Work
from course.grading.marks.class_copies import QUORUM

WRITING = ("code", "prose")
CLEAR_MARGIN = 6
"""In bits, each of which halves the chance."""
LEAST_IDENTICAL = 80
"""In tokens of the student's own. Less could be typed the same by chance."""
TOKENS_PER_ANSWER = 3
"""Even a one-liner can be spaced in several ways."""


@dataclass(frozen=True)
class Pair:
    first: Work
    second: Work
    same_numbers: list[str]
    """The copy numbers that both hold, in their notebooks or in single cells."""
    identical: bool
    """Whether all that they wrote is the same, character for character."""
    fits: list[Fit]
    passages: list[Passage]
    """The most telling first."""
    grounds: list[str]
    """The kinds of evidence that would each have been enough for the pair to be listed."""
    is_weak: bool
    """Whether it is only just more alike than the likest pair that chance gives."""


@dataclass(frozen=True)
class Group:
    members: list[Work]
    pairs: list[Pair]
    """The fewest that join them all."""


class Comparison:
    """Every student's work against every other's, and against the solution."""

    def __init__(self, works: Sequence[Work], handout: Handout) -> None:
        self._works = works = [handout.solution, *works]
        self._passages = {kind: Passages(works, handout, kind == "code") for kind in WRITING}
        self._fits = Fits(works, handout)
        self._scored: dict[str, Passages | Fits] = {**self._passages, "answers": self._fits}
        held = [sorted({*work.copies.values(), *work.borrowed} - {""}) for work in works]
        self._most = max(QUORUM, (len(works) + 1) // 2)
        self._numbers = self._held_by_few(
            (number, index) for index, numbers in enumerate(held) for number in numbers
        )
        holders = Counter(chain(*held))
        self.common_numbers = {each: n for each, n in holders.items() if n >= self._most}
        """How many hold each copy number that most of the class hold."""
        self._texts = self._held_by_few(
            (frozenset(work.texts.items()), index)
            for index, work in enumerate(works)
            if self._size(index) >= LEAST_IDENTICAL
        )

    def groups(self) -> list[Group]:
        """Those with the most kinds of evidence first, and then those that share the most."""
        group_of, pairs = np.arange(len(self._works)), []
        for first, second in self._candidates():
            if group_of[first] != group_of[second]:
                group_of[group_of == group_of[second]] = group_of[first]
                pairs.append((first, self._pair(first, second)))
        pairs.sort(key=lambda each: _strength(each[1]), reverse=True)
        grouped = defaultdict(list)
        for member, pair in pairs:
            grouped[group_of[member]].append(pair)
        return [
            Group([self._works[index] for index in np.flatnonzero(group_of == group)], found)
            for group, found in grouped.items()
        ]

    def _size(self, index: int) -> int:
        longer = sum(each.lengths[index] for each in self._passages.values())
        return longer + TOKENS_PER_ANSWER * len(self._works[index].texts)

    def _held_by_few(self, held: Iterable[tuple[Hashable, int]]) -> dict[Hashable, list[int]]:
        """Who holds each thing. What most of a class hold, they were given."""
        holders = defaultdict(list)
        for thing, index in held:
            holders[thing].append(index)
        return {thing: who for thing, who in holders.items() if 1 < len(who) < self._most}

    def _candidates(self) -> Iterator[list[int]]:
        alike = (*self._texts.values(), *self._numbers.values())
        same = ((first, other) for first, *others in alike for other in others)
        return map(sorted, chain(same, *(each.pairs() for each in self._scored.values())))

    def _pair(self, first: int, second: int) -> Pair:
        both, ways = {first, second}, ((first, second), (second, first))
        numbers = [str(number) for number, who in self._numbers.items() if both <= set(who)]
        identical = any(both <= set(who) for who in self._texts.values())
        grounds = ["number"] * bool(numbers) + ["identical"] * identical
        margins = {kind: each.margin(first, second) for kind, each in self._scored.items()}
        is_weak = not grounds and sum(max(each, 0) for each in margins.values()) < CLEAR_MARGIN
        grounds += [kind for kind, margin in margins.items() if margin >= 0]
        # Any two students agree here and there, and to show that would only add suspicion.
        shown = (self._passages[kind] for kind in WRITING if identical or kind in grounds)
        passages = [passage for each in shown for passage in each.between(first, second)]
        return Pair(
            self._works[first],
            self._works[second],
            numbers,
            identical,
            [fit for way in ways if (fit := self._fits.of(*way))],
            sorted(passages, key=lambda passage: -passage.bits),
            grounds,
            is_weak,
        )


def _strength(pair: Pair) -> tuple[bool, int, float]:
    return not pair.is_weak, len(pair.grounds), sum(passage.bits for passage in pair.passages)
