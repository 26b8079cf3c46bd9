"""Bringing back what is due: sums with fresh numbers, exercises afresh, ideas from memory."""

from datetime import date

import ipywidgets as widgets
import numpy as np
from IPython.display import HTML, display

from course.errors import CourseError
from course.labs.kit.controls import button
from course.lesson import Reflection
from course.student.study.controls import (
    note_review,
    reveal_after,
    say,
    show_tool,
    text,
    writing_box,
)
from course.student.study.overview import link_to, review_advice
from course.student.study.practice import PracticePanel
from course.student.study.review_notebook import write_review_notebook
from course.student.study.standing import Standing
from course.student.work_folder.contents import Work, contents_of
from course.student.work_folder.progress_file import read_progress
from course.student.work_folder.workspace import existing_work_folder
from course.support import markup

RUN_AGAIN = "Run this cell to see what is due for review now."


def review() -> None:
    """Show everything that is due today."""
    folder = existing_work_folder(None)
    contents = contents_of(folder)
    standing = Standing(contents, read_progress(folder))
    if not (keys := standing.due):
        display(markup.note_bundle(review_advice(standing)), raw=True)
    for drill in contents.drills.values():
        if f"drill:{drill.id}" in keys:
            show_tool(PracticePanel([drill], np.random.default_rng()).widget, RUN_AGAIN)
    for unit in contents.units:
        if unit.reflection and f"recall:{unit.work.id}" in keys:
            show_tool(recall_panel(unit.work.id, unit.reflection), RUN_AGAIN)
        if again := [each.id for each in unit.exercises if f"exercise:{each.id}" in keys]:
            _invite(unit.work, again)


def _invite(work: Work, again: list[str]) -> None:
    links = []
    for notebook in work.notebooks:
        try:
            if path := write_review_notebook(work, notebook, again, date.today()):
                links.append(link_to(path, notebook.stem if work.notebooks[1:] else work.title))
        except CourseError as error:
            display(markup.note_bundle(f"{work.id}: {error}", markup.ORANGE), raw=True)
    if links:
        display(HTML(markup.panel(f"{len(again)} to do again from memory: {', '.join(links)}")))


def recall_panel(assignment_id: str, reflection: Reflection) -> widgets.Widget:
    verdict, label = widgets.HTML(), "Your explanation. It is not saved: next time is afresh too."
    attempt = writing_box(label)

    def rate(right: bool) -> None:
        # Only the first verdict is on what was remembered.
        for each in ratings:
            each.disabled = True
        say(verdict, note_review(f"recall:{assignment_id}", right))

    ratings = [button("I had it", lambda: rate(True)), button("I missed some", lambda: rate(False))]
    return widgets.VBox(
        [
            text(f"From memory, in one sentence: {reflection.idea}"),
            attempt,
            *reveal_after(attempt, "Compare", lambda: reflection.sentence),
            widgets.HBox(ratings),
            verdict,
        ]
    )
