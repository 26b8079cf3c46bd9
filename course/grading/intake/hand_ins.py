"""Each attempt that a student has handed in, and what is known of when it came."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from course.grading.folder.submission import TIMESTAMP_FILE
from course.grading.intake.download import NOTEBOOK_ENDING
from course.grading.intake.kept import BY_HAND, Kept, as_chosen, current_attempt, earlier_attempts
from course.grading.intake.records import Receipt, Records
from course.grading.intake.worksheet import SUPERSEDED, Standing


@dataclass(frozen=True)
class HandIn:
    """Facts only: `marks.lateness` decides what they cost. Times are UTC with no zone attached."""

    folder: Path
    time: datetime | None = None
    time_problem: str = ""
    """Why `time` is missing, where there should have been one, and how to supply it."""
    site_says_late: bool | None = None
    """None where the site says nothing either way."""
    extended_until: datetime | None = None
    """An extension that the site has granted."""
    hold: str = ""
    """Why it cannot have a final mark, such as being a draft, and what would release it."""
    of_another_class: bool = False
    taken: datetime | None = None
    """When it was taken in."""


def hand_ins(records: Records, student: str, submitted: Path) -> list[HandIn]:
    """Oldest first. The last is the one in `submitted`, the student's folder there.

    Left out are other classes' attempts, and any that came after the one in `submitted`.
    """
    if not submitted.exists():
        return []
    there = current_attempt(records, student, submitted)
    if there is None:
        return [HandIn(submitted)]
    # Making up a receipt for work that has none reads all its files, so that is put off.
    if records.is_from_another_class(there.stored or Receipt(BY_HAND, moment="")):
        return [
            HandIn(
                submitted,
                *there.stamp,
                hold=_another_class(records, submitted),
                of_another_class=True,
            )
        ]
    earlier = [
        kept
        for kept in earlier_attempts(records, student)
        if any(NOTEBOOK_ENDING.search(path.name) for path in kept.files)
        and not records.is_from_another_class(kept.receipt)
    ]
    if not (earlier or there.stored):
        return [HandIn(submitted, *there.stamp)]
    chosen = as_chosen(records, student, there)
    attempts = [*_before(chosen, earlier, there.receipt.digests), chosen]
    return [_hand_in(kept, there) for kept in attempts]


def _before(chosen: Kept, earlier: list[Kept], seen: list[str]) -> list[Kept]:
    """Each different attempt that came before `chosen`, oldest first."""
    if not earlier:
        return []
    distinct = [chosen]
    for kept in sorted(earlier, key=lambda kept: (kept.time is None, kept.stored is None)):
        if not any(kept.digest == k.digest and kept.time in (None, k.time) for k in distinct):
            distinct.append(kept)
    orders: list[Callable[[Kept], Any]] = [
        lambda kept: kept.time,
        lambda kept: kept.receipt.serial or None,
        lambda kept: seen.index(kept.digest) if kept.digest in seen else None,
    ]
    for order in orders:
        if None not in map(order, distinct):
            return sorted((k for k in distinct[1:] if order(k) <= order(chosen)), key=order)
    # A file's date is too unsure to leave an attempt out by.
    return sorted(distinct[1:], key=lambda kept: kept.receipt.moment)


def _hand_in(kept: Kept, there: Kept) -> HandIn:
    """An extension is the student's, so the latest word on it holds for every attempt."""
    latest, is_latest = there.receipt.standing or Standing(), kept is there
    receipt, (time, problem) = kept.receipt, kept.stamp
    standing = receipt.standing or Standing()
    late = receipt.late if receipt.source == "Canvas" else standing.late
    if receipt.source == "Moodle" and not receipt.standing and receipt.late:
        late = True
    until = latest.extended_until
    extended_until = datetime.fromisoformat(until).replace(tzinfo=None) if until else None
    if late and not is_latest and time and extended_until and time <= extended_until:
        late = False
    by_hand = f"the time in {kept.folder / TIMESTAMP_FILE}, as in 2027-03-01 17:00:00 UTC."
    if not time and not problem:
        if is_latest and standing.time_problem:
            problem = f"{standing.time_problem} Or write {by_hand}"
        elif not is_latest and (standing.time_problem or there.time):
            problem = f"Nothing says when the earlier attempt came. Write {by_hand}"
    # Newer work on the site is no fault in an attempt that has since been replaced.
    hold = standing.hold if is_latest or standing.hold != SUPERSEDED else ""
    problem = problem or latest.extension_problem
    taken = datetime.fromisoformat(receipt.taken).replace(tzinfo=None) if receipt.taken else None
    return HandIn(kept.folder, time, problem, late, extended_until, hold, taken=taken)


def _another_class(records: Records, submitted: Path) -> str:
    folder = os.path.relpath(submitted, records.folder.parent.parent)
    return (
        "This work came under the roster of another term or section. If it should count in this "
        f"one, take it in again: `course grade {records.assignment} --from {folder}`."
    )
