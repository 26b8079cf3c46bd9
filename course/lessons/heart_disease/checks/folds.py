"""Cross-validation, judged by the tables that the student's loop hands to a scorer of ours."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course.checking import Attempt, Exercise, KnownError, Mistake, Part, Wrong
from course.lessons.heart_disease.checks.results import REPORTED_PLACES, as_table
from course.lessons.heart_disease.checks.seeding import require_seeded
from course.lessons.heart_disease.heart_tables import distinct_patients


@dataclass
class _Rounds:
    """What the scorer was given in each round, and what it answered."""

    rests: list[list[int]] = field(default_factory=list)
    folds: list[list[int]] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    result: Any = None


def _table(attempt: Attempt) -> Any:
    """Its row labels are out of order and have gaps, as they do after a split."""
    size = int(attempt.rng.integers(200, 250))
    return distinct_patients().sample(size, random_state=attempt.rng).assign(patient=range(size))


def _watched(attempt: Attempt, table: Any, n_folds: int, seed: int) -> _Rounds:
    rounds, given = _Rounds(), []

    def score_fold(rest: Any, held_out: Any) -> float:
        given.append((rest, held_out))
        rounds.scores.append(round(attempt.rng.uniform(0.2, 0.7), 2))
        return rounds.scores[-1]

    rounds.result = attempt.call(
        "fold_scores", table=table, score_fold=score_fold, n_folds=n_folds, seed=seed
    )
    if len(given) != n_folds:
        raise Wrong(
            "wrong-number-of-rounds",
            got=f"`score_fold` was called {len(given)} time{'s' * (len(given) != 1)}",
            likely="Call the `score_fold` that was passed in once for each of the `n_folds` folds. "
            "The call belongs inside the loop, and `return` after it.",
        )
    for tables in given:
        if not all(hasattr(each, "columns") for each in tables):
            likely = "`split` gives only the rows' positions. Use `iloc` to pick those rows out."
            raise Wrong("not-tables", got="`score_fold` was not given two tables", likely=likely)
        if any("patient" not in each for each in tables):
            likely = "Take the rows from the parameter `table`, and keep all their columns."
            raise Wrong("other-table", got="tables with other columns", likely=likely)
        rest, fold = (as_table(each, table.columns)["patient"].tolist() for each in tables)
        rounds.rests.append(rest)
        rounds.folds.append(fold)
    _require_partition(rounds, list(range(len(table))))
    return rounds


def _require_partition(rounds: _Rounds, everyone: list[int]) -> None:
    def cover(parts: list[list[int]]) -> bool:
        return sorted(patient for part in parts for patient in part) == everyone

    for rest, fold in zip(rounds.rests, rounds.folds, strict=True):
        got = f"{len(rest)} rows to learn from and {len(fold)} held out, of {len(everyone)}"
        if set(rest) & set(fold):
            likely = "The held-out rows are among the rows to learn from. That is leakage."
            raise Wrong("trained-on-the-fold", got=got, likely=likely)
        if not cover([rest, fold]):
            likely = "In each round, every row that is not held out is there to learn from."
            raise Wrong("rows-lost", got=got, likely=likely)
    if cover(rounds.rests):
        likely = "The two are the wrong way round. The single fold is held out, and comes second."
        raise Wrong("swapped", got=got, likely=likely)
    if not cover(rounds.folds):
        raise Wrong(
            "not-held-out-once",
            got="some patients are held out several times, or never",
            likely="A new random split in each round does not give everyone a turn. Cut the table "
            "into folds once, and then hold out each fold in turn.",
        )


def _test_rounds(attempt: Attempt) -> None:
    for n_folds in (3, int(attempt.rng.integers(4, 8))):
        rounds = _watched(attempt, _table(attempt), n_folds, 0)
        mistakes = [
            Mistake("averaged", np.mean(rounds.scores), "That is the mean. Return every score."),
            Mistake("last-only", rounds.scores[-1], "That is the last score. Collect them all."),
        ]
        advice = "Return a list of what `score_fold` gave, in the order of the calls."
        attempt.compare(
            rounds.result, rounds.scores, mistakes, otherwise=advice, places=REPORTED_PLACES
        )


def _test_stratified(attempt: Attempt) -> None:
    # One unstratified cut can come out even by luck. Six cannot.
    for seed in range(6):
        table = _table(attempt)
        labels = table["target"].to_numpy()
        folds = _watched(attempt, table, 5, seed).folds
        cases, sizes = [int(labels[fold].sum()) for fold in folds], list(map(len, folds))
        if np.ptp(cases) > 2 or np.ptp(sizes) > 2:
            raise Wrong(
                "not-stratified",
                got=f"folds of {sizes} rows, with {cases} cases",
                likely="The folds should be alike in size and in their share of cases. Use the "
                "stratified splitter, and give its `split` the `target` column.",
            )


def _test_seed(attempt: Attempt) -> None:
    table = _table(attempt)
    require_seeded(
        attempt,
        lambda seed: {frozenset(fold) for fold in _watched(attempt, table, 4, seed).folds},
        "Give the shuffle the seed. Without it, no two models would meet the same folds.",
        "Ask for a shuffle, and seed it with the parameter `seed`, not a fixed number.",
    )


CROSS_VALIDATION = Exercise(
    "cross-validation-folds",
    "Write a cross-validation",
    "Cross-validation",
    [
        Part("each fold is held out once, and scored", _test_rounds),
        Part("the same share of cases in each fold", _test_stratified),
        Part("decided by the seed", _test_seed),
    ],
    [
        "The example with ten rows has the loop that you need. Where it prints two lists of "
        "positions, you want two tables and a score.",
        "`score_fold` is a function, although it arrives as a parameter. Call it as you would any "
        "other: with the rows to learn from, and then the held-out rows.",
        "Start an empty list, and make a `StratifiedKFold` from `n_folds` and `seed`, with "
        "shuffling on. Then fill in the blanks, and return the list after the loop:\n"
        "`for rest_rows, held_rows in splitter.split(___, ___):\n"
        "    rest = table.iloc[___]\n"
        "    held_out = ___\n"
        "    scores.append(___)`",
    ],
    [
        KnownError(
            "positions-as-labels",
            r"^KeyError: .*(not in index|are in the \[(columns|index)\])",
            "`split` gives positions, counted from 0. Plain square brackets look for columns, and "
            "`loc` for row labels. It is `iloc` that picks rows by position.",
        ),
        KnownError(
            "seed-without-shuffle",
            "Setting a random_state has no effect",
            "The splitter shuffles only if it is given `shuffle=True`, so the seed has no use yet.",
        ),
        KnownError(
            "split-without-labels",
            r"split\(\) missing 1 required positional argument: 'y'",
            "To balance the folds, `split` needs the labels too: the table's `target` column.",
        ),
    ],
)
