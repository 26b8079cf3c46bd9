"""What is found, by way of copying and by kind of evidence, over many synthetic classes.

python -m benchmarks.copying
"""

import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.copying import FIRST_SEED, tally
from benchmarks.copying.made_up import WAYS, MadeUpClass, course_folder
from course.grading.copying.groups import Comparison

KINDS = ("number", "answers", "code", "prose")
FEW_WAYS = {"all code": 1, "half the code": 1, "one written answer": 1}
CLASSES = [
    (300, 20, WAYS, True),
    (30, 20, FEW_WAYS, False),
    (10, 20, {"all code": 1, "half the code": 1}, False),
    (2, 50, {}, False),
    (300, 5, WAYS, False),
]
"""Their size, how many of them, who copies, and whether they have an edition."""


def measure(scheme, size, classes, ways, edition) -> None:
    by_way, by_kind, per_class = Counter(), defaultdict(Counter), []
    for seed in range(FIRST_SEED, FIRST_SEED + classes):
        made_up = MadeUpClass(scheme, size, seed, ways, edition)
        groups = Comparison(made_up.works(), made_up.handout).groups()
        found, false = tally(made_up, groups)
        per_class.append((len(found), false))
        students, pairs = {s.id: s for s in made_up.students}, [p for g in groups for p in g.pairs]
        for student in found:
            by_way[way := students[student].way] += 1
            own = (p for p in pairs if student in (p.first.student, p.second.student))
            by_kind[way].update({kind for pair in own for kind in pair.grounds})
        for pair in pairs:
            both = (students.get(work.student) for work in (pair.first, pair.second))
            if len({each and (each.source or each.id) for each in both}) > 1:
                by_kind["false"].update(pair.grounds)

    print(f"\n{classes} classes of {size}, {'with' if edition else 'without'} an edition\n")
    print(f"| What was copied | Found | {' | '.join(KINDS)} |\n|---|{'--:|' * (1 + len(KINDS))}")
    rows = {way: f"{by_way[way]} of {count * classes}" for way, count in ways.items()}
    for way, found in (rows | {"false": sum(false for _, false in per_class)}).items():
        print(f"| {way} | {found} | {' | '.join(str(by_kind[way][kind]) for kind in KINDS)} |")
    outcomes = dict(Counter(sorted(per_class)))
    print(f"\nClasses, by (copies found, false pairs): {outcomes}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        scheme = course_folder(Path(scratch))
        for kind in CLASSES:
            measure(scheme, *kind)
