"""What grading found in one submission, kept beside its graded notebook."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from course.checking.result import Result

OUTCOME_FILE = "outcome.json"
OUTCOME_VERSION = 1

SubmissionStatus = Literal["graded", "missing", "unreadable", "needs review"]


@dataclass
class Outcome:
    """The gradebook holds the marks. This holds the reasons."""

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
    """A digest of what it was marked by. A rerun skips it while both digests still hold."""

    def to_json(self) -> str:
        return json.dumps({"version": OUTCOME_VERSION, **asdict(self)}, indent=1)

    @classmethod
    def read(cls, folder: Path) -> "Outcome | None":
        """The outcome in `autograded/<student>/<assignment>/`, if grading has left one."""
        path = folder / OUTCOME_FILE
        if not path.exists():
            return None
        stored = json.loads(path.read_text(encoding="utf-8"))
        del stored["version"]
        return cls(**{**stored, "results": [Result.from_record(r) for r in stored["results"]]})
