"""The record that a check leaves. Cards, progress and grading all read this and nothing else."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

RECORD_MIME_TYPE = "application/vnd.keras-course.result+json"

Status = Literal["not attempted", "crashed", "wrong", "partly right", "right"]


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

    def out_of(self, points: float) -> "Result":
        """The same result on the scale of a cell that the instructor has made worth `points`."""
        share = self.score / self.points if self.score else 0
        return replace(self, score=round(points * share, 6), points=points)

    def to_record(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Result":
        return cls(**{**record, "parts": [tuple(part) for part in record["parts"]]})
