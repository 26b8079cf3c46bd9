"""The record of the side files in a work folder, which tells an untouched one from an edit."""

import hashlib
import json
from pathlib import Path

from course.support.files import write_atomically

RECORD_FILE = ".course-files.json"
VERSION = 1


def content_digest(content: bytes) -> str:
    """An editor that only changes the line endings has not changed the file."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


class CopiedFiles:
    """Every version that has been released of each file, by its path in the work folder."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / RECORD_FILE
        try:
            stored = json.loads(self._path.read_bytes())["files"]
            self._files = {name: list(digests) for name, digests in stored.items()}
        except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
            self._files = {}  # Then a file that differs from the release counts as the student's.

    def names(self) -> list[str]:
        return list(self._files)

    def knows(self, name: str, content: bytes) -> bool:
        return content_digest(content) in self._files.get(name, ())

    def add(self, name: str, content: bytes) -> None:
        """Call this before writing the file, so that a kill cannot make it look edited."""
        if not self.knows(name, content):
            self._files.setdefault(name, []).append(content_digest(content))
            record = {"version": VERSION, "files": self._files}
            write_atomically(self._path, json.dumps(record, indent=1).encode())
