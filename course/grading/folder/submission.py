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
from course.execution.notebooks.saved_notebook import LARGEST_NOTEBOOK_MB
from course.support.digests import digest_of
from course.support.text import storable

SECRET_FILE = "submission_secret.txt"
"""The exchange returns feedback to whoever holds what this file says."""
TIMESTAMP_FILE = "timestamp.txt"
USUAL_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)? UTC", re.ASCII)
NOTEBOOK_NAMES = ("*.ipynb", "*.ipynb.json", "*.ipynb.txt")
# 0.1.0's `course reset` left these beside the notebook, and the exchange hands in the folder.
RESET_COPY = re.compile(r"-before-\d{4}-\d\d-\d\d-\d{6}-\d{6}$")
OTHER_FILES_MB = 20
MOST_FILES = 200
SPARE_NOTEBOOKS = 10


@dataclass
class Submission:
    notebooks: dict[str, bytes] = field(default_factory=dict)
    """By what the student called each. If one is expected, only the likeliest is here."""
    files: dict[str, bytes] = field(default_factory=dict)
    """The student's other files, by their paths from the notebook's folder."""
    flags: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path, expected: Sequence[str], ignore: Sequence[str]) -> "Submission":
        """`expected` names the assignment's notebooks, without their endings."""
        submission = cls()
        try:
            if folder.is_symlink():
                raise CourseError("it is a link")
            paths = list(submission._regular_files(folder, ignore))
            notebooks = [path for path in paths if _matches(path.name.lower(), NOTEBOOK_NAMES)]
            home = submission._read_notebooks(notebooks, folder, expected)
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
        return digest_of(_digests(self.notebooks), self.file_digests(), self.flags)

    def file_digests(self) -> dict[str, bytes]:
        return _digests(self.files)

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

    def _read_notebooks(self, paths: list[Path], folder: Path, expected: Sequence[str]) -> Path:
        """Returns the folder that the likeliest of them is in."""
        paths = [path for path in paths if not RESET_COPY.search(path.stem)] or paths

        def likeliness(path: Path) -> tuple[bool, bool, int, str]:
            exact = path.parent == folder and path.name.removesuffix(".ipynb") in expected
            # Copies are numbered as they are saved, and a file's time does not survive copying.
            return exact, any(name in path.name for name in expected), len(path.name), path.name

        paths.sort(key=likeliness, reverse=True)
        most = 1 if len(expected) == 1 else len(expected) + SPARE_NOTEBOOKS
        for path in paths[:most]:
            name = path.name if most == 1 else path.relative_to(folder).as_posix()
            with path.open("rb") as file:
                content = file.read(min(path.stat().st_size, LARGEST_NOTEBOOK_MB * 2**20 + 1))
            self.notebooks[storable(name)] = content
        if passed_over := sorted(paths[most:])[:5]:
            read, others = (
                ", ".join(repr(p.name) for p in ps) for ps in (paths[:most], passed_over)
            )
            self.flags.append(f"Several notebooks came: graded {read}, and not {others}.")
        return paths[0].parent if paths else folder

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
            return _parse_time(file.read(200).strip()), ""
    except (ValueError, OverflowError):
        example = "2027-03-01 17:00:00 UTC"
        return None, f"{path} could not be read. Write the time in it, as in {example}."


def _parse_time(text: str) -> datetime:
    """nbgrader's reader takes any spelling, and so is slow on the one that nearly all have."""
    if USUAL_TIME.fullmatch(text):
        return datetime.fromisoformat(text.removesuffix(" UTC"))
    time: datetime = parse_utc(text)
    return time


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatch.fnmatch(name, pattern) for pattern in patterns)


def _digests(files: dict[str, bytes]) -> dict[str, bytes]:
    return {name: hashlib.sha256(data).digest() for name, data in files.items()}
