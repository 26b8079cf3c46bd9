"""What each learning site says of a file in its download: whose it is, and when it came."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from course.grading.intake.download import Unusable, Upload
from course.grading.intake.gradescope import METADATA_FILE, read_submissions
from course.grading.intake.roster import Student
from course.grading.intake.worksheet import read_time

# Each pattern is tried on the path from every folder down, as a zip may wrap its files in a folder.
MOODLE = re.compile(
    r"(?P<name>[^/]*?)_(?P<number>\d+)_assignsubmission_[a-z]+_?/?(?P<file>.*)", re.DOTALL
)
BLACKBOARD = re.compile(
    r"(?P<lead>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
BRIGHTSPACE = re.compile(
    r"(?P<number>\d+)-\d+ - (?P<name>[^/]+?) ?- (?P<time>[^/-]*20\d\d[^/-]+?)(?:/| - )(?P<file>.+)"
)
CANVAS = re.compile(
    r"(?P<name>[\w\x80-\U0010ffff]+?)_(?P<late>LATE_|late_)?(?P<number>[1-9]\d*)_"
    r"(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<typed>text\.html|link\.html))"
)
CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_\w+_\d+_.+")
NAME_AND_DATE = re.compile(r"[^\W_]+_20\d\d_\d\d?_")
CLOCK = re.compile(r"(\d\d?)[:_ ]?(\d\d)(\s*[AP]M)?$", re.IGNORECASE)
TIMED_SITES = ("Blackboard", "Brightspace", "Gradescope")


@dataclass(frozen=True)
class SiteName:
    source: str
    file: str
    """Its path, which may start with folders that wrap the whole attempt."""
    author: str = ""
    """As the site writes the student or the group. Empty where Canvas hides it."""
    account: str = ""
    """Their number there."""
    attempt: str = ""
    """The same for files that were handed in together."""
    late: bool = False
    submitted: datetime | None = None
    """By the site's clock."""
    serial: int = 0
    """Canvas numbers files in the order they were uploaded."""
    reply_to: str = ""
    """What a file of feedback has to be called, for the site to know whose it is."""
    submitters: tuple[Student, ...] = ()
    """Gradescope lists them."""


class SiteNames:
    def __init__(self, uploads: Sequence[Upload]) -> None:
        self._gradescope = read_submissions(uploads)
        self._listings = {METADATA_FILE} if self._gradescope else set()
        if any(BRIGHTSPACE.search(upload.path) for upload in uploads):
            self._listings.add("index.html")

    def is_listing(self, upload: Upload) -> bool:
        """Whether it is the site's own account of the download, and nobody's work."""
        return upload.parts[-1] in self._listings and not self.read(upload)

    def are_one_file(self, one: Upload, other: Upload) -> bool:
        """Unpacking a download can put a folder above it, and an extension takes LATE from it."""
        first, second = self.read(one), self.read(other)
        if first and second:
            return first == replace(second, late=first.late)
        return one.path == other.path

    def read(self, upload: Upload) -> SiteName | None:
        for depth in range(len(upload.parts)):
            path = "/".join(upload.parts[depth:])
            if found := self._gradescope.get(upload.parts[:depth]):
                return SiteName(
                    "Gradescope",
                    path,
                    attempt=upload.parts[depth - 1],
                    submitted=found.time,
                    submitters=found.submitters,
                )
            if name := _in_path(path):
                return name
        return None


def _in_path(path: str) -> SiteName | None:
    if found := MOODLE.fullmatch(path):
        number = found["number"]
        return SiteName("Moodle", found["file"], found["name"], number, reply_to=number)
    if found := BRIGHTSPACE.fullmatch(path):
        if not (time := read_time(CLOCK.sub(r"\1:\2\3", found["time"]))):
            raise Unusable(
                f"its time, {found['time']!r}, cannot be read; set your language in Brightspace "
                "to English, and download the submissions again"
            )
        who = found["name"], found["number"]
        return SiteName("Brightspace", found["file"], *who, found["time"], submitted=time)
    if found := BLACKBOARD.fullmatch(path):
        try:
            time = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError as error:
            raise Unusable(f"{found['time']} is not a time") from error
        file = found["file"] or "blackboard.txt"
        return SiteName("Blackboard", file, found["lead"], attempt=found["time"], submitted=time)
    if found := CANVAS_ANONYMOUS.fullmatch(path):
        return SiteName("Canvas", path, late=bool(found[1]))
    if (found := CANVAS.fullmatch(path)) and not NAME_AND_DATE.match(path):
        return SiteName(
            "Canvas",
            found["file"] or found["typed"],
            found["name"],
            found["number"],
            late=bool(found["late"]),
            serial=int(found["attachment"] or 0),
            reply_to=path[found.start("number") :] if found["attachment"] else "",
        )
    return None
