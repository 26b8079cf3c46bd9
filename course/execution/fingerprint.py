"""Digests that show when the code and data behind a mark have changed."""

import hashlib
import os
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path

import course
from course.support.digests import digest_of

PACKAGE = Path(course.__file__).parent


def package_digest(leaving_out: Collection[Path] = ()) -> str:
    """Covers every file in the package but those left out, so that a new one counts unasked."""
    return folder_digest(PACKAGE, {*leaving_out, PACKAGE / "release"})


def folder_digest(folder: Path, leaving_out: Collection[Path] = ()) -> str:
    files = _files(folder, leaving_out)
    return digest_of(*((path.relative_to(folder).as_posix(), _digest(path)) for path in files))


def _files(folder: Path, leaving_out: Collection[Path]) -> Iterator[Path]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        path = Path(entry)
        if entry.name.startswith((".", "__pycache__")) or path in leaving_out:
            continue
        yield from _files(path, leaving_out) if entry.is_dir() else [path]


def _digest(path: Path) -> str:
    facts = path.stat()
    return _digest_as_of(path, facts.st_ctime_ns, facts.st_size)


@lru_cache(maxsize=4096)
def _digest_as_of(path: Path, *_version: int) -> str:
    # A checkout on Windows has other line endings, and is the same code.
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
