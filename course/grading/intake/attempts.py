"""Choosing each student's latest attempt, and putting it in `submitted/`. None is thrown away."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Literal

from course.grading.folder.submission import TIMESTAMP_FILE
from course.grading.intake.download import NOTEBOOK_ENDING, Unusable, storable_path, unpacked
from course.grading.intake.kept import (
    Kept,
    current_attempt,
    digest_of_files,
    keep_earlier,
    make_current,
    write_timestamp,
)
from course.grading.intake.matching import PLAIN_FILES, Match, is_work
from course.grading.intake.records import Receipt, Records
from course.grading.intake.site_names import TIMED_SITES
from course.grading.intake.worksheet import in_utc

Verdict = Literal["new", "replaced", "unchanged", "older"]


@dataclass
class Attempt:
    matches: list[Match]
    records: Records

    @property
    def submitted(self) -> datetime | None:
        stated = self.matches[0].name.submitted
        return in_utc(stated, self.records.zone) if stated else None

    @cached_property
    def files(self) -> dict[str, bytes]:
        """By their paths from the notebook's folder, since that is where its code runs."""
        given = [
            file
            for match in self.matches
            for file in unpacked(tuple(match.name.file.split("/")), match.upload.read())
        ]
        home = _notebook_folder([parts for parts, _ in given], self.records.assignment)
        files: dict[str, bytes] = {}
        taken, folders = {TIMESTAMP_FILE}, set[str]()
        for parts, content in sorted(given, key=lambda file: file[0][: len(home)] != home):
            shared = next(n for n in range(len(home), -1, -1) if parts[:-1][:n] == home[:n])
            *above, name = storable_path(parts[shared:])
            path = ""
            for folder in above:
                path = _unused(path, folder, taken) + "/"
                folders.add(path[:-1].casefold())
            path = _unused(path, name, taken, folders)
            taken.add(path.casefold())
            files[path] = content
        return files

    @cached_property
    def receipt(self) -> Receipt:
        first = self.matches[0]
        main = max(self.matches, key=lambda each: (is_work(each.name.file), each.name.serial))
        moment = self.submitted or max(match.upload.modified for match in self.matches)
        return Receipt(
            first.name.source,
            moment.isoformat(),
            any(match.name.late for match in self.matches),
            first.name.account,
            max(match.name.serial for match in self.matches),
            [digest_of_files(self.files.items())],
            self.records.rosters.current,
            reply_to=main.name.reply_to,
            members=list(first.student.members),
            stated=self.submitted.astimezone(self.records.zone).isoformat()
            if self.submitted
            else "",
            taken=datetime.now(UTC).isoformat(timespec="seconds"),
        )

    def write(self, folder: Path) -> None:
        folder.mkdir()
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        if self.submitted:
            write_timestamp(folder, self.submitted)


def place_latest(matches: Sequence[Match], folder: Path, records: Records) -> Verdict:
    """Put one student's latest attempt in `folder`, unless this class has a later one there."""
    student = matches[0].student
    there = current_attempt(records, student.id, folder)
    held = there.receipt if there and not records.is_from_another_class(there.receipt) else None
    if not student.members:
        _refuse_namesakes(matches, held)
    *earlier, latest = _in_order(matches, records)
    new = latest.receipt
    standing, row = held and held.standing, student.worksheet
    overtaken = bool(standing and row and standing.is_before(row))
    verdict = "unchanged" if _is_same(new, there, held) else _compare(new, held, overtaken)
    for attempt in [*earlier, latest] if verdict == "older" else earlier:
        keep_earlier(records, student.id, attempt.receipt, attempt.write)

    seen = [*(held.digests if held else ()), *(a.receipt.digests[-1] for a in earlier)]
    new = replace(new, digests=_ending_with(seen, new.digests[-1]))
    if verdict in ("new", "replaced"):
        if new.source == "Moodle":
            new.standing = standing.successor() if standing else records.undated(new)
        make_current(records, student.id, folder, new, latest.write)
    elif there and verdict == "unchanged":
        if latest.submitted and not there.time:
            write_timestamp(folder, latest.submitted)
        records.keep_receipt(student.id, _seen_again(there.receipt, new))
    return verdict


def _is_same(new: Receipt, there: Kept | None, held: Receipt | None) -> bool:
    """Whether these files are here already. A site's copy of another class's is new work."""
    if there is None or new.digests[-1] not in (*there.receipt.digests[-1:], there.digest):
        return False
    return held is not None or new.source == PLAIN_FILES


def _seen_again(held: Receipt, new: Receipt) -> Receipt:
    held = replace(held, roster=new.roster, left_as="")
    if new.source == held.source:
        held.members = new.members
        if new.serial >= held.serial:
            held.reply_to = new.reply_to
        held.moment, held.serial = max(held.moment, new.moment), max(held.serial, new.serial)
        # Canvas works out lateness afresh for each download, so an extension clears it.
        if new.moment == held.moment:
            held.late = new.late
    return held


def _notebook_folder(paths: list[tuple[str, ...]], assignment: str) -> tuple[str, ...]:
    def unlikeliness(path: tuple[str, ...]) -> tuple[bool, bool, int]:
        named = path[-1] == f"{assignment}.ipynb"
        return not NOTEBOOK_ENDING.search(path[-1]), not named, len(path)

    return min(paths, key=unlikeliness, default=("",))[:-1]


def _unused(folder: str, name: str, *taken: set[str]) -> str:
    """The path of `name` in `folder`, numbered if another file has it in any case."""
    path, number = folder + name, 0
    while any(path.casefold() in paths for paths in taken):
        number += 1
        path = f"{folder}{number}-{name}"
    return path


def _in_order(matches: Sequence[Match], records: Records) -> list[Attempt]:
    grouped: dict[tuple[str, str], list[Match]] = defaultdict(list)
    for match in matches:
        # Canvas keeps a notebook's name when it is uploaded again, or adds a copy number to it.
        redone = any(
            m.name.serial > match.name.serial > 0 and m.title == match.title for m in matches
        )
        grouped[match.name.source, str(match.name.serial) if redone else match.name.attempt].append(
            match
        )
    # A folder of the student's that holds no notebook is no attempt. It goes with those that do.
    plain = {key: group for key, group in grouped.items() if key[0] == PLAIN_FILES}
    loose = [key for key, group in plain.items() if not any(is_work(m.name.file) for m in group)]
    if len(loose) < len(plain):
        extras = [match for key in loose for match in grouped.pop(key)]
        for key in plain.keys() - loose:
            grouped[key] += extras
    attempts = [Attempt(group, records) for group in grouped.values()]
    by_serial = all(attempt.receipt.serial for attempt in attempts)

    def order(attempt: Attempt) -> tuple[int, str]:
        return (attempt.receipt.serial, "") if by_serial else (0, attempt.receipt.moment)

    attempts.sort(key=order)
    if len({a.receipt.digests[-1] for a in attempts if order(a) == order(attempts[-1])}) > 1:
        raise Unusable(f"{matches[0].student.id} has several attempts, and none is the latest")
    return attempts


def _refuse_namesakes(matches: Sequence[Match], held: Receipt | None) -> None:
    for source in {match.name.source for match in matches}:
        accounts = {match.name.account for match in matches if match.name.source == source}
        if held and held.source == source:
            accounts.add(held.account)
        accounts.discard("")  # A file that was placed by hand, before their number was known.
        if len(accounts) > 1:
            raise Unusable(
                f"{source} accounts {' and '.join(sorted(accounts))} both fit "
                f"{matches[0].student.id}; give {source}'s own list as the roster"
            )


def _compare(new: Receipt, held: Receipt | None, overtaken: bool) -> Verdict:
    """`overtaken` says that the worksheet knows of work that is later than what is held."""
    if held is None:
        return "new"
    if new.serial and held.serial:
        return "replaced" if new.serial > held.serial else "older"
    if overtaken and new.source == "Moodle" and new.moment >= held.moment:
        return "replaced"
    # Copying a file can renew its date, but not the time that a site gives for it.
    if new.digests[-1] in held.digests and new.source not in TIMED_SITES:
        return "older"
    if new.moment == held.moment:
        raise Unusable("it differs from the attempt already here, but has the same date")
    return "replaced" if new.moment > held.moment else "older"


def _ending_with(digests: Sequence[str], last: str) -> list[str]:
    return [*dict.fromkeys(digest for digest in digests if digest != last), last]
