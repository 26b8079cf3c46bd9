"""Telling which handed-out notebook a file is a copy of, since students rename their files."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from course.assignments import Assignment
from course.cells import CHECK_CALL, Cell, is_check, load_notebook, name_of, role_of, text_digest
from course.errors import CourseError
from course.execution.notebooks.saved_notebook import SavedNotebook


def likeness(saved: SavedNotebook, cells: Sequence[Cell]) -> float:
    """The share of the notebook's marked cells that the copy has, by id or by text."""
    present = {cell.claim for cell in saved.cells} | {text_digest(c.source) for c in saved.cells}
    text = "".join(cell.source for cell in saved.cells)
    marked = [cell for cell in cells if role_of(cell)] or cells

    def is_there(cell: Cell) -> bool:
        if is_check(cell):
            return f'check("{name_of(cell)}"' in text
        # One starter is much like another.
        same_text = not role_of(cell).get("solution") and text_digest(cell["source"]) in present
        return name_of(cell) in present or same_text

    return sum(map(is_there, marked)) / (len(marked) or 1)


def original_of(saved: SavedNotebook, file: Path, among: Iterable[Assignment]) -> Path | None:
    """The notebook that `file` is most like, if any. Its name and folder settle a tie."""

    def evidence(original: Path) -> tuple[float, int]:
        try:
            cells = load_notebook(original)["cells"]
        except CourseError:
            return 0, False
        same_name = original.stem in file.name
        if not _shares_questions(saved, cells, same_name):
            return 0, False
        same_folder = original.parent.name == file.absolute().parent.name
        return likeness(saved, cells) + same_name / 100, same_folder

    originals = {path: evidence(path) for each in among for path in each.notebooks}
    best = max(originals, key=originals.__getitem__, default=None)
    return best if best and originals[best][0] else None


def _shares_questions(saved: SavedNotebook, cells: Sequence[Cell], same_name: bool) -> bool:
    """Whether half the questions of the shorter are in both. Any notebook may have our set-up."""
    questions = [cell for cell in cells if role_of(cell).get("grade")]
    theirs = [c for c in saved.cells if c.points is not None or CHECK_CALL.match(c.source)]
    if not (questions and theirs):
        answers = [cell for cell in cells if role_of(cell).get("solution")]
        return same_name or likeness(saved, questions + answers) > 0
    shared = round(likeness(saved, questions) * len(questions))
    return 2 * shared >= min(len(questions), len(theirs))
