"""The attempts on disk: one in `submitted/`, and the rest in `intake/<assignment>/earlier/`."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path

from course.grading.folder.submission import TIMESTAMP_FILE, read_timestamp
from course.grading.intake.download import MAX_FILE_MEGABYTES, SYSTEM_LITTER
from course.grading.intake.records import Receipt, Records
from course.grading.intake.worksheet import Standing, WorksheetRow, updated
from course.support.files import write_atomically

BY_HAND = "submitted/"
NOT_WORK = re.compile(r"(\d+-)?timestamp\.txt|submission_secret\.txt|.*\.pyc")
Writer = Callable[[Path], object]
"""Makes a folder at the path that it is given, with an attempt's files in it."""


@dataclass
class Kept:
    folder: Path
    receipt_path: Path
    stored: Receipt | None

    @cached_property
    def files(self) -> list[Path]:
        """No link is followed."""
        walk = () if self.folder.is_symlink() else os.walk(self.folder)
        paths = (Path(parent, name) for parent, _, names in walk for name in names)
        return [path for path in paths if path.is_file() and not path.is_symlink()]

    @cached_property
    def digest(self) -> str:
        named = ((path.relative_to(self.folder).as_posix(), path) for path in self.files)
        return digest_of_files((name, _content(path)) for name, path in named)

    @cached_property
    def stamp(self) -> tuple[datetime | None, str]:
        return read_timestamp(self.folder)

    @property
    def time(self) -> datetime | None:
        return self.stamp[0]

    @cached_property
    def receipt(self) -> Receipt:
        """The stored one or, for files that came some other way, what they show themselves."""
        if self.stored:
            return self.stored
        changed = max((path.stat().st_mtime for path in self.files), default=0)
        moment = (
            self.time.replace(tzinfo=UTC) if self.time else datetime.fromtimestamp(changed, UTC)
        )
        return Receipt(BY_HAND, moment.isoformat(), digests=[self.digest])


def digest_of(contents: Iterable[bytes]) -> str:
    hashes = sorted(hashlib.sha256(content).digest() for content in contents)
    return hashlib.sha256(b"".join(hashes)).hexdigest()[:12]


def digest_of_files(files: Iterable[tuple[str, bytes]]) -> str:
    """The same for the same work, however it is named and whenever it came."""
    return digest_of(
        content
        for name, content in files
        if not NOT_WORK.fullmatch(name) and SYSTEM_LITTER.isdisjoint(name.split("/"))
    )


def current_attempt(records: Records, student: str, folder: Path) -> Kept | None:
    """What is in `submitted/` now, which may have been put there by hand since its receipt."""
    receipt = records.receipt(student)
    there = Kept(folder, records.receipt_path(student), receipt)
    if not there.files:
        return None
    if receipt is None:
        return there
    if receipt.left_as and records.is_from_another_class(receipt):
        there.stored = receipt if there.digest == receipt.left_as else None
    elif receipt.source != "Moodle" and _stamped_after(there, receipt):
        there.stored = receipt if there.digest == receipt.digests[-1] else None
    elif receipt.standing is None and (row := records.row(receipt)):
        there.stored = replace(receipt, standing=_recalled(records, student, there, row))
    return there


def _recalled(records: Records, student: str, there: Kept, row: WorksheetRow) -> Standing:
    """The standing of work whose receipt, from the first version, kept nothing of the worksheet."""
    standing = updated(Standing(), row, records.zone, downloaded=True)
    if there.time:
        return standing
    # If the row's time is an earlier attempt's stamp, in some zone, it is not this work's.
    times = [kept.time for kept in earlier_attempts(records, student) if kept.time]
    offsets = [abs(time - row.time.replace(tzinfo=None)) for time in times if row.time]
    taken = any(gap <= timedelta(hours=14) and not gap % timedelta(minutes=15) for gap in offsets)
    return replace(standing, is_unsure=not taken).successor()


def earlier_attempts(records: Records, student: str) -> list[Kept]:
    """In no order. One whose files were moved back to `submitted/` has only its receipt."""
    top = records.earlier / student
    if not top.is_dir():
        return []
    attempts = []
    for name in sorted({path.stem for path in top.iterdir() if not path.name.startswith(".")}):
        folder, path = top / name, top / f"{name}.json"
        if name.startswith("replaced-"):
            folder /= records.assignment
        attempts.append(Kept(folder, path, Receipt.read(path)))
    return [attempt for attempt in attempts if attempt.stored or attempt.files]


def keep_earlier(records: Records, student: str, receipt: Receipt, write: Writer) -> None:
    """Keep an attempt that is not the latest, unless this class has it already."""
    timed = receipt.source not in ("Canvas", "Moodle", "plain files")
    for kept in earlier_attempts(records, student):
        same = kept.receipt.digests[-1] == receipt.digests[-1]
        same &= not timed or kept.receipt.moment == receipt.moment
        if same and kept.files and not records.is_from_another_class(kept.receipt):
            return
    with _scratch(records) as scratch:
        write(Path(scratch, "attempt"))
        _move_to_earlier(records, student, Path(scratch, "attempt"), receipt)


def make_current(
    records: Records, student: str, folder: Path, receipt: Receipt, write: Writer
) -> None:
    """Put an attempt in `submitted/`, and keep the one that was there.

    Whole folders are renamed, so an interruption never leaves half an attempt to be graded.
    """
    with _scratch(records) as scratch:
        write(Path(scratch, "attempt"))
        if there := current_attempt(records, student, folder):
            _move_to_earlier(records, student, folder, as_chosen(records, student, there).receipt)
        elif folder.exists():
            shutil.move(folder, Path(scratch, "empty"))
        records.keep_receipt(student, receipt)
        folder.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(Path(scratch, "attempt"), folder)


def as_chosen(records: Records, student: str, there: Kept) -> Kept:
    """`there`, with the receipt and time of the earlier attempt that was put there, if one was."""
    earlier = earlier_attempts(records, student)
    if not earlier or there.receipt.source == BY_HAND or there.digest == there.receipt.digests[-1]:
        return there
    for kept in earlier:
        if kept.receipt.digests[-1] == there.digest:
            receipt = replace(kept.receipt, roster=there.receipt.roster)
            chosen = Kept(there.folder, there.receipt_path, receipt)
            chosen.stamp = kept.stamp if kept.time else there.stamp
            return chosen
    return there


def write_timestamp(folder: Path, time: datetime) -> None:
    write_atomically(folder / TIMESTAMP_FILE, f"{time:%Y-%m-%d %H:%M:%S.%f} UTC".encode())


def _content(path: Path) -> bytes:
    """One file that cannot be read must not stop the class. Grading reports it."""
    try:
        with path.open("rb") as file:
            return file.read(min(path.stat().st_size, MAX_FILE_MEGABYTES * 2**20))
    except OSError:
        return path.name.encode(errors="replace")


def _stamped_after(there: Kept, receipt: Receipt) -> bool:
    return bool(there.time and there.time.replace(tzinfo=UTC).isoformat() > receipt.moment)


def _move_to_earlier(records: Records, student: str, folder: Path, receipt: Receipt) -> None:
    top = records.earlier / student
    stem = re.sub(r"\D", "-", receipt.moment[:19])
    names = (f"{stem}-{number}" for number in range(1, 10**6))
    name = next(name for name in names if not any(top.glob(f"{name}*")))
    receipt.write(top / f"{name}.json")
    shutil.move(folder, top / name)


def _scratch(records: Records) -> tempfile.TemporaryDirectory[str]:
    records.folder.mkdir(parents=True, exist_ok=True)
    return tempfile.TemporaryDirectory(dir=records.folder)
