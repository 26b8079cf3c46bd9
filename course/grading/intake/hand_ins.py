"""Each attempt that a student has handed in, and what is known of when it came."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from course.grading.intake.records import Records
from course.grading.submission import read_timestamp


@dataclass(frozen=True)
class HandIn:
    """Facts only: `marks.lateness` decides what they cost. Times are UTC with no zone attached."""

    folder: Path
    time: datetime | None = None
    time_problem: str = ""
    """Why `time` is missing, where there should have been one, and how to supply it."""
    site_says_late: bool | None = None
    """None where the site says nothing either way."""
    extended_until: datetime | None = None
    """An extension that the site has granted."""
    hold: str = ""
    """Why it cannot have a final mark, such as being a draft, and what would release it."""


def hand_ins(records: Records, student: str, submitted: Path) -> list[HandIn]:
    """Oldest first. The last is the one in `submitted`, the student's folder there."""
    if not submitted.exists():
        return []
    receipt = records.receipt(student)
    time, problem = read_timestamp(submitted)
    return [HandIn(submitted, time, problem, True if receipt and receipt.late else None)]
