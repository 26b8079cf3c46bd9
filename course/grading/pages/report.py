"""One page on how the class did, what to teach again, and whose work is alike."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass

from course.checking.result import Result
from course.errors import CourseError
from course.grading.marks.marksheet import Marksheet
from course.grading.marks.scheme import Item
from course.grading.marks.totals import Entry, Mark
from course.grading.pages.copying import copying_section
from course.grading.pages.rendering import render

MOST_MISCONCEPTIONS = 10
BANDS = 10
UNDIAGNOSED = {"", "wrong-value", "crashed", "unusable", "left-blank"}
"""The ids that checks give to a failure whose cause they cannot name."""


@dataclass(frozen=True)
class Misconception:
    students: int
    title: str
    explanation: str
    section: str


@dataclass(frozen=True)
class ExerciseFigures:
    title: str
    out_of: float
    pass_rate: float | None
    mean: float | None
    not_attempted: int
    crashed: int
    awaiting: int


def report_page(sheet: Marksheet, entries: list[Entry], made_from: str) -> str:
    scores = [entry.so_far for entry in entries if entry.so_far is not None]
    if not scores:
        raise CourseError(
            f"No submission of {sheet.assignment} has up-to-date marks. "
            f"Run `course grade {sheet.assignment}`."
        )
    marks = [mark for entry in entries for mark in entry.marks if not mark.excused]
    failures = [
        (mark.title, mark.result)
        for mark in marks
        if mark.result and mark.result.status not in ("right", "not attempted")
    ]
    bands = Counter(min(BANDS - 1, int(BANDS * score / (sheet.out_of or 1))) for score in scores)
    return render(
        "report.html",
        title=sheet.title,
        made_from=made_from,
        out_of=sheet.out_of,
        statuses=Counter(entry.status for entry in entries),
        scores=scores,
        median=statistics.median(scores),
        mean=statistics.fmean(scores),
        provisional=len(scores) - sum(entry.total is not None for entry in entries),
        stale=sum(entry.stale for entry in entries),
        bands=[bands[band] for band in range(BANDS)],
        exercises=[_figures(item, [m for m in marks if m.id == item.id]) for item in sheet.items],
        misconceptions=_commonest(failures),
        crashes=_crashes(entries),
        copying=copying_section(sheet, entries),
        undiagnosed=sum(result.mistake in UNDIAGNOSED for _, result in failures),
    )


def _figures(item: Item, marks: list[Mark]) -> ExerciseFigures:
    scores = [mark.score for mark in marks if mark.score is not None]
    return ExerciseFigures(
        item.title,
        item.out_of,
        pass_rate=statistics.fmean(score >= item.out_of for score in scores) if scores else None,
        mean=statistics.fmean(scores) if scores else None,
        not_attempted=sum(mark.verdict == "not attempted" for mark in marks),
        crashed=sum(mark.verdict == "crashed" for mark in marks),
        awaiting=len(marks) - len(scores),
    )


def _crashes(entries: list[Entry]) -> list[tuple[str, str, list[str]]]:
    """Each exercise's errors with their lines, and the students who met them, commonest first."""
    students = defaultdict(list)
    for entry in entries:
        for mark in entry.marks:
            if mark.result and mark.result.status == "crashed":
                students[mark.title, mark.result.cause].append(entry.student.id)
    return sorted(((*crash, who) for crash, who in students.items()), key=lambda row: -len(row[2]))


def _commonest(failures: list[tuple[str, Result]]) -> list[Misconception]:
    alike: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for title, result in failures:
        if result.mistake not in UNDIAGNOSED:
            alike[title, result.mistake].append(result)
    found = []
    for (title, _), results in alike.items():
        explanation = statistics.mode(result.likely for result in results)
        section = statistics.mode(result.section for result in results)
        found.append(Misconception(len(results), title, explanation, section))
    return sorted(found, key=lambda item: -item.students)[:MOST_MISCONCEPTIONS]
