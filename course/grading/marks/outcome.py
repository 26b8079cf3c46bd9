"""What grading found in one submission, kept beside its graded notebook."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from course.checking.result import Result
from course.errors import CourseError
from course.support.digests import digest_of

OUTCOME_FILE = "outcome.json"
OUTCOME_VERSION = 2

SubmissionStatus = Literal["graded", "missing", "unreadable", "needs review"]


@dataclass
class Outcome:
    """Results and reasons. It holds no total: `marks.totals` works that out when it is read."""

    student: str
    assignment: str
    status: SubmissionStatus
    results: list[Result] = field(default_factory=list)
    """One per auto-graded exercise, in notebook order. Its text comes from the student's kernel."""
    repairs: list[str] = field(default_factory=list)
    """What was mended before running. These need no action."""
    flags: list[str] = field(default_factory=list)
    """Why the instructor should look."""
    work: str = ""
    """A digest of what was submitted."""
    scheme: str = ""
    """A digest of what it was marked by. It is stale unless both digests still hold."""
    files: list[str] = field(default_factory=list)
    """What the student called the notebooks that were graded."""
    blank: list[str] = field(default_factory=list)
    """Keys of the answer cells that were left as they were released."""
    not_in_copy: list[str] = field(default_factory=list)
    """Keys of the marked cells that were added after the student's copy was made."""
    copies: dict[str, str] = field(default_factory=dict)
    """For each notebook that was graded, its copy number, or "" if it has none."""
    borrowed: list[str] = field(default_factory=list)
    """The other copy numbers that some of their cells carry."""
    seal: str = field(default="", compare=False)
    """A digest of the rest. The gradebook has the same one, unless a run stopped between them."""

    def sealed(self) -> "Outcome":
        self.seal = digest_of({**asdict(self), "seal": ""})
        return self

    def to_json(self) -> str:
        return json.dumps({"version": OUTCOME_VERSION, **asdict(self)}, indent=1)

    @classmethod
    def read(cls, folder: Path) -> "Outcome | None":
        """The outcome in `autograded/<student>/<assignment>/`, unless it is missing or damaged.

        Version 1 lacks the later fields, and so has no seal.
        """
        path = folder / OUTCOME_FILE
        try:
            stored = json.loads(path.read_bytes())
            if stored.pop("version") > OUTCOME_VERSION:
                raise CourseError(
                    f"{path} was written by a newer version of the course. Update this one."
                )
            return cls(**{**stored, "results": [Result.from_record(r) for r in stored["results"]]})
        except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
            return None
