"""A notebook in which some exercises are blank again, and the code they build on is folded away."""

from collections.abc import Collection
from datetime import date
from itertools import dropwhile
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course.cells import Cell, is_answer, is_check, is_optional, is_test, name_of
from course.copy_number import copy_in
from course.execution.notebooks.own_copy import prompt_of
from course.student.work_folder.contents import Work
from course.student.work_folder.editions import template_for
from course.student.work_folder.progress_file import REVIEW_FOLDER
from course.support.files import write_atomically


def write_review_notebook(
    work: Work, notebook: Path, again: Collection[str], today: date
) -> Path | None:
    """Of those exercises that this one of the student's notebooks has, if it has any."""
    title = work.id if len(work.notebooks) == 1 else f"{work.id}-{notebook.stem}"
    path = work.folder.parent / REVIEW_FOLDER / f"{today}-{title}.ipynb"
    written = work.cells_of(notebook)
    template = template_for(notebook).for_copy(copy_in(cell["source"] for cell in written).number)
    checks = [i for i, c in enumerate(template.cells) if is_check(c) and name_of(c) in again]
    if not checks or path.exists():
        return path if checks else None
    cells = [
        new_markdown_cell(
            f"# Review: {work.title}\n\nChoose Run > Run All Cells first: the folded cells "
            "hold the set-up and your earlier answers. Then do each exercise from memory. "
            f"[The lesson](../{quote(f'{work.id}/{notebook.name}')}) is there if you need it."
        )
    ]
    if template.files:
        cells.append(_folded(f"import course\n\ncourse.reviewing({work.id!r})"))
    own = {name_of(cell): cell["source"] for cell in written}
    for index, cell in enumerate(template.cells[: checks[-1] + 1]):
        if index in checks:
            cells.append(_as_released(cell))
        elif is_answer(cell) and name_of(cell).removesuffix("-answer") in again:
            cells += [*_question(template.cells[:index]), _as_released(cell)]
        elif cell["cell_type"] == "code" and not (is_test(cell) or is_optional(cell)):
            cells.append(_folded(own.get(name_of(cell)) or cell["source"]))
    review = new_notebook(cells=cells, metadata=nbformat.from_dict(template.metadata))
    write_atomically(path, nbformat.writes(review).encode())
    return path


def _question(cells_before: list[Cell]) -> list[NotebookNode]:
    """An exercise's text, with any demonstration within it: that draws what it asks about."""
    prose = {cell["id"]: cell for cell in prompt_of(cells_before)}
    return [
        _as_released(prose[cell["id"]]) if cell["id"] in prose else _folded(cell["source"])
        for cell in dropwhile(lambda cell: cell["id"] not in prose, cells_before)
        if cell["id"] in prose or is_optional(cell)
    ]


def _folded(source: str) -> NotebookNode:
    folded = {"jupyter": {"source_hidden": True}, "tags": ["raises-exception"]}
    return new_code_cell(source, metadata=folded)


def _as_released(cell: Cell) -> NotebookNode:
    unrun: Cell = {"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else {}
    return nbformat.from_dict(cell | unrun)
