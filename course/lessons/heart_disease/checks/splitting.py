"""The stratified 60/20/20 split."""

from typing import Any

import numpy as np

from course.checking import Attempt, Exercise, KnownError, Part, Wrong
from course.lessons.heart_disease.checks.results import as_table, unpacked
from course.lessons.heart_disease.checks.seeding import require_seeded
from course.lessons.heart_disease.heart_tables import distinct_patients


def _table(attempt: Attempt) -> Any:
    size = int(attempt.rng.integers(240, 290))
    table = distinct_patients().sample(size, random_state=attempt.rng)
    return table.assign(patient=np.arange(size)).reset_index(drop=True)


def _split(attempt: Attempt, table: Any, seed: int) -> list[Any]:
    result = unpacked(
        attempt.call("split_rows", table=table, seed=seed), "train", "validation", "test"
    )
    parts = [as_table(part, table.columns) for part in result]
    used = np.concatenate([part["patient"] for part in parts])
    if len(used) != len(set(used)):
        raise Wrong(
            "parts-overlap",
            got=f"{len(used) - len(set(used))} patients in more than one part",
            likely="Take the second split from what the first one left, not from the whole table, "
            "and return what the second one left as `train`.",
        )
    if len(used) != len(table) or not all(map(len, parts)):
        raise Wrong(
            "rows-lost",
            got=f"parts of {[len(part) for part in parts]} rows, from {len(table)}",
            likely="Every row belongs in exactly one of the three parts, and none may be empty.",
        )
    return parts


def _test_sizes(attempt: Attempt) -> None:
    table = _table(attempt)
    sizes = [len(part) for part in _split(attempt, table, 0)]

    def are(*shares: float) -> bool:
        return np.allclose(sizes, np.multiply(shares, len(table)), atol=2)

    got = f"parts of {sizes} rows, from {len(table)}"
    if are(0.64, 0.16, 0.2):
        likely = "The second split sees only 80% of the rows, and 20% of those is 16% of the table."
        raise Wrong("twenty-percent-twice", got=got, likely=likely)
    if not are(0.6, 0.2, 0.2):
        likely = "The parts should hold 60%, 20% and 20%, in the order train, validation, test."
        raise Wrong("wrong-sizes", got=got, likely=likely)


def _test_stratified(attempt: Attempt) -> None:
    # With only one of its two splits stratified, an answer comes out even about half the time.
    for seed in range(20):
        table = _table(attempt)
        share = table["target"].mean()
        parts = _split(attempt, table, seed)
        if any(abs(part["target"].sum() - share * len(part)) > 2 for part in parts):
            shares = ", ".join(f"{part['target'].mean():.0%}" for part in parts)
            raise Wrong(
                "not-stratified",
                got=f"shares of cases {shares}, where the table has {share:.0%}",
                likely="Both splits need stratifying, each by the labels of the rows it divides.",
            )


def _test_seed(attempt: Attempt) -> None:
    table = _table(attempt)
    require_seeded(
        attempt,
        lambda seed: [set(part["patient"]) for part in _split(attempt, table, seed)],
        "Both splits shuffle, so both need to be given the seed.",
        "Use the `seed` parameter, not a fixed number or the notebook's `SEED`.",
    )


SPLIT = Exercise(
    "stratified-split",
    "Split three ways",
    "Split before you learn anything",
    [
        Part("60%, 20% and 20%", _test_sizes),
        Part("the same share of cases in each", _test_stratified),
        Part("decided by the seed", _test_seed),
    ],
    [
        "Split twice: first take off the test rows, then divide the rest.",
        "What fraction of the remaining 80% makes 20% of the whole? Each call needs the labels "
        "of the rows that it is dividing.",
        "For parts of 80%, 10% and 10%, you would take 0.1 of the table, and then 10/90 of the "
        "rest. Work out your own two shares in that way, and fill in the blanks:\n"
        '`rest, test = train_test_split(table, test_size=___, stratify=table["target"], '
        "random_state=___)\n"
        "train, validation = train_test_split(___, test_size=___, stratify=___, random_state=___)`",
    ],
    [
        KnownError(
            "stratified-by-whole-table",
            "inconsistent numbers of samples",
            "`stratify` needs one label for each row being split. The second split has fewer "
            "rows than the whole table.",
            code=r"stratify=",
        ),
        KnownError(
            "stratified-by-name",
            r"'stratify' parameter .* Got '",
            "`stratify` takes the labels themselves. Give it the column, picked out of the table "
            "that you are splitting, and not the column's name.",
        ),
    ],
)
