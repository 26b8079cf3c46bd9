"""What intake remembers about an assignment, in `intake/<assignment>/`."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from nbgrader.api import Gradebook

from course.grading.intake.roster import Roster, gradebook_roster, read_roster, under_existing_ids
from course.support.files import write_atomically

INTAKE_FOLDER = "intake"
ROSTER_FILE = "roster.csv"


@dataclass
class Receipt:
    """Where a student's current attempt came from."""

    source: str
    moment: str
    """When it was handed in or, failing that, when its files were last changed. ISO, in UTC."""
    late: bool = False
    account: str = ""
    serial: int = 0
    digests: list[str] = field(default_factory=list)
    """Of every attempt seen so far. The current one is last."""


class Records:
    def __init__(self, root: Path, assignment: str) -> None:
        self.folder = root / INTAKE_FOLDER / assignment
        self.unmatched = self.folder / "unmatched"
        self.earlier = self.folder / "earlier"

    def receipt(self, student: str) -> Receipt | None:
        path = self._receipt_path(student)
        return Receipt(**json.loads(path.read_text(encoding="utf-8"))) if path.exists() else None

    def keep_receipt(self, student: str, receipt: Receipt) -> None:
        path = self._receipt_path(student)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, json.dumps(asdict(receipt), indent=1).encode())

    def keep_roster(self, path: Path) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        write_atomically(self.folder / ROSTER_FILE, path.read_bytes())

    def roster(self, gradebook: Gradebook) -> Roster | None:
        """The roster last given for this assignment or, failing that, for any other."""
        given = self.folder.parent.glob(f"*/{ROSTER_FILE}")
        path = max(given, key=lambda p: (p.parent == self.folder, p.stat().st_mtime), default=None)
        if path is None:
            return None
        roster = under_existing_ids(read_roster(path), gradebook_roster(gradebook))
        if path.parent != self.folder:
            return Roster(
                replace(student, participant="", late=False, submitted=None)
                for student in roster.students
            )
        # A worksheet's times describe the download that came with it, not a later one.
        return Roster((replace(s, submitted=None) for s in roster.students), roster.out_of)

    def _receipt_path(self, student: str) -> Path:
        return self.folder / "receipts" / f"{student}.json"
