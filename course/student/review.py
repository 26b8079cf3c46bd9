"""Bringing back what is due: sums with fresh numbers, exercises afresh, ideas from memory."""

from collections.abc import Collection
from datetime import date
from pathlib import Path

import ipywidgets as widgets
import nbformat
import numpy as np
from IPython.display import HTML, display
from nbformat import NotebookNode

from course.assignments import RELEASE, Assignment, assignments_in
from course.catalogue import all_drills, exercises_of, reflection_of
from course.labs.kit.controls import button
from course.student.controls import reveal_after, say, text, writing_box
from course.student.overview import advice
from course.student.practice import PracticePanel
from course.student.progress_file import read_progress
from course.student.schedule import REVIEW_FOLDER, due, record_review
from course.student.workspace import existing_work_folder
from course.support import markup
from course.support.files import write_atomically

HEADING = "### Exercise"


def review() -> None:
    """Show everything that is due today."""
    folder, today = existing_work_folder(None), date.today()
    progress = read_progress(folder)
    keys = due(progress, today)
    if not keys:
        display(markup.note_bundle(advice(progress, today)[0]), raw=True)
    for drill in all_drills().values():
        if f"drill:{drill.id}" in keys:
            display(PracticePanel([drill], np.random.default_rng()).widget)
    for assignment in assignments_in():
        if f"recall:{assignment.id}" in keys:
            display(recall_panel(assignment))
        again = [each.id for each in exercises_of(assignment) if f"exercise:{each.id}" in keys]
        if again:
            path = write_review_notebook(folder, assignment, again, today)
            link = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
            invitation = f'{len(again)} to do again from memory: <a href="{link.as_posix()}">'
            display(HTML(markup.panel(f"{invitation}{assignment.title}</a>")))


def recall_panel(assignment: Assignment) -> widgets.Widget:
    reflection, verdict = reflection_of(assignment), widgets.HTML()
    attempt = writing_box("Your explanation, from memory")

    def rate(right: bool) -> None:
        record_review(f"recall:{assignment.id}", right)
        say(verdict, "It will come back after a longer gap." if right else "It is due tomorrow.")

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


def write_review_notebook(
    folder: Path, assignment: Assignment, again: Collection[str], today: date
) -> Path:
    """A notebook with these exercises blank again, and the code they build on folded away."""
    path = folder / REVIEW_FOLDER / f"{today}-{assignment.id}.ipynb"
    if path.exists():
        return path
    notebook = nbformat.read(assignment.notebook(RELEASE), as_version=4)
    own = _own_sources(assignment.notebook(folder))
    cells = [
        nbformat.v4.new_markdown_cell(
            f"# Review: {assignment.title}\n\nChoose Run > Run All Cells first: the folded cells "
            "hold the set-up and your earlier answers. Then do each exercise from memory. "
            f"[The lesson](../{assignment.id}/{assignment.id}.ipynb) is there if you need it."
        )
    ]
    last = max(index for index, cell in enumerate(notebook.cells) if _name(cell) in again)
    for index, cell in enumerate(notebook.cells[: last + 1]):
        name = _name(cell)
        if name.removesuffix("-answer") in again:
            cells += [cell] if name in again else [*_prompt(notebook.cells[:index]), cell]
        elif cell.cell_type == "code" and (name.startswith("setup-") or name.endswith("-answer")):
            folded = {"jupyter": {"source_hidden": True}, "tags": ["raises-exception"]}
            cells.append(nbformat.v4.new_code_cell(own.get(name, cell.source), metadata=folded))
    notebook.cells = cells
    write_atomically(path, nbformat.writes(notebook).encode())
    return path


def _name(cell: NotebookNode) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def _own_sources(path: Path) -> dict[str, str]:
    if not path.exists():
        return {}
    return {_name(cell): cell.source for cell in nbformat.read(path, as_version=4).cells}


def _prompt(cells_before: list[NotebookNode]) -> list[NotebookNode]:
    """The text from the exercise's heading down to its answer cell."""
    texts = [cell for cell in cells_before if cell.cell_type == "markdown"]
    first, *rest = texts[max(i for i, cell in enumerate(texts) if HEADING in cell.source) :]
    return [nbformat.v4.new_markdown_cell(first.source[first.source.rindex(HEADING) :]), *rest]
