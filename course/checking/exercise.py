"""What an exercise demands."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from course.checking.attempt import Attempt
from course.checking.verdicts import KnownError


@dataclass(frozen=True)
class Part:
    """One thing worth points. `test` earns them by returning, and refuses them by raising."""

    name: str
    test: Callable[[Attempt], None]
    points: int = 1


@dataclass(frozen=True)
class Exercise:
    id: str
    """A lasting slug. Notebooks, progress files and gradebooks store it, so it never changes."""
    title: str
    section: str
    """The heading of the notebook section that teaches it."""
    parts: Sequence[Part]
    hints: Sequence[str]
    known_errors: Sequence[KnownError] = ()
    stand_ins: Mapping[str, Any] = field(default_factory=dict)
    """Working substitutes for earlier exercises' functions that this answer may call.

    They are tried when the answer fails with the student's own, so that one unsolved exercise
    does not cost the ones after it.
    """

    @property
    def points(self) -> int:
        return sum(part.points for part in self.parts)
