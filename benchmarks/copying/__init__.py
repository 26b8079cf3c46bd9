"""How many disguised copies the report finds in a synthetic class, and how long that takes."""

import tempfile
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from time import process_time

from benchmarks.copying.made_up import ASSIGNMENT, MadeUpClass, course_folder
from benchmarks.grading import timed
from course.checking.questions import _drawn
from course.grading.copying.groups import Comparison, Group
from course.grading.marks.scheme import Scheme

FIRST_SEED = 1000
"""The thresholds were chosen on lower seeds. Keep these for measuring."""


def tally(made_up: MadeUpClass, groups: Sequence[Group]) -> tuple[list[str], int]:
    """The copiers who are in a group with their source, and the false pairs.

    Any two members of a group who have no source in common are a false pair.
    """
    origin = {"": ""} | {each.id: each.source or each.id for each in made_up.students}
    members = [[work.student for work in group.members] for group in groups]
    found = [
        each for ids in members for each in ids if each != origin[each] and origin[each] in ids
    ]
    pairs = (pair for ids in members for pair in combinations(ids, 2))
    return found, sum(origin[one] != origin[other] for one, other in pairs)


def measure() -> Iterator[dict]:
    """The report on a class that is really graded, and the comparison alone for a larger one."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        scheme = course_folder(root)
        made_up = MadeUpClass(scheme, 300, FIRST_SEED)
        made_up.hand_in(root)
        timed(root, "course", "grade", ASSIGNMENT)
        seconds = timed(root, "course", "report", ASSIGNMENT)
        yield {"work": "`course report` on 300", "ours": seconds, "unit": "s"}
        yield from (compare(scheme, size) for size in (300, 1000))


def compare(scheme: Scheme, size: int) -> dict:
    made_up = MadeUpClass(scheme, size, FIRST_SEED)
    works = made_up.works()
    _drawn.cache_clear()  # Making the class has drawn every copy's numbers already.
    began = process_time()
    groups = Comparison(works, made_up.handout).groups()
    seconds, (found, false) = process_time() - began, tally(made_up, groups)
    note = f"processor time; {len(found)} of 20 copies found, {false} false pairs"
    return {"work": f"Compare {size:,}", "ours": seconds, "unit": "s", "note": note}
