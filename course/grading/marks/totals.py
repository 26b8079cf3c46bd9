"""The one place where a student's total is worked out, or withheld with the reason."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from course.checking.result import Result
from course.grading.intake.roster import Student
from course.grading.marks.outcome import Outcome, SubmissionStatus
from course.grading.marks.scheme import Item, Scheme
from course.grading.marks.stored import Grade, Stored
from course.support.digests import digest_of

ROUNDING = 1e-6


@dataclass(frozen=True)
class Mark(Item):
    score: float | None
    """With any extra credit. None while it awaits marking, or if it is excused."""
    auto_score: float | None = None
    extra_credit: float = 0
    by_hand: bool = False
    result: Result | None = field(default=None, repr=False)
    """On the scale of `out_of`. A digest of an entry has its outcome's seal in place of these."""
    excused: bool = False
    """The student's copy did not have it, so it is left out and the rest are scaled up."""
    doubt: str = ""
    """Why the mark given by hand does not count until it is confirmed."""

    @property
    def awaiting(self) -> bool:
        return self.score is None and not self.excused

    @property
    def verdict(self) -> str:
        if self.excused:
            return "not in your copy"
        if self.awaiting:
            return "awaiting marking"
        if self.by_hand:
            return "marked by your instructor"
        return self.result.status if self.result else "" if self.score else "not attempted"


@dataclass
class Entry:
    student: Student
    out_of: float
    status: SubmissionStatus = "missing"
    problems: list[str] = field(default_factory=list)
    """Why the total is withheld, other than for answers that nobody has marked yet."""
    notes: list[str] = field(default_factory=list)
    """How the total came about, where that is unusual. The student sees these too."""
    repairs: list[str] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    comments: dict[str, str] = field(default_factory=dict)
    """By cell key."""
    so_far: float | None = None
    """After any late penalty. None if there are no current results."""
    earned: dict[str, float] = field(default_factory=dict)
    """By notebook, before any penalty."""
    penalties: dict[str, float] = field(default_factory=dict)
    """By notebook."""
    submitted: datetime | None = None
    late: str = ""
    stale: bool = False
    """It has to be graded, or graded again."""
    files: list[str] = field(default_factory=list)
    basis: str = ""
    """A digest of all that the mark rests on, hand marks apart."""
    outcome: Outcome | None = field(default=None, repr=False, compare=False)
    """What the marks were worked out from."""

    @property
    def awaiting(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.awaiting]

    @property
    def penalty(self) -> float:
        return sum(self.penalties.values())

    @property
    def total(self) -> float | None:
        """The final mark, if there is one yet."""
        return self.so_far if self.status == "graded" else None


def marks_for(scheme: Scheme, outcome: Outcome, stored: Stored) -> list[Mark]:
    results = {result.exercise: result for result in outcome.results}
    return [_mark(item, results.get(item.id), outcome, stored) for item in scheme.items]


def add_up(
    entry: Entry,
    marks: list[Mark],
    outcome: Outcome,
    stored: Stored,
    penalty: Callable[[float], float],
) -> None:
    """Fill in the entry's marks, total and status. `penalty` gives what a score loses."""
    automatic = [(mark.key, mark.out_of, mark.auto_score) for mark in marks]
    entry.basis = digest_of(automatic, penalty(entry.out_of), outcome.work, outcome.not_in_copy)
    entry.marks = [mark for mark in marks if mark.out_of or mark.extra_credit]
    entry.comments = {k: c.manual_comment for k, c in stored.comments.items() if c.manual_comment}
    entry.outcome, entry.repairs, entry.files = outcome, outcome.repairs, outcome.files
    entry.problems += [f"{mark.id}: {mark.doubt}" for mark in entry.marks if mark.doubt]
    if stored.flagged:
        by_person = not stored.ledger.flagged_by_grading
        entry.problems += ["Flagged in Formgrader."] * by_person + outcome.flags

    scale = _scale(entry)
    earned = defaultdict[str, float](float)
    for mark in entry.marks:
        if mark.score is not None:
            earned[mark.notebook] += (mark.score - mark.extra_credit) * scale + mark.extra_credit
    entry.earned = dict(earned)
    # As in nbgrader, the plugin is asked about each notebook.
    entry.penalties = {notebook: penalty(score) for notebook, score in earned.items()}
    entry.so_far = round(sum(earned.values()) - entry.penalty, 6)
    entry.status = "needs review" if entry.problems or entry.awaiting else "graded"
    # Unreadable work has a mark only once the instructor has given every part of it by hand.
    if outcome.status == "unreadable" and entry.status != "graded":
        entry.status, entry.problems = "unreadable", outcome.flags
        entry.marks, entry.so_far, entry.penalties = [], None, {}


def _mark(item: Item, result: Result | None, outcome: Outcome, stored: Stored) -> Mark:
    grade = stored.grades.get(item.key) or Grade("")
    given = result.score if result and result.in_points and item.out_of else 0
    result = result and result.out_of(item.out_of)
    auto = result.score if result else 0 if item.key in outcome.blank or not item.out_of else None
    if too_many := given > item.out_of + ROUNDING:
        auto = None
    manual = grade.manual_score if item.out_of else None
    base, extra = auto if manual is None else manual, grade.extra_credit or 0
    doubt = _doubt(item, grade, stored) if grade.by_hand and base is not None else ""
    if too_many and manual is None:
        doubt = f"The test gave {given:g} points, of {item.out_of:g}. Mend it, or mark it by hand."
    excused = item.key in outcome.not_in_copy and not grade.by_hand
    score = None if base is None or doubt or excused else base + extra
    return Mark(
        **vars(item),
        score=score,
        auto_score=auto,
        extra_credit=extra,
        by_hand=grade.by_hand,
        result=None if excused else result,
        excused=excused,
        doubt=doubt,
    )


def _doubt(item: Item, grade: Grade, stored: Stored) -> str:
    mark, old = grade.manual_score or 0, stored.ledger.given_out_of.get(item.key)
    if grade.needs_manual_grade and old is not None:
        return f"The mark of {mark:g} was given out of {old:g}, and is now out of {item.out_of:g}."
    if grade.needs_manual_grade:
        return "The mark was given for an earlier attempt."
    if item.out_of and not 0 <= mark <= item.out_of:
        return f"The mark of {mark:g} is not between 0 and {item.out_of:g}."
    return ""


def _scale(entry: Entry) -> float:
    """What brings the exercises in the student's copy up to the whole assignment's points."""
    excused = [mark for mark in entry.marks if mark.excused]
    if not excused:
        return 1
    in_copy = entry.out_of - sum(mark.out_of for mark in excused)
    if in_copy <= 0:
        entry.problems.append("The student's copy has none of the questions that are now set.")
        return 1
    entry.notes.append(
        f"Added after this copy was made, and left out: {', '.join(m.id for m in excused)}. "
        f"The other {in_copy:g} points are scaled to {entry.out_of:g}."
    )
    return entry.out_of / in_copy
