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
from course.support.zip_names import named_members

MAX_FILES = 20_000
MAX_DOWNLOAD_MEGABYTES = 4096
MAX_FILE_MEGABYTES = 100
MAX_NAME_BYTES = 150
MAX_FOLDER_DEPTH = 8
SYSTEM_LITTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"}
SYSTEM_LITTER |= {".ipynb_checkpoints", "__pycache__"}
NOTEBOOK_ENDING = re.compile(
    r"\.ipynb(?:[-_ ]?\(?\d+\)?)?(?:\.ipynb|\.json|\.txt)?$", re.IGNORECASE
)


class Unusable(CourseError):
    """One file cannot be taken in. The rest of the download still can."""


@dataclass(frozen=True)
class Upload:
    parts: tuple[str, ...]
    modified: datetime
    size: int
    _read: Callable[[], bytes]
    unsure_name: bool = False
    """Whether it came from a zip that may have garbled it."""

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
def open_download(source: Path, expected: Callable[[str], bool]) -> Iterator[list[Upload]]:
    """Every file in a zip or a folder, or the one notebook that `source` names.

    `expected` recognises a path that is spelt rightly, which settles a zip's code page.
    """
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
            yield _within_limits(_members(archive, expected), source.name, MAX_DOWNLOAD_MEGABYTES)


def unpacked(parts: tuple[str, ...], content: bytes) -> list[tuple[tuple[str, ...], bytes]]:
    """A student's own zip as the files in it. Any other file, or a bad zip, comes back whole."""
    if parts[-1].lower().endswith(".zip"):
        with contextlib.suppress(zipfile.BadZipFile, CourseError):
            members = _members(zipfile.ZipFile(io.BytesIO(content)), lambda name: False)
            members = _within_limits(members, parts[-1], MAX_FILE_MEGABYTES)
            return [((*parts[:-1], *member.parts), member.read()) for member in members]
    return [(parts, content)]


def storable_path(parts: tuple[str, ...]) -> tuple[str, ...]:
    """A path that stays inside the folder that it is written to, on any system."""
    folders = [part for part in parts[:-1] if part not in ("", ".", "..")]
    return tuple(map(storable_name, (*folders[:MAX_FOLDER_DEPTH], parts[-1])))


def storable_name(name: str) -> str:
    """A name that is safe on any system, ending in plain `.ipynb` if it is a notebook's."""
    name = "".join(
        letter if unicodedata.category(letter)[0] in "LMN" or letter in " .,()@+-" else "_"
        for letter in NOTEBOOK_ENDING.sub(".ipynb", name)
    )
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


def _members(archive: zipfile.ZipFile, expected: Callable[[str], bool]) -> list[Upload]:
    return [
        Upload(
            _parts(member.name),
            _member_time(member.info),
            member.info.file_size,
            partial(_read_member, archive, member.info),
            member.unsure,
        )
        for member in named_members(archive, expected)
        if not member.name.endswith("\\")
    ]


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    # Only these two methods can be stopped at the size that the zip declares.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unusable("it is compressed in an unusual way; unpack the zip and give the folder")
    with archive.open(info) as member:
        return member.read(info.file_size + 1)


def _member_time(info: zipfile.ZipInfo) -> datetime:
    try:
        return datetime(*info.date_time).astimezone(UTC)
    except ValueError:
        return datetime(1980, 1, 1, tzinfo=UTC)


def _parts(path: str) -> tuple[str, ...]:
    path = re.sub("[\u200c\u200d]", "", path)  # Joiners sit inside Persian and Indian words.
    printable = "".join(letter if letter.isprintable() else " " for letter in path)
    return tuple(re.split(r"[/\\]", unicodedata.normalize("NFC", printable).removeprefix("./")))
