"""What is passed, what is due and where to go next, for the terminal and for a notebook's cell."""

import html
import os
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

from course.student.study.standing import Standing
from course.student.work_folder.contents import contents_of
from course.student.work_folder.progress_file import read_progress
from course.student.work_folder.workspace import existing_work_folder
from course.support import markup


def print_progress(folder: Path | None) -> None:
    print(_as_text(_standing_in(folder)))


def progress() -> None:
    """Show what you have passed, what is due for review and where to go next."""
    from IPython.display import display

    standing = _standing_in(None)
    display({"text/html": _as_html(standing), "text/plain": _as_text(standing)}, raw=True)


def review_advice(standing: Standing) -> str:
    if standing.due:
        return f"Due for review: {len(standing.due)}. They are on the home page."
    until = f" until {standing.next_review}" if standing.next_review else ""
    return f"Nothing is due for review{until}."


def link_to(path: Path, text: str) -> str:
    """An HTML link from a notebook in the current folder."""
    address = quote(Path(os.path.relpath(path)).as_posix())
    return f'<a href="{address}">{html.escape(text)}</a>'


def _standing_in(given: Path | None) -> Standing:
    folder = existing_work_folder(given)
    return Standing(contents_of(folder), read_progress(folder))


def _advice(standing: Standing) -> list[str]:
    troubles = [
        f"{each.unit.work.id}: {each.unit.trouble} Rename a damaged file, and `course start` "
        "replaces it."
        for each in standing.units
        if each.unit.trouble
    ]
    step = "Every exercise that is counted is done. Hand each one in from the home page."
    if task := standing.next:
        place = f' under "{task.section}"' if task.section else ""
        step = f'Next: "{task.title}", in {task.unit.work.id}{place}.'
    return [*troubles, review_advice(standing), step]


def _as_text(standing: Standing) -> str:
    rows, width = [], max([20, *(len(each.unit.work.id) for each in standing.units)])
    for each in standing.units:
        total = len(each.exercises)
        bar = (
            f"[{'#' * (20 * each.passed // total):.<20}] {' ' * (each.passed < 10)}"
            if total
            else ""
        )
        rows.append(f"{each.unit.work.id:<{width}} {bar}{each.words}")
    return "\n".join([*rows, "", *_advice(standing)])


def _as_html(standing: Standing) -> str:
    rows = ""
    for each in standing.units:
        work, total = each.unit.work, len(each.exercises)
        number = "" if work.number is None else f"{work.number}. "
        link = link_to(work.notebooks[0], f"{number}{work.title}")
        bar = f'<progress value="{each.passed}" max="{total}"></progress>' if total else ""
        rows += f'<tr><td style="text-align:left">{link}</td><td>{bar}</td>'
        rows += f"<td>{markup.to_html(each.words)}</td></tr>"
    # The notebook saves this, and shows it again on any later day.
    when = f"As it stood on {datetime.now():%Y-%m-%d at %H:%M}. The home page is always current."
    summary = markup.panel(markup.to_html("\n".join([*_advice(standing), when])))
    return f'<table style="margin-left:0;font-size:1em">{rows}</table>{summary}'
