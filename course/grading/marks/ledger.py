"""What the gradebook remembers about a submission beyond nbgrader's own columns."""

from dataclasses import asdict, dataclass, field
from typing import Any

from course.errors import CourseError

LEDGER_VERSION = 1


@dataclass
class ShelvedMark:
    """A hand mark for a question that has been removed. It comes back if the question does."""

    manual_score: float | None
    extra_credit: float | None
    out_of: float | None
    """What it was given out of; None if it already had to be confirmed for other work."""
    content: str


@dataclass
class ShelvedComment:
    """A comment on an answer that has since changed or gone. It comes back if the answer does."""

    key: str
    text: str
    answer: str


@dataclass
class Ledger:
    seal: str = ""
    """That of the outcome which was recorded last."""
    content: str = ""
    """A digest of the cells and files that hand marks are for."""
    answers: dict[str, str] = field(default_factory=dict)
    """By cell key, a digest of the answer that its comment is about."""
    flags: list[str] = field(default_factory=list)
    flagged_by_grading: bool = False
    """Grading lowers only a flag that it raised itself."""
    given_out_of: dict[str, float] = field(default_factory=dict)
    """By cell key, the old maximum of a hand mark that is in doubt only because that changed."""
    shelved_marks: dict[str, ShelvedMark] = field(default_factory=dict)
    shelved_comments: list[ShelvedComment] = field(default_factory=list)
    roster: str = ""
    """The roster that was current when it was last read."""
    shelved_extensions: dict[str, float] = field(default_factory=dict)
    """In seconds, by the roster of the class in which each was granted."""
    last_mark: float | None = None
    """The mark before any move that has yet to be listed."""
    last_out_of: float = 0
    last_basis: str = ""

    def to_json(self) -> dict[str, Any]:
        return {"version": LEDGER_VERSION, **asdict(self)}

    @classmethod
    def from_json(cls, stored: dict[str, Any] | None) -> "Ledger":
        if stored is None:
            return cls()
        if stored.pop("version") > LEDGER_VERSION:
            raise CourseError("The gradebook was written by a newer version of the course.")
        marks = {key: ShelvedMark(**mark) for key, mark in stored["shelved_marks"].items()}
        comments = [ShelvedComment(**comment) for comment in stored["shelved_comments"]]
        return cls(**{**stored, "shelved_marks": marks, "shelved_comments": comments})
