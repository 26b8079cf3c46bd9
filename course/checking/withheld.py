"""What a class edition has in place of an exercise's stand-ins, and what its cards say of them."""

from collections.abc import Mapping, Sequence
from typing import Any

from course.checking.exercise import Exercise
from course.checking.result import Result


class Withheld(dict[str, Any]):
    """Stand-ins of which only the names are left. It holds just those that students are given."""

    def __init__(self, names: Sequence[str], given: Mapping[str, Any] | None = None) -> None:
        super().__init__(given or {})
        self.names = names


def with_withheld_note(result: Result, exercise: Exercise) -> Result:
    """Say that marking may be kinder than this card, if earlier work could be what failed."""
    names = exercise.stand_ins.names if isinstance(exercise.stand_ins, Withheld) else ()
    quoted = [f"`{name}`" for name in names]
    if result.status == "not attempted":
        quoted = [name for name in quoted if name in result.next_step]
    if result.is_done or not quoted:
        return result
    return result.with_note(
        f"If this answer uses your {' or '.join(quoted)}, a slip there shows here too, so pass "
        "that check first. Marking also tries it with working versions of your earlier answers."
    )
