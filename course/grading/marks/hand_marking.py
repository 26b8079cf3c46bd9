"""Saving what a marker enters: one field at a time, and never over something they have not seen."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from course.errors import CourseError
from course.grading.marks.marksheet import Marksheet
from course.grading.marks.stored import Grade, Stored
from course.support.digests import digest_of
from course.support.text import storable

Field = Literal["mark", "extra", "comment", "flag"]
NUMBER = re.compile(r"-?(\d+[.,]?\d*|[.,]\d+)")


@dataclass(frozen=True)
class Change:
    field: Field
    key: str
    """The cell's key. The flag has none."""
    value: str
    """As it was typed. For the flag, any text raises it."""
    seen: list[str]
    """What the page last showed as saved, and whatever it has sent since without an answer."""
    work: str
    """The `ledger.content` of the attempt on the page."""
    out_of: float | None
    """The question's maximum on the page."""


class Refusal(CourseError):
    """A change that was not saved. Its `kind` says what the marker can do about that."""

    def __init__(self, kind: Literal["invalid", "conflict", "outdated", "stale"], why: str) -> None:
        super().__init__(why)
        self.kind = kind


def saved_values(stored: Stored) -> dict[tuple[Field, str], str]:
    """Every field's text. A raised flag's stands for its reasons, so none is cleared unread."""
    ledger = stored.ledger
    reasons = digest_of(ledger.flags, ledger.flagged_by_grading, ledger.content)
    values: dict[tuple[Field, str], str] = {("flag", ""): reasons if stored.flagged else ""}
    for key, grade in stored.grades.items():
        values["mark", key] = _as_text(grade.manual_score)
        values["extra", key] = _as_text(grade.extra_credit)
    for key, comment in stored.comments.items():
        values["comment", key] = comment.manual_comment or ""
    return values


def save(sheet: Marksheet, student: str, change: Change) -> None:
    """Compare and set in one transaction, or raise `Refusal`. Sending it twice does no harm."""
    stale = sheet.entry(student).stale
    with sheet.changing(student) as submissions:
        stored = submissions[student]
        current = saved_values(stored).get((change.field, change.key))
        if current is None:
            raise Refusal("outdated", "This question has been removed.")
        if change.field == "flag":
            if current and not change.value and current not in change.seen:
                raise Refusal("conflict", "The reasons for the flag have changed. Read them first.")
            stored.set_flag(bool(change.value))
            return
        if stale:
            raise Refusal("stale", "This work has to be graded first.")
        if change.work != stored.ledger.content:
            raise Refusal("outdated", "Another attempt has been graded since you read this work.")

        value, *seen = (_tidied(change.field, text) for text in (change.value, *change.seen))
        if change.field != "comment":
            _check_number(sheet, stored.grades[change.key], change, value)
        if current not in (value, *seen):
            there = f"it is now “{current}”" if current else "it is now empty"
            raise Refusal("conflict", f"Someone else has changed this: {there}.")
        _set(stored, change, value)


def _check_number(sheet: Marksheet, grade: Grade, change: Change, value: str) -> None:
    # From the gradebook, where it cannot change before the transaction ends.
    out_of = sheet.gradebook.find_grade_by_id(grade.id).max_score
    if change.out_of != out_of:
        raise Refusal("outdated", f"The question's maximum has changed to {out_of:g}.")
    most = out_of if change.field == "mark" else sheet.out_of
    if value and not (NUMBER.fullmatch(value) and 0 <= float(value) <= most):
        raise Refusal("invalid", f"Enter a number from 0 to {most:g}.")


def _set(stored: Stored, change: Change, value: str) -> None:
    if change.field == "comment":
        stored.comments[change.key].manual_comment = value or None
        return
    grade, number = stored.grades[change.key], float(value) if value else None
    if change.field == "mark":
        grade.manual_score = number
    else:
        grade.extra_credit = number
    # Extra credit says nothing about a mark that is in doubt.
    if change.field == "mark" or grade.manual_score is None:
        grade.needs_manual_grade = grade.manual_score is None and grade.auto_score is None
        stored.ledger.given_out_of.pop(change.key, None)


def _tidied(field: Field, typed: str) -> str:
    """The text as it would be saved: " 2,50" is "2.5". What is no number stays as it is."""
    if field == "comment":
        return storable(typed)
    typed = unicodedata.normalize("NFKC", typed).strip()
    return _as_text(float(typed.replace(",", "."))) if NUMBER.fullmatch(typed) else typed


def _as_text(number: float | None) -> str:
    return "" if number is None else f"{number:z.6f}".rstrip("0").rstrip(".")
