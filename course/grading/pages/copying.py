"""The part of the report that sets alike work side by side. No student's page shows any of it."""

from dataclasses import dataclass
from itertools import groupby

from markupsafe import Markup

from course.checking import brief
from course.grading.copying.groups import Comparison, Group, Pair
from course.grading.copying.passages import Passage
from course.grading.copying.solution import MAY_BE_THE_SOLUTION
from course.grading.copying.tokens import WORD
from course.grading.copying.work import Handout, Work, read_work
from course.grading.marks.class_copies import NOT_OUR_COPY
from course.grading.marks.marksheet import Marksheet
from course.grading.marks.totals import Entry

SMALL_CLASS = 20


@dataclass(frozen=True)
class CopyingSection:
    compared: int
    groups: list[Group]
    flagged: list[tuple[Entry, list[str]]]
    """The solution notebooks and other classes' copies that are still to be reviewed."""
    common_numbers: dict[str, int]
    entries: dict[str, Entry]

    brief = staticmethod(brief)

    @property
    def is_small(self) -> bool:
        return self.compared < SMALL_CLASS

    def name(self, student: str) -> str:
        if not student:
            return "the solution"
        name = self.entries[student].student.name
        return f"{name} ({student})" if name else student

    def headline(self, group: Group) -> str:
        """What its members share, in a few words."""
        pairs = group.pairs
        places = {passage.place for pair in pairs for passage in pair.passages}
        kinds = [place.kind for place in places]
        fitting = max((len(fit.answers) for pair in pairs for fit in pair.fits), default=0)
        shared = {
            "identical answers": any(pair.identical for pair in pairs),
            "the same copy number": any(pair.same_numbers for pair in pairs),
            f"{fitting} wrong answers that fit the other’s questions": fitting,
            f"code in {_questions(kinds.count('code'))}": "code" in kinds,
            f"prose in {_questions(kinds.count('prose'))}": "prose" in kinds,
            f"comments in {_questions(kinds.count('comments'))}": "comments" in kinds,
            "weak, and could be chance": all(pair.is_weak for pair in pairs),
        }
        return "; ".join(phrase for phrase, holds in shared.items() if holds)

    def sides(self, pair: Pair, passage: Passage) -> list[Markup]:
        both = zip((pair.first, pair.second), passage.marked, strict=True)
        return [_marked(work, passage, marked) for work, marked in both]


def copying_section(sheet: Marksheet, entries: list[Entry]) -> CopyingSection:
    handout = Handout(sheet.scheme)
    works = [work for entry in entries if (work := read_work(sheet, handout, entry))]
    comparison = Comparison(works, handout)
    flagged = [
        (entry, flags)
        for entry in entries
        if (flags := [p for p in entry.problems if MAY_BE_THE_SOLUTION in p or NOT_OUR_COPY in p])
    ]
    by_id = {entry.student.id: entry for entry in entries}
    return CopyingSection(
        len(works), comparison.groups(), flagged, comparison.common_numbers, by_id
    )


def _questions(count: int) -> str:
    return f"{count} question{'s' * (count != 1)}"


def _marked(work: Work, passage: Passage, marked: set[int]) -> Markup:
    """The text as it was typed, escaped, with the shared lines or words in <mark>."""
    text, pieces = work.texts[passage.place], []
    if passage.place.kind == "code":
        for index, line in enumerate(text.split("\n")):
            code = line.lstrip()
            pieces += [(False, line.removesuffix(code)), (index in marked, code), (False, "\n")]
    else:
        gaps = WORD.split(text)
        for index, word in enumerate(WORD.findall(text)):
            pieces += [({index - 1, index} <= marked, gaps[index]), (index in marked, word)]
        pieces.append((False, gaps[-1]))
    return Markup().join(
        Markup("<mark>{}</mark>" if is_shared else "{}").format("".join(p for _, p in run))
        for is_shared, run in groupby(pieces, key=lambda piece: piece[0])
    )
