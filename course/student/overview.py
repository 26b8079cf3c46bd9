"""What is passed, what is due and where to go next, for the terminal and the start page."""

import html
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from course.assignments import Assignment, assignments_in
from course.catalogue import exercises_of
from course.checking import Exercise
from course.student.progress_file import Progress, read_progress
from course.student.schedule import due
from course.student.workspace import existing_work_folder
from course.support import markup


@dataclass(frozen=True)
class Standing:
    assignment: Assignment
    total: int
    remaining: list[Exercise]

    @property
    def passed(self) -> int:
        return self.total - len(self.remaining)


def standings(progress: Progress) -> list[Standing]:
    return [
        Standing(
            assignment,
            len(exercises := exercises_of(assignment)),
            [each for each in exercises if progress.scores.get(each.id, 0) < each.points],
        )
        for assignment in assignments_in()
    ]


def advice(progress: Progress, today: date) -> list[str]:
    count = len(due(progress, today))
    if count:
        review = f"Due for review: {count}. Run `course.review()` on the start page."
    elif progress.reviews:
        soonest = min(review.due for review in progress.reviews.values())
        review = f"Nothing is due for review until {soonest}."
    else:
        review = "Nothing is due for review."
    for standing in standings(progress):
        if standing.remaining:
            exercise, where = standing.remaining[0], standing.assignment.id
            return [review, f'Next: "{exercise.title}", in {where} under "{exercise.section}".']
    return [review, "Every exercise is passed. Run `course check` on each notebook, and hand in."]


def print_progress(folder: Path | None) -> None:
    print(_as_text(read_progress(existing_work_folder(folder))))


def progress() -> None:
    """Show what you have passed, what is due for review and where to go next."""
    from IPython.display import display

    saved = read_progress(existing_work_folder(None))
    display({"text/html": _as_html(saved), "text/plain": _as_text(saved)}, raw=True)


def _as_text(saved: Progress) -> str:
    rows = [
        f"{each.assignment.id:<20} [{'#' * (20 * each.passed // each.total):.<20}] "
        f"{each.passed:>2} of {each.total} passed"
        for each in standings(saved)
    ]
    return "\n".join([*rows, "", *advice(saved, date.today())])


def _as_html(saved: Progress) -> str:
    rows = "".join(
        f'<tr><td style="text-align:left"><a href="{each.assignment.notebook(Path()).as_posix()}">'
        f"{number}. {html.escape(each.assignment.title)}</a></td>"
        f'<td><progress value="{each.passed}" max="{each.total}"></progress></td>'
        f"<td>{each.passed} of {each.total} passed</td></tr>"
        for number, each in enumerate(standings(saved), start=1)
    )
    summary = markup.panel(markup.to_html("\n".join(advice(saved, date.today()))))
    return f'<table style="margin-left:0;font-size:1em">{rows}</table>{summary}'
