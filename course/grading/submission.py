"""The files of one attempt. Their folder is never changed, and no link is followed."""

import fnmatch
import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from course.errors import CourseError
from course.execution.fingerprint import digest_of
from course.execution.saved_notebook import LARGEST_NOTEBOOK_MB

TIMESTAMP_FILE = "timestamp.txt"
NOTEBOOK_NAMES = ("*.ipynb", "*.ipynb.json", "*.ipynb.txt")
# 0.1.0's `course reset` left these beside the notebook, and the exchange hands in the folder.
RESET_COPY = re.compile(r"-before-\d{4}-\d\d-\d\d-\d{6}-\d{6}$")
OTHER_FILES_MB = 20
MOST_FILES = 200


@dataclass
class Submission:
    notebook: bytes | None = None
    name: str = ""
    """What the student called it."""
    files: dict[str, bytes] = field(default_factory=dict)
    """The student's other files, by their paths from the notebook's folder."""
    flags: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path, assignment: str, ignore: Sequence[str]) -> "Submission":
        submission = cls()
        try:
            if folder.is_symlink():
                raise CourseError("it is a link")
            paths = list(submission._regular_files(folder, ignore))
            notebooks = [path for path in paths if _matches(path.name.lower(), NOTEBOOK_NAMES)]
            home = submission._read_notebook(notebooks, folder / f"{assignment}.ipynb")
            others = set(paths) - {*notebooks, folder / TIMESTAMP_FILE}
            submission._read_others(sorted(others), folder, home)
            if read_timestamp(folder)[1]:
                submission.flags.append(
                    f"{TIMESTAMP_FILE} could not be read, so lateness is unknown."
                )
        except (OSError, CourseError) as error:
            return cls(flags=[f"The submission's folder could not be read: {error}."])
        return submission

    def digest(self) -> str:
        """Covers all that a run depends on, which the time of handing in is not."""
        notebook = hashlib.sha256(self.notebook or b"").digest()
        return digest_of(notebook, self.name, self.file_digests(), self.flags)

    def file_digests(self) -> dict[str, bytes]:
        return {name: hashlib.sha256(data).digest() for name, data in self.files.items()}

    def _regular_files(self, folder: Path, ignore: Sequence[str]) -> Iterator[Path]:
        for path in sorted(folder.iterdir()):
            if _matches(path.name, [*ignore, "._*", "__MACOSX"]):
                continue
            if path.is_symlink() or not (path.is_file() or path.is_dir()):
                self.flags.append(f"Ignored {path.name!a}, which is a link or a special file.")
            elif path.is_dir():
                yield from self._regular_files(path, ignore)
            else:
                yield path

    def _read_notebook(self, notebooks: list[Path], expected: Path) -> Path:
        """Returns the folder that it is in."""
        notebooks = [path for path in notebooks if not RESET_COPY.search(path.stem)] or notebooks
        if not notebooks:
            return expected.parent
        # Copies are numbered as they are saved, and a file's time does not survive copying.
        chosen = max(notebooks, key=lambda path: (path == expected, *_likeness(path, expected)))
        self.name = chosen.name.encode(errors="replace").decode()
        if len(notebooks) > 1:
            others = ", ".join(repr(path.name) for path in notebooks[:6] if path != chosen)
            self.flags.append(f"Several notebooks came: graded {chosen.name!r}, and not {others}.")
        with chosen.open("rb") as file:
            self.notebook = file.read(min(chosen.stat().st_size, LARGEST_NOTEBOOK_MB * 2**20 + 1))
        return chosen.parent

    def _read_others(self, paths: list[Path], folder: Path, home: Path) -> None:
        room, left_out = OTHER_FILES_MB * 2**20, 0
        for path in sorted(paths, key=os.path.getsize):
            room -= path.stat().st_size
            if room < 0 or len(self.files) == MOST_FILES:
                left_out += 1
            else:
                name = path.relative_to(home if path.is_relative_to(home) else folder)
                self.files[name.as_posix()] = path.read_bytes()
        if left_out:
            limit = f"{MOST_FILES} files or {OTHER_FILES_MB} MB"
            self.flags.append(f"Left out {left_out} other file(s), past the limit of {limit}.")


def read_timestamp(folder: Path) -> tuple[datetime | None, str]:
    """When the work in `folder` was handed in, or else why its stamp is of no use."""
    path = folder / TIMESTAMP_FILE
    if path.is_symlink() or not path.is_file():
        return None, ""
    try:
        with path.open(encoding="utf-8-sig") as file:
            return parse_utc(file.read(200).strip()), ""
    except (ValueError, OverflowError):
        example = "2027-03-01 17:00:00 UTC"
        return None, f"{path} could not be read. Write the time in it, as in {example}."


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatch.fnmatch(name, pattern) for pattern in patterns)


def _likeness(path: Path, expected: Path) -> tuple[bool, int, str]:
    return expected.stem in path.name, len(path.name), path.name
