"""What a check raises to end a part, and the known mistakes it can name.

Messages are plain text; `backticks` mark code. A mistake's id is a lasting slug: tests assert it
and the class report counts it.
"""

from dataclasses import dataclass
from typing import Any


class NotAttempted(Exception):
    """The answer is missing, or is still the starter code."""


class Wrong(Exception):
    """The answer ran and is not right.

    `likely` and `next_step` reach the feedback page, so they must not quote a drawn input or the
    value expected for it. Those belong in `tried` and `got`. Feedback shows `cause` in their place.
    """

    def __init__(
        self,
        mistake: str,
        *,
        got: str,
        likely: str,
        tried: str = "",
        next_step: str = "",
        cause: str = "",
        missing: str = "",
    ) -> None:
        super().__init__(got)
        self.mistake = mistake
        self.got = got
        self.likely = likely
        self.tried = tried
        self.next_step = next_step
        self.cause = cause
        self.missing = missing


@dataclass(frozen=True)
class Mistake:
    """The value that a known slip produces, and what to tell the student who made it."""

    id: str
    value: Any
    likely: str


@dataclass(frozen=True)
class KnownError:
    """A regular expression for "ErrorType: message", and the slip that usually lies behind it."""

    id: str
    pattern: str
    likely: str
    code: str = ""
    """A regular expression that the failed statement must match too, as `ast.unparse` writes it."""
