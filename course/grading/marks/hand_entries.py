"""What becomes of what a person entered when the work, the questions or the class change.

None is ever deleted. One that may no longer fit waits to be confirmed, or is shelved.
"""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from course.grading.intake.rosters import Rosters
from course.grading.marks.ledger import ShelvedComment, ShelvedMark
from course.grading.marks.stored import Stored


def follow_work(
    stored: Stored, content: str, answers: dict[str, str], out_of: Mapping[str, float]
) -> None:
    """Move on to the work just graded. Any change puts every hand mark in doubt."""
    ledger = stored.ledger
    if content != ledger.content:
        for grade in stored.grades.values():
            grade.needs_manual_grade |= grade.by_hand
        for key in stored.comments:
            if answers.get(key) != ledger.answers.get(key):
                shelve_comment(stored, key)
        ledger.given_out_of, ledger.flags = {}, []
    ledger.content, ledger.answers = content, answers
    unshelve(stored, out_of)


def follow_flags(stored: Stored, flags: Sequence[str]) -> None:
    """A person's flag stays, and one who has cleared these very reasons is not asked again."""
    if not stored.flagged or stored.ledger.flagged_by_grading:
        cleared = [] if stored.flagged else stored.ledger.flags
        stored.set_flag(not set(flags) <= set(cleared), by_grading=True)
    stored.ledger.flags = list(flags)


def follow_maximum(stored: Stored, key: str, old: float, new: float) -> None:
    """3 out of 4 is neither 3 out of 2 nor 3 out of 8, until someone says so."""
    grade, given_out_of = stored.grades[key], stored.ledger.given_out_of
    if not grade.manual_score:
        return
    if not grade.needs_manual_grade:
        grade.needs_manual_grade, given_out_of[key] = True, old
    if given_out_of.get(key) == new:
        grade.needs_manual_grade = False
        del given_out_of[key]


def follow_class(stored: Stored, rosters: Rosters) -> None:
    """An extension does not go with a student who resits into the next term."""
    ledger = stored.ledger
    if rosters.is_another_class(ledger.roster):
        shelved = ledger.shelved_extensions
        if stored.extension:
            shelved[ledger.roster] = stored.extension.total_seconds()
        ours = next((name for name in shelved if not rosters.is_another_class(name)), None)
        stored.extension = timedelta(seconds=shelved.pop(ours)) if ours else None
    ledger.roster = rosters.current


def shelve_mark(stored: Stored, key: str, out_of: float) -> None:
    grade, ledger = stored.grades[key], stored.ledger
    given_out_of = ledger.given_out_of.pop(key, None)
    if grade.by_hand:
        scale = given_out_of if grade.needs_manual_grade else out_of
        shelved = ShelvedMark(grade.manual_score, grade.extra_credit, scale, ledger.content)
        ledger.shelved_marks[key] = shelved


def unshelve(stored: Stored, out_of: Mapping[str, float]) -> None:
    """Bring back the marks whose questions, and the comments whose answers, are there again."""
    ledger = stored.ledger
    for key in ledger.shelved_marks.keys() & stored.grades.keys():
        mark, grade = ledger.shelved_marks.pop(key), stored.grades[key]
        grade.manual_score, grade.extra_credit = mark.manual_score, mark.extra_credit
        grade.needs_manual_grade = mark.out_of is None or mark.content != ledger.content
        if mark.out_of is not None:
            follow_maximum(stored, key, mark.out_of, out_of[key])
    for shelved in ledger.shelved_comments[::-1]:
        comment = stored.comments.get(shelved.key)
        fits = shelved.answer == ledger.answers.get(shelved.key, "")
        if comment and fits and not comment.manual_comment:
            comment.manual_comment = shelved.text
            ledger.shelved_comments.remove(shelved)


def shelve_comment(stored: Stored, key: str) -> None:
    comment, ledger = stored.comments[key], stored.ledger
    if comment.manual_comment:
        shelved = ShelvedComment(key, comment.manual_comment, ledger.answers.get(key, ""))
        ledger.shelved_comments.append(shelved)
        comment.manual_comment = None
