"""Choosing each student's latest attempt, and putting it in `submitted/`. None is thrown away."""

import hashlib
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, tzinfo
from functools import cached_property
from pathlib import Path
from typing import Literal

from nbgrader.utils import parse_utc

from course.grading.intake.download import Unusable, storable_name, unpacked
from course.grading.intake.matching import Match
from course.grading.intake.records import Receipt, Records
from course.grading.submission import TIMESTAMP_FILE

Verdict = Literal["new", "replaced", "unchanged", "older"]


@dataclass
class Attempt:
    matches: list[Match]
    zone: tzinfo | None

    @property
    def submitted(self) -> datetime | None:
        stated = self.matches[0].submitted
        return stated.replace(tzinfo=self.zone).astimezone(UTC) if stated else None

    @cached_property
    def files(self) -> dict[str, bytes]:
        files: dict[str, bytes] = {}
        taken = {TIMESTAMP_FILE}
        for match in self.matches:
            for given, content in unpacked(match.file.split("/")[-1], match.upload.read()):
                name = storable_name(given)
                while name.casefold() in taken:
                    name = f"{len(taken)}-{name}"
                taken.add(name.casefold())
                files[name] = content
        return files

    @cached_property
    def receipt(self) -> Receipt:
        first = self.matches[0]
        modified = max(match.upload.modified for match in self.matches)
        # Moodle sends only the current attempt, so the date of its download orders it best.
        moment = modified if first.source == "Moodle" else self.submitted or modified
        serial = max(match.serial for match in self.matches)
        digest = digest_of(self.files.values())
        late = any(match.late for match in self.matches)
        return Receipt(first.source, moment.isoformat(), late, first.account, serial, [digest])

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in self.files.items():
            (folder / name).write_bytes(content)
        self.stamp(folder)

    def stamp(self, folder: Path) -> None:
        if self.submitted:
            text = f"{self.submitted:%Y-%m-%d %H:%M:%S.%f} UTC"
            (folder / TIMESTAMP_FILE).write_text(text, encoding="utf-8")


def digest_of(contents: Iterable[bytes]) -> str:
    hashes = sorted(hashlib.sha256(content).digest() for content in contents)
    return hashlib.sha256(b"".join(hashes)).hexdigest()[:12]


def place_latest(
    matches: Sequence[Match], folder: Path, records: Records, zone: tzinfo | None
) -> Verdict:
    """Put one student's latest attempt in `folder`, unless a later one is there already."""
    student = matches[0].student.id
    held = _held(folder, records.receipt(student))
    _refuse_namesakes(matches, held)
    *earlier, latest = _in_order(matches, zone)
    new = latest.receipt
    verdict = _compare(new, held)
    for attempt in [*earlier, latest] if verdict == "older" else earlier:
        attempt.write(records.earlier / student / attempt.receipt.digests[-1])

    seen = [*(held.digests if held else ()), *(a.receipt.digests[-1] for a in earlier)]
    if verdict in ("new", "replaced"):
        _swap_in(latest, folder, records, student)
        records.keep_receipt(student, replace(new, digests=_ending_with(seen, new.digests[-1])))
    elif held and verdict == "unchanged":
        # The same work handed in again is no later than it was; but Moodle's worksheet may be new.
        if not (folder / TIMESTAMP_FILE).exists():
            latest.stamp(folder)
        if new.source == held.source:
            held.moment, held.serial = max(held.moment, new.moment), max(held.serial, new.serial)
            # Canvas works out lateness afresh for each download, so an extension clears it.
            if new.moment == held.moment:
                held.late = new.late
        records.keep_receipt(student, held)
    return verdict


def _in_order(matches: Sequence[Match], zone: tzinfo | None) -> list[Attempt]:
    grouped: dict[tuple[str, str], list[Match]] = defaultdict(list)
    for match in matches:
        # Canvas keeps a notebook's name when it is uploaded again, or adds a copy number to it.
        redone = any(m.serial > match.serial > 0 and m.title == match.title for m in matches)
        grouped[match.source, str(match.serial) if redone else match.attempt].append(match)
    attempts = [Attempt(group, zone) for group in grouped.values()]
    by_serial = all(attempt.receipt.serial for attempt in attempts)

    def order(attempt: Attempt) -> tuple[int, str]:
        return (attempt.receipt.serial, "") if by_serial else (0, attempt.receipt.moment)

    attempts.sort(key=order)
    if len({a.receipt.digests[-1] for a in attempts if order(a) == order(attempts[-1])}) > 1:
        raise Unusable(f"{matches[0].student.id} has several attempts, and none is the latest")
    return attempts


def _refuse_namesakes(matches: Sequence[Match], held: Receipt | None) -> None:
    for source in {match.source for match in matches}:
        accounts = {match.account for match in matches if match.source == source}
        if held and held.source == source:
            accounts.add(held.account)
        if len(accounts) > 1:
            raise Unusable(
                f"{source} accounts {' and '.join(sorted(accounts))} both fit "
                f"{matches[0].student.id}; give {source}'s own list as the roster"
            )


def _held(folder: Path, receipt: Receipt | None) -> Receipt | None:
    """What is in `submitted/` now, which may have come by the exchange or by hand."""
    files = [path for path in folder.glob("*") if path.is_file()]
    if not files:
        return None
    stamp = folder / TIMESTAMP_FILE
    try:
        moment = parse_utc(stamp.read_text(encoding="utf-8").strip()).replace(tzinfo=UTC)
    except (OSError, ValueError):
        if receipt:
            return receipt
        moment = datetime.fromtimestamp(int(max(path.stat().st_mtime for path in files)), UTC)
    if receipt and (receipt.source == "Moodle" or receipt.moment >= moment.isoformat()):
        return receipt
    digest = digest_of(path.read_bytes() for path in files if path != stamp)
    seen = receipt.digests if receipt else []
    return Receipt("submitted/", moment.isoformat(), digests=_ending_with(seen, digest))


def _compare(new: Receipt, held: Receipt | None) -> Verdict:
    if held is None:
        return "new"
    if new.digests[-1] == held.digests[-1]:
        return "unchanged"
    if new.serial and held.serial:
        return "replaced" if new.serial > held.serial else "older"
    # Copying a file can renew its date, but not the time that Blackboard wrote into its name.
    if new.digests[-1] in held.digests and new.source != "Blackboard":
        return "older"
    if new.moment == held.moment:
        raise Unusable("it differs from the attempt already here, but has the same date")
    return "replaced" if new.moment > held.moment else "older"


def _swap_in(attempt: Attempt, folder: Path, records: Records, student: str) -> None:
    """Whole folders are renamed, so an interruption never leaves half an attempt to be graded."""
    records.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=records.folder) as scratch:
        draft = Path(scratch, "attempt")
        attempt.write(draft)
        if folder.exists():
            (records.earlier / student).mkdir(parents=True, exist_ok=True)
            kept = tempfile.mkdtemp(dir=records.earlier / student, prefix="replaced-")
            shutil.move(folder, kept)
        folder.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, folder)


def _ending_with(digests: Sequence[str], last: str) -> list[str]:
    return [*dict.fromkeys(digest for digest in digests if digest != last), last]
