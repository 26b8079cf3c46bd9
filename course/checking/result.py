"""The record that a check leaves. Cards, progress and grading all read this and nothing else."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

RECORD_MIME_TYPE = "application/vnd.keras-course.result+json"

Status = Literal["not attempted", "crashed", "wrong", "partly right", "recorded", "right"]
Answer = float | list[float] | str


@dataclass(frozen=True)
class Result:
    exercise: str
    title: str
    status: Status
    score: float
    points: float
    parts: list[tuple[str, bool]] = field(default_factory=list)
    mistake: str = ""
    tried: str = ""
    got: str = ""
    likely: str = ""
    next_step: str = ""
    measured: str = ""
    note: str = ""
    section: str = ""
    """The heading of the notebook section that teaches it."""
    assisted: bool = False
    """Whether it was marked with stand-ins for the student's earlier work."""
    cause: str = ""
    """What may be said of `got` without quoting an input, or the value expected for one."""
    missing: str = ""
    """The module or file that the answer could not find."""
    reads: list[str] = field(default_factory=list)
    """The names that the check looked up in the notebook."""
    in_points: bool = False
    """A plain test gave this score as a number of points, so it is never scaled."""
    answers: dict[str, Answer] = field(default_factory=dict)
    """By variable, the numbers and letters that were given, as far as they could be read."""
    recorded: float = 0
    """The points, beside `score`, of letters that were taken without being judged."""

    @property
    def is_done(self) -> bool:
        """Whether there is nothing left that a student could be told to mend."""
        return self.status in ("right", "recorded")

    @property
    def letters(self) -> dict[str, str]:
        return {name: given for name, given in self.answers.items() if isinstance(given, str)}

    @property
    def is_usable(self) -> bool:
        """Whether it was done without stand-ins, which a lesson's cell does not have."""
        return self.is_done and not self.assisted

    def for_feedback(self) -> "Result":
        """The same result, without the inputs that were tried or the values expected."""
        return replace(self, tried="", got=self.cause)

    def with_note(self, note: str) -> "Result":
        return replace(self, note=f"{self.note} {note}".strip())

    def out_of(self, points: float) -> "Result":
        """The same result on the scale of a cell that the instructor has made worth `points`."""
        if self.in_points:
            status: Status = "partly right" if self.score else "wrong"
            status = "right" if self.score >= points else status
            return replace(self, status=status, score=min(self.score, points), points=points)
        score, recorded = (
            round(points * (part / self.points if part else 0), 6)
            for part in (self.score, self.recorded)
        )
        if (score, recorded, points) == (self.score, self.recorded, self.points):
            return self  # As nearly all are, and a copy is slow.
        return replace(self, score=score, recorded=recorded, points=points)

    def to_record(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Result":
        return cls(**{**record, "parts": [tuple(part) for part in record["parts"]]})
