"""The files in a zip or folder. Their paths are only ever read as names, never written to."""

import contextlib
import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from pathlib import Path

from course.errors import CourseError

MAX_FILES = 20_000
MAX_DOWNLOAD_MEGABYTES = 4096
MAX_FILE_MEGABYTES = 100
MAX_NAME_BYTES = 150
SYSTEM_LITTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".ipynb_checkpoints"}
NOTEBOOK_ENDING = re.compile(
    r"\.ipynb(?:[-_ ]?\(?\d+\)?)?(?:\.ipynb|\.json|\.txt)?$", re.IGNORECASE
)
UTF8_NAME_FLAG = 0x800


class Unusable(CourseError):
    """One file cannot be taken in. The rest of the download still can."""


@dataclass(frozen=True)
class Upload:
    parts: tuple[str, ...]
    modified: datetime
    size: int
    _read: Callable[[], bytes]

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def escapes(self) -> bool:
        return ".." in self.parts or self.parts[0] == "" or self.parts[0].endswith(":")

    def read(self) -> bytes:
        if self.size > MAX_FILE_MEGABYTES * 2**20:
            raise Unusable(f"it is larger than the limit of {MAX_FILE_MEGABYTES} MB for one file")
        try:
            return self._read()
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError) as error:
            raise Unusable(f"it cannot be read: {error}") from error


@contextlib.contextmanager
def open_download(source: Path) -> Iterator[list[Upload]]:
    """Every file in a zip or a folder, or the one notebook that `source` names."""
    if not source.exists():
        raise CourseError(f"There is no zip or folder at {source}.")
    if source.is_dir():
        paths = islice((path for path in source.rglob("*") if not path.is_dir()), MAX_FILES + 1)
        uploads = [_on_disk(path, source) for path in sorted(paths)]
        yield _within_limits(uploads, source.name, MAX_DOWNLOAD_MEGABYTES)
    elif NOTEBOOK_ENDING.search(source.name):
        yield [_on_disk(source, source.parent)]
    else:
        try:
            archive = zipfile.ZipFile(source)
        except zipfile.BadZipFile as error:
            raise CourseError(f"{source} is not a whole zip file. Download it again.") from error
        with archive:
            yield _within_limits(_members(archive), source.name, MAX_DOWNLOAD_MEGABYTES)


def unpacked(name: str, content: bytes) -> list[tuple[str, bytes]]:
    """A student's own zip as the files in it. Any other file, or a bad zip, comes back whole."""
    if name.lower().endswith(".zip"):
        with contextlib.suppress(zipfile.BadZipFile, CourseError):
            members = _members(zipfile.ZipFile(io.BytesIO(content)))
            members = _within_limits(members, name, MAX_FILE_MEGABYTES)
            return [(member.parts[-1], member.read()) for member in members]
    return [(name, content)]


def storable_name(name: str) -> str:
    """A name that is safe on any system, ending in plain `.ipynb` if it is a notebook's."""
    name = re.sub(r"[^\w .,()@+-]", "_", NOTEBOOK_ENDING.sub(".ipynb", name))
    name = name.encode()[-MAX_NAME_BYTES:].decode(errors="ignore").rstrip(". ")
    reserved = re.match(r"\.|$|(con|prn|aux|nul|com\d|lpt\d)(\.|$)", name, re.IGNORECASE)
    return f"_{name}" if reserved else name


def _within_limits(uploads: list[Upload], name: str, megabytes: int) -> list[Upload]:
    if len(uploads) > MAX_FILES:
        raise CourseError(f"{name} holds more than the limit of {MAX_FILES:,} files.")
    if sum(upload.size for upload in uploads) > megabytes * 2**20:
        raise CourseError(
            f"{name} unpacks to more than the limit of {megabytes:,} MB. Take it in part by part."
        )
    return [upload for upload in uploads if SYSTEM_LITTER.isdisjoint(upload.parts)]


def _on_disk(path: Path, top: Path) -> Upload:
    def read() -> bytes:
        if path.is_symlink() or not path.is_file():
            raise Unusable("it is a link or a device, not a file")
        return path.read_bytes()

    facts = path.lstat()
    modified = datetime.fromtimestamp(int(facts.st_mtime), UTC)
    return Upload(_parts(path.relative_to(top).as_posix()), modified, facts.st_size, read)


def _members(archive: zipfile.ZipFile) -> list[Upload]:
    return [
        Upload(
            _parts(_member_name(info)),
            _member_time(info),
            info.file_size,
            partial(_read_member, archive, info),
        )
        for info in archive.infolist()
        if info.filename and not info.is_dir()
    ]


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    # Only these two methods can be stopped at the size that the zip declares.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unusable("it is compressed in an unusual way; unpack the zip and give the folder")
    with archive.open(info) as member:
        return member.read(info.file_size + 1)


def _member_name(info: zipfile.ZipInfo) -> str:
    # Many zip writers store UTF-8 names without saying so, and Python then reads them as cp437.
    if not info.flag_bits & UTF8_NAME_FLAG:
        with contextlib.suppress(UnicodeError):
            return info.filename.encode("cp437").decode("utf-8")
    return info.filename


def _member_time(info: zipfile.ZipInfo) -> datetime:
    try:
        return datetime(*info.date_time).astimezone(UTC)
    except ValueError:
        return datetime(1980, 1, 1, tzinfo=UTC)


def _parts(path: str) -> tuple[str, ...]:
    printable = "".join(letter if letter.isprintable() else " " for letter in path)
    return tuple(re.split(r"[/\\]", unicodedata.normalize("NFC", printable).removeprefix("./")))
