"""What Moodle's grading worksheet says of a student's work: its time, extension and status."""

import re
import unicodedata
from dataclasses import dataclass, replace
from datetime import UTC, datetime, tzinfo
from functools import lru_cache

import dateutil.parser

EXTENSION = re.compile(r"Extension granted until:?\s*(.*?)(?: - |$)", re.IGNORECASE)
KNOWN_STATUS = re.compile(r"submitted|draft|no submission|new submission|reopened|$", re.IGNORECASE)
GIVE_WORKSHEET = "Download the current grading worksheet, and give it unchanged to --roster."
UNDATED = f"No worksheet given so far says when this work reached Moodle. {GIVE_WORKSHEET}"
UNREADABLE = f"is not one whole date and time, or could be read two ways. {GIVE_WORKSHEET}"
DRAFT = (
    "Moodle holds this work as a draft, which was not submitted. Once it is submitted there, by "
    "the student or by you, take in the download again with the current worksheet."
)
SUPERSEDED = (
    "The worksheet shows that newer work has reached Moodle. "
    "Download the submissions again, and take them in with the current worksheet."
)


@dataclass(frozen=True)
class WorksheetRow:
    """One student's cells, as they are written."""

    status: str = ""
    modified: str = ""
    locked: bool = False

    def says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.status, re.IGNORECASE))

    @property
    def time(self) -> datetime | None:
        return read_time(self.modified)


@dataclass(frozen=True)
class Standing:
    """What the worksheets have said of one attempt. Times are in ISO form."""

    late: bool | None = None
    hold: str = ""
    stated: str = ""
    """When it was handed in, by Moodle's clock."""
    is_unsure: bool = False
    """Whether `stated` may be of later files, as when these were downloaded as a draft."""
    replaces: str = ""
    """The `stated` of the attempt before. A worksheet that still shows it is out of date."""
    extended_until: str = ""
    """In UTC."""
    time_problem: str = ""
    extension_problem: str = ""

    def is_before(self, row: WorksheetRow) -> bool:
        return bool(self.stated and row.time and row.time.isoformat() > self.stated)

    def successor(self) -> "Standing":
        """The standing of work that replaces this, until a worksheet describes it."""
        replaces = "" if self.is_unsure else self.stated or self.replaces
        hold = "" if self.hold == SUPERSEDED else self.hold
        undated = replace(self, stated="", is_unsure=False, time_problem=UNDATED)
        return replace(undated, late=self.late or None, hold=hold, replaces=replaces)


def updated(old: Standing, row: WorksheetRow, zone: tzinfo | None, downloaded: bool) -> Standing:
    """The standing after a worksheet. `downloaded` says that these very files came with it."""
    stated = row.time.isoformat() if row.time else ""
    if stated and stated < old.stated:
        return old
    new = _with_extension(old, row, zone)
    if row.says("^(no submission|new submission|reopened)") or "" < stated <= old.replaces:
        return new if old.stated else replace(new, time_problem=UNDATED)

    late = row.says(r"\blate\b") if row.says("^(submitted|draft)") else None
    new = replace(new, hold=_hold(row), time_problem="")
    if old.is_before(row) and old.hold != DRAFT:
        if not downloaded:
            return replace(new, hold=new.hold or SUPERSEDED)
        # The same work, handed in again, is no later than it was.
        return replace(new, late=late and old.late)
    if not stated and row.modified.strip("-"):
        problem = f"The worksheet's time {row.modified!r} {UNREADABLE}"
        return replace(new, late=late, time_problem=problem)
    is_unsure = not downloaded and (old.is_unsure or old.hold == DRAFT)
    return replace(new, late=late, stated=stated or old.stated, is_unsure=is_unsure)


def in_utc(stated: datetime, zone: tzinfo | None) -> datetime:
    """A time by the site's clock, in UTC. With no `zone`, the site's is this computer's."""
    return stated.replace(tzinfo=stated.tzinfo or zone).astimezone(UTC)


@lru_cache(maxsize=10_000)
def read_time(text: str) -> datetime | None:
    """A date with its time of day. None if a part is missing, or it reads two ways, as 01/02."""
    text = unicodedata.normalize("NFKC", text)
    in_figures = re.search(r"(?<![\d/.-])\d\d?([/.-])\d\d?\1\d", text)
    orders = [(False, False), (True, False), (False, True)] if in_figures else [(False, False)]
    try:
        readings = {
            dateutil.parser.parse(text, default=default, dayfirst=day, yearfirst=year)
            for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1))
            for day, year in orders
        }
    except (ValueError, OverflowError):
        return None
    return readings.pop() if len(readings) == 1 else None


def _with_extension(standing: Standing, row: WorksheetRow, zone: tzinfo | None) -> Standing:
    granted = EXTENSION.search(row.status)
    until = read_time(granted[1]) if granted else None
    problem = f"The extension to {granted[1]!r} {UNREADABLE}" if granted and not until else ""
    extended_until = in_utc(until, zone).isoformat() if until else ""
    return replace(standing, extended_until=extended_until, extension_problem=problem)


def _hold(row: WorksheetRow) -> str:
    if not KNOWN_STATUS.match(row.status):
        return f"The status {row.status!r} is not one of Moodle's English ones. {GIVE_WORKSHEET}"
    return DRAFT if row.says("^draft") else ""
