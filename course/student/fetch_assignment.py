"""`nbgrader fetch_assignment`, in a work folder that `course start` has already filled."""

from pathlib import Path

from nbgrader.exchange.default import ExchangeFetchAssignment

from course.assignments import RELEASE
from course.support.files import write_atomically


class FetchAssignment(ExchangeFetchAssignment):
    """The instructor's notebook replaces an untouched copy, and never the student's work."""

    def copy_files(self) -> None:
        super().copy_files()
        folder = Path(self.dest_path)
        for released in Path(self.src_path).glob("*.ipynb"):
            own, bundled = folder / released.name, RELEASE / folder.name / released.name
            if not (own.is_file() and bundled.is_file()):
                continue
            theirs, untouched = released.read_bytes(), bundled.read_bytes()
            if own.read_bytes() == untouched:
                write_atomically(own, theirs)
            elif theirs not in (untouched, own.read_bytes()):
                self.log.warning(
                    "You have changed %s, so it is left as it is. To start again from your "
                    "instructor's version, move it out of its folder and fetch again.",
                    own,
                )
