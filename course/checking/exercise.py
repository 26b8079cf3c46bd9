"""What an exercise demands."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from course.checking.attempt import Attempt
from course.checking.verdicts import KnownError

if TYPE_CHECKING:
    from course.checking.questions import Choice, Question


@dataclass(frozen=True)
class Part:
    """One thing worth points. `test` earns them by returning, and refuses them by raising."""

    name: str
    test: Callable[[Attempt], None]
    points: int = 1
    question: "Question | None" = None
    """What it asks, if the answer is a number worked out by hand or a letter."""
    on_trust: bool = False
    """Whether a notebook could pass it by lying, or by looking up a public data set's labels."""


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
    is_warm_up: bool = False
    """Whether its text invites a wrong answer, so that one is no reason to review it."""

    @property
    def questions(self) -> "list[Question]":
        return [part.question for part in self.parts if part.question]

    @property
    def choices(self) -> "list[Choice]":
        from course.checking.questions import Choice

        return [question for question in self.questions if isinstance(question, Choice)]

    @property
    def points(self) -> int:
        return sum(part.points for part in self.parts)
