"""Turning the file that holds a student's notebook into the file that an update leaves."""

import contextlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import nbformat
from nbformat.sign import NotebookNotary

from course.cells import give_ids, has_released_text, is_locked, text_digest, texts_of
from course.copy_number import copy_in
from course.errors import CourseError
from course.execution.notebooks.own_copy import misfits
from course.execution.notebooks.saved_notebook import read_notebook
from course.execution.notebooks.stamp import Earlier, make_stamp, stamp_in
from course.execution.notebooks.template import Template
from course.execution.python.moved_names import update_names
from course.student.work_folder.merge import merge
from course.support.markup import WIDGET_MIME_TYPE

# The start page and the recap as 0.1.0 copied them. Later copies carry their own digests.
FIRST_PAGES = {
    "recap.ipynb": {"recap": "240d3643cd"},
    "start-here.ipynb": {
        "welcome": "d8d68f52ed",
        "progress": "cfce03e28e",
        "about-review": "7b39ba3146",
        "review": "38545d6dc9",
        "about-practice": "ccfe04d7f4",
        "practice": "ae87014682",
        "handing-in": "1fb58a6407",
    },
}


def fresh_page(page: Path, release: str) -> bytes:
    """A copy of a notebook that has no history of releases, stamped with what it was copied as."""
    notebook = _read(page.read_bytes())
    give_ids(notebook)
    notebook.metadata["course"] = {"release": release, "cells": texts_of(notebook.cells)}
    return _as_file(notebook)


def with_own_questions(content: bytes, original: Path, copy: str) -> bytes:
    """A fresh copy of `original`, with the numbers and the order of options that `copy` gives."""
    notebook = _read(content)
    _make_own(notebook, original, copy)
    return _as_file(notebook)


def _make_own(notebook: nbformat.NotebookNode, original: Path, copy: str) -> None:
    template = Template.released(original)
    # Or the student would be shown one question, and marked on another.
    for fault in misfits(template.cells, template.exercises, [copy]).values():
        raise CourseError(f"It cannot be given your own questions. Tell your instructor: {fault}")
    for cell, own in zip(notebook.cells, template.for_copy(copy).cells, strict=True):
        cell.source = own["source"]


def updated(
    content: bytes, original: Path, release: str, copy_of: Path | None = None
) -> tuple[bytes, list[str]]:
    """The student's notebook merged with the released one, and what to tell them about it.

    `copy_of` is the notebook that theirs began as, where the released one does not know of it.
    """
    saved, notebook, fresh = read_notebook(content), _read(content), _read(original.read_bytes())
    give_ids(fresh)
    if copy := copy_in(cell.source for cell in saved.cells).number:
        _make_own(fresh, original, copy)
    stamp = stamp_in(fresh)
    copied = stamp_in(notebook).get("cells")
    if copy_of:
        copied = texts_of(_read(copy_of.read_bytes()).cells)
    elif not (stamp or isinstance(copied, dict)):
        copied = FIRST_PAGES.get(original.name)
    if stamp and not isinstance(copied, dict):
        earlier = Earlier.read(stamp)
    else:
        history = {saved.release: copied} if copied else {}
        earlier = Earlier.read(make_stamp(release, texts_of(fresh.cells), history))
    stamp = stamp or {"release": release, "cells": texts_of(fresh.cells)}
    merged = merge(notebook.cells, saved, fresh.cells, earlier)
    if not merged.recognised:
        raise CourseError("None of its cells is the course's.")
    if "widgets" not in notebook.metadata:  # Where some editors keep what a widget needs.
        for cell in merged.cells:
            _drop_dead_widgets(cell)
    metadata = fresh.metadata | notebook.metadata | {"course": stamp}
    new = nbformat.from_dict(
        {**notebook, "cells": merged.cells, "metadata": metadata, "nbformat_minor": 5}
    )
    return _as_trusted_as(content, new), merged.changes


def _drop_dead_widgets(cell: dict[str, Any]) -> None:
    """Earlier versions saved them with no still copy to hide them, so they open as errors."""
    outputs = cell.get("outputs")
    if isinstance(outputs, list) and "course-still" not in str(outputs):
        cell["outputs"] = [each for each in outputs if WIDGET_MIME_TYPE not in str(each)]


def with_imports_moved(content: bytes) -> bytes:
    notebook = _read(content)
    update_names(notebook.cells)
    return _as_trusted_as(content, notebook)


def is_another_edition(content: bytes, originals: Iterable[Path]) -> bool:
    """Whether a copy with no stamp has a read-only cell that was released, but never by us."""
    known: set[str] = set()
    for original in originals:
        notebook = _read(original.read_bytes())
        known.update(
            texts_of(notebook.cells).values(), *Earlier.read(stamp_in(notebook)).texts.values()
        )
    locked = filter(is_locked, _read(content).cells)
    strangers = [cell for cell in locked if text_digest(cell.source) not in known]
    # A student's edit does not match the checksum that the cell was released with.
    return any(map(has_released_text, strangers))


def _read(content: bytes) -> nbformat.NotebookNode:
    """The whole notebook, with what some editors leave out filled in."""
    read_notebook(content)  # For its account of what is wrong with a damaged file.
    stored = json.loads(content)
    try:
        if "worksheets" in stored:
            stored = nbformat.reads(json.dumps(stored), as_version=4)
        stored = {"nbformat": 4, "nbformat_minor": 4, **stored}
        stored["metadata"] = dict(stored.get("metadata") or {})
        stored["cells"] = list(map(_whole, stored["cells"]))
        notebook: nbformat.NotebookNode = nbformat.v4.to_notebook_json(stored)
    except (ValueError, TypeError, AttributeError) as error:
        raise CourseError(f"The file does not have a notebook's layout ({error}).") from error
    return notebook


def _whole(cell: dict[str, Any]) -> dict[str, Any]:
    if cell["cell_type"] == "code":
        cell = {"outputs": [], "execution_count": None, **cell}
    metadata = dict(cell.get("metadata") or {})
    if not isinstance(metadata.get("nbgrader", {}), dict):
        del metadata["nbgrader"]
    return {**cell, "metadata": metadata, "source": cell.get("source") or ""}


def _as_file(notebook: nbformat.NotebookNode) -> bytes:
    # Half of an emoji, which a browser can save, goes back as the JSON escape that it came as.
    return f"{nbformat.v4.writes_json(notebook)}\n".encode(errors="backslashreplace")


def _as_trusted_as(old: bytes, notebook: nbformat.NotebookNode) -> bytes:
    """The notebook's file. Jupyter would strip the saved cards of a file that it has not signed."""
    new = _as_file(notebook)
    notary = NotebookNotary()
    # No signature can be worked out for half of an emoji, so Jupyter has none for it either.
    with contextlib.closing(notary.store), contextlib.suppress(UnicodeError):
        if notary.check_signature(_read(old)):
            notary.sign(_read(new))
    return new
