"""What is passed, what is due and where to go next, for the terminal and the start page."""

import html
import os
from datetime import date
from pathlib import Path
from urllib.parse import quote

from course.checking import Exercise
from course.student.work_folder.contents import Contents, Unit, contents_of
from course.student.work_folder.progress_file import Progress, read_progress
from course.student.work_folder.workspace import existing_work_folder
from course.support import markup


def print_progress(folder: Path | None) -> None:
    folder = existing_work_folder(folder)
    print(_as_text(contents_of(folder), read_progress(folder)))


def progress() -> None:
    """Show what you have passed, what is due for review and where to go next."""
    from IPython.display import display

    folder = existing_work_folder(None)
    state = contents_of(folder), read_progress(folder)
    display({"text/html": _as_html(*state), "text/plain": _as_text(*state)}, raw=True)


def review_advice(contents: Contents, saved: Progress) -> str:
    dates = [saved.reviews[key].due for key in contents.review_keys & saved.reviews.keys()]
    if count := sum(due <= str(date.today()) for due in dates):
        return f"Due for review: {count}. Run `course.review()` on the start page."
    return f"Nothing is due for review{f' until {min(dates)}' if dates else ''}."


def link_to(path: Path, text: str) -> str:
    """An HTML link from a notebook in the current folder."""
    address = quote(Path(os.path.relpath(path)).as_posix())
    return f'<a href="{address}">{html.escape(text)}</a>'


def _remaining(unit: Unit, saved: Progress) -> list[Exercise]:
    return [each for each in unit.exercises if saved.scores.get(each.id, 0) < each.points]


def _standing(unit: Unit, saved: Progress) -> tuple[int, int, str]:
    """How many exercises are passed, out of how many, and the same in words."""
    total = len(unit.exercises)
    passed = total - len(_remaining(unit, saved))
    if total:
        recorded = any(q.is_recorded() for each in unit.exercises for q in each.questions)
        return passed, total, f"{passed:>2} of {total} passed{' or recorded' * recorded}"
    return 0, 0, "see below" if unit.trouble else f"run `course check {unit.work.id}`"


def _advice(contents: Contents, saved: Progress) -> list[str]:
    troubles = [
        f"{unit.work.id}: {unit.trouble} Rename a damaged file, and `course start` replaces it."
        for unit in contents.units
        if unit.trouble
    ]
    steps = (
        f'Next: "{exercise.title}", in {unit.work.id} under "{exercise.section}".'
        for unit in contents.units
        for exercise in _remaining(unit, saved)
    )
    done = "Every exercise that is counted is done. Run `course check` on each, and hand in."
    return [*troubles, review_advice(contents, saved), next(steps, done)]


def _as_text(contents: Contents, saved: Progress) -> str:
    rows, width = [], max([20, *(len(unit.work.id) for unit in contents.units)])
    for unit in contents.units:
        passed, total, words = _standing(unit, saved)
        bar = f"[{'#' * (20 * passed // total):.<20}] " if total else ""
        rows.append(f"{unit.work.id:<{width}} {bar}{words}")
    return "\n".join([*rows, "", *_advice(contents, saved)])


def _as_html(contents: Contents, saved: Progress) -> str:
    rows = ""
    for unit in contents.units:
        passed, total, words = _standing(unit, saved)
        number = "" if unit.work.number is None else f"{unit.work.number}. "
        link = link_to(unit.work.notebooks[0], f"{number}{unit.work.title}")
        bar = f'<progress value="{passed}" max="{total}"></progress>' if total else ""
        rows += f'<tr><td style="text-align:left">{link}</td><td>{bar}</td>'
        rows += f"<td>{markup.to_html(words.strip())}</td></tr>"
    summary = markup.panel(markup.to_html("\n".join(_advice(contents, saved))))
    return f'<table style="margin-left:0;font-size:1em">{rows}</table>{summary}'
