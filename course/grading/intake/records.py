"""What intake remembers about an assignment, in `intake/<assignment>/`."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from zoneinfo import ZoneInfo

from nbgrader.api import Gradebook

from course.errors import CourseError
from course.grading.intake.roster import (
    GROUP_ID_START,
    Roster,
    gradebook_roster,
    under_existing_ids,
)
from course.grading.intake.rosters import Rosters
from course.grading.intake.worksheet import Standing, WorksheetRow, updated
from course.support.files import write_atomically, write_if_changed

INTAKE_FOLDER = "intake"
ZONE_FILE = "timezone.txt"


@dataclass
class Receipt:
    """Where an attempt came from."""

    source: str
    moment: str
    """When it was handed in or, failing that, when its files were last changed. ISO, in UTC."""
    late: bool = False
    """Whether Canvas calls it late."""
    account: str = ""
    serial: int = 0
    digests: list[str] = field(default_factory=list)
    """Of every attempt seen so far. This one's is last."""
    roster: str = ""
    """The name of the roster that it came under. Without one it is the current class's."""
    left_as: str = ""
    """The digest of its folder when another class came. Other files there are that class's."""
    standing: Standing | None = None
    """What Moodle's worksheets have said of it."""
    reply_to: str = ""
    """The part of its name in the download by which the site takes feedback for it."""
    members: list[str] = field(default_factory=list)
    """If it is a group's."""
    stated: str = ""
    """The time that its name gives, in ISO form, with the offset at which that was read."""
    taken: str = ""
    """When it was first taken in, which it cannot have been handed in after. ISO, in UTC."""

    @classmethod
    def read(cls, path: Path) -> "Receipt | None":
        if not path.exists():
            return None
        try:
            fields = json.loads(path.read_text(encoding="utf-8"))
            standing = fields.pop("standing", None)
            return cls(**fields, standing=Standing(**standing) if standing else None)
        except (ValueError, TypeError, AttributeError) as error:
            raise CourseError(
                f"{path} is damaged ({error}). Delete it, and take the download in again."
            ) from error

    def write(self, path: Path) -> None:
        write_if_changed(path, json.dumps(asdict(self), indent=1).encode())


class Records:
    """Rosters are read once, so make a new one after any is given."""

    def __init__(self, root: Path, assignment: str) -> None:
        self.assignment = assignment
        self.folder = root / INTAKE_FOLDER / assignment
        self.unmatched = self.folder / "unmatched"
        self.earlier = self.folder / "earlier"
        self.rosters = Rosters(self.folder.parent, assignment)

    def receipt(self, student: str) -> Receipt | None:
        """That of the attempt which was last put in `submitted/`."""
        return Receipt.read(self.receipt_path(student))

    def keep_receipt(self, student: str, receipt: Receipt) -> None:
        receipt.write(self.receipt_path(student))

    def receipt_path(self, student: str) -> Path:
        return self.folder / "receipts" / f"{student}.json"

    def groups(self) -> dict[str, list[str]]:
        """The members of each of this class's groups that has handed in."""
        paths = sorted((self.folder / "receipts").glob(f"{GROUP_ID_START}*.json"))
        receipts = {path.stem: Receipt.read(path) for path in paths}
        return {
            group: receipt.members
            for group, receipt in receipts.items()
            if receipt and receipt.members and not self.is_from_another_class(receipt)
        }

    def roster(self, gradebook: Gradebook) -> Roster | None:
        """The current class, under the ids that the gradebook has for them."""
        roster = self.rosters.roster
        return roster and under_existing_ids(roster, gradebook_roster(gradebook))

    def is_from_another_class(self, receipt: Receipt) -> bool:
        rosters = self.rosters
        if rosters.is_another_class(receipt.roster if rosters.are_archived else rosters.own):
            return True
        # A student's number in Moodle belongs to one assignment of one course.
        numbered = bool(rosters.roster and rosters.roster.students[0].participant)
        unlabelled = not (rosters.are_archived and receipt.roster)
        return receipt.source == "Moodle" and unlabelled and numbered and not self.row(receipt)

    def row(self, receipt: Receipt) -> WorksheetRow | None:
        """What the remembered worksheet says of the student whose work this is."""
        roster = self.rosters.roster if receipt.source == "Moodle" else None
        students = roster.with_participant(receipt.account) if roster else set()
        return students.pop().worksheet if students else None

    def undated(self, receipt: Receipt) -> Standing | None:
        """The standing of work that came after the remembered worksheet, and may be newer."""
        row = self.row(receipt)
        if row is None:
            return None
        return updated(Standing(is_unsure=True), row, self.zone, downloaded=False).successor()

    @cached_property
    def zone(self) -> ZoneInfo | None:
        """The learning site's time zone, if it has ever been given."""
        path = self.folder.parent / ZONE_FILE
        return ZoneInfo(path.read_text(encoding="utf-8").strip()) if path.exists() else None

    def keep_zone(self, name: str) -> None:
        write_atomically(self.folder.parent / ZONE_FILE, name.encode())
