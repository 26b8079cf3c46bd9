"""Whether an answer's shuffle is decided by its `seed` parameter."""

from collections.abc import Callable

from course.checking import Attempt, Wrong


def require_seeded(
    attempt: Attempt, shuffled: Callable[[int], object], if_it_varies: str, if_it_never_does: str
) -> None:
    """`shuffled(seed)` says which rows the answer put together. The texts are the likely causes."""
    seed = int(attempt.rng.integers(100))
    first, again, other = map(shuffled, (seed, seed, seed + 1))
    if first != again:
        raise Wrong("not-repeatable", got="two different splits from one seed", likely=if_it_varies)
    if first == other:
        raise Wrong("seed-ignored", got="the same split from two seeds", likely=if_it_never_does)
