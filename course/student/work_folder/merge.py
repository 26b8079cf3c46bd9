"""Merging a student's copy of a notebook with the installed release of it."""

import copy
import uuid
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

from course.cells import (
    CHECK_CALL,
    Cell,
    headings_above,
    is_answer,
    is_locked,
    name_of,
    role_of,
    text_digest,
    texts_of,
)
from course.execution.notebooks.saved_notebook import SavedNotebook, Submitted
from course.execution.notebooks.stamp import Earlier
from course.execution.preparing.repair import match_cells
from course.execution.preparing.updating import brought_forward, changes_since

AUTHORS_METADATA = ("nbgrader", "editable", "deletable")
REMOVED_ANSWER = "Your answer to an exercise that an update removed: {title}"
REMOVED_CELL = "Your version of a cell that an update removed."
CHANGED_CELL = "Your version of the cell {where}, from before an update changed it."


@dataclass
class Merged:
    cells: list[Cell]
    changes: list[str]
    """What the student should know, a sentence to each kind of change."""
    recognised: bool
    """Whether any of the copy's cells came from this notebook."""


def merge(
    cells: list[Cell], saved: SavedNotebook, originals: list[Cell], earlier: Earlier
) -> Merged:
    """`cells` is the copy as it is stored, and `saved` is the same copy as grading reads it."""
    return _Merger(cells, saved, originals, earlier).merge()


class _Merger:
    def __init__(
        self, cells: list[Cell], saved: SavedNotebook, originals: list[Cell], earlier: Earlier
    ) -> None:
        self._stored = dict(zip(saved.cells, cells, strict=True))
        self._originals, self._texts = originals, texts_of(originals)
        self._since = changes_since(saved, originals, earlier)
        self._forward = brought_forward(saved, originals, earlier)
        self._old_titles = dict(zip(saved.cells, headings_above(cells), strict=True))
        self._titles = dict(zip(self._texts, headings_above(originals), strict=True))
        self._kept_answers: list[str] = []
        self._kept_edits = 0

    def merge(self) -> Merged:
        theirs, followers = self._sort_out()
        cells = followers[""]
        for original in self._originals:
            name = name_of(original)
            if name in theirs:
                cells += self._combine(theirs[name], original)
            elif self._is_wanted(original):
                cells.append(copy.deepcopy(original))
            cells += followers[name]
        recognised = bool(theirs) or any(map(self._was_removed, self._stored))
        return Merged(cells, self._changes(), recognised or not self._originals)

    def _sort_out(self) -> tuple[dict[str, Submitted], defaultdict[str, list[Cell]]]:
        """The copy's version of each released cell, and the student's own cells that follow it."""
        # Matching may alter the cells that it is given.
        scratch = {cell: replace(new, attachments={}) for cell, new in self._forward.items()}
        # No cell of the student's is the answer to a new exercise, or to one that has its cell.
        sought = self._texts.keys() - {*self._since.new, *(c.claim for c in scratch.values())}
        placed = match_cells([*scratch.values()], self._originals, sought)
        matches = {each.content: each.original for each in placed}
        theirs, followers = {}, defaultdict[str, list[Cell]](list)
        taken, previous = {cell["id"] for cell in self._originals}, ""
        for cell, twin in scratch.items():
            is_spare = text_digest(self._forward[cell].source) in self._texts.values()
            if original := matches.get(twin):
                theirs[previous := name_of(original)] = cell
            elif twin in matches or not is_spare:
                own = self._own(cell)
                if not isinstance(own.get("id"), str) or own["id"] in taken:
                    own["id"] = _new_id()
                taken.add(own["id"])
                followers[previous].append(own)
        return theirs, followers

    def _is_wanted(self, original: Cell) -> bool:
        """Whether a cell that the copy lacks goes in. Prose that the student deleted stays out."""
        is_news = name_of(original) in (*self._since.new, *self._since.changed)
        return is_news or original["cell_type"] == "code" or bool(role_of(original))

    def _combine(self, cell: Submitted, original: Cell) -> list[Cell]:
        name, theirs, fresh = name_of(original), self._as_stored(cell), copy.deepcopy(original)
        metadata = _students_metadata(theirs) | fresh["metadata"]
        if text_digest(self._forward[cell].source) == self._texts[name]:
            same_text = text_digest(cell.source) == self._texts[name]
            if not same_text or theirs["cell_type"] != fresh["cell_type"]:
                return [fresh]
            theirs["source"] = fresh["source"]
        elif name in self._since.changed and is_answer(original):
            self._kept_answers.append(self._titles[name] or name)
        elif name in self._since.changed:
            self._kept_edits += 1
            # As in grading, a read-only cell has the last word.
            if is_locked(original):
                return [_set_apart(theirs, CHANGED_CELL.format(where="below")), fresh]
            return [fresh, _set_apart(theirs, CHANGED_CELL.format(where="above"))]
        if "attachments" in fresh and theirs["cell_type"] != "code":
            theirs["attachments"] = theirs.get("attachments", {}) | fresh["attachments"]
        return [theirs | {"id": fresh["id"], "metadata": metadata}]

    def _own(self, cell: Submitted) -> Cell:
        own = self._as_stored(cell)
        if not self._was_removed(cell):
            return own
        if is_answer(own):
            title = self._old_titles[cell] or cell.claim
            return _set_apart(own, REMOVED_ANSWER.format(title=title))
        return _set_apart(own, REMOVED_CELL)

    def _as_stored(self, cell: Submitted) -> Cell:
        """The cell with its outputs, attachments and metadata, and its text brought forward."""
        source = self._forward[cell].source
        return self._stored[cell] | ({"source": source} if source != cell.source else {})

    def _was_removed(self, cell: Submitted) -> bool:
        if cell not in self._forward:
            return True
        claim = self._forward[cell].claim
        return claim in self._since.changed and claim not in self._texts

    def _changes(self) -> list[str]:
        new, changed, title, differs = [], [], None, False
        for original in self._originals:
            name = name_of(original)
            # An exercise runs from the heading above it to the cell that carries its points.
            differs = (differs and self._titles[name] == title) or name in self._since.changed
            title = self._titles[name]
            if _has_points(original) and name in self._since.new:
                new.append(title or name)
            elif _has_points(original) and differs:
                changed.append(title or name)
        removed = [
            self._old_titles[cell] or cell.claim
            for cell, stored in self._stored.items()
            if self._was_removed(cell)
            if _has_points(stored) or CHECK_CALL.fullmatch(cell.source)
        ]
        kinds = {
            "New": new,
            "Removed": removed,
            "Changed": changed,
            "The starter changed, and your answer is kept": self._kept_answers,
        }
        lines = [f"{kind}: {'; '.join(dict.fromkeys(of))}" for kind, of in kinds.items() if of]
        if self._kept_edits:
            lines.append(
                f"The update changed {self._kept_edits} cell(s) that you had edited. "
                'Both versions are there: look for "Your version".'
            )
        return lines


def _has_points(cell: Cell) -> bool:
    return bool(role_of(cell).get("grade") or role_of(cell).get("task"))


def _new_id() -> str:
    return uuid.uuid4().hex[:12]


def _students_metadata(cell: Cell) -> dict[str, Any]:
    # Colab keeps a cell's id here too.
    return {k: v for k, v in cell["metadata"].items() if k not in (*AUTHORS_METADATA, "id")}


def _set_apart(cell: Cell, remark: str) -> Cell:
    """Make the cell the student's own, with a line that says where it came from."""
    source = cell["source"]
    if cell["cell_type"] != "code":
        source = f"*{remark}*\n\n{source}"
    elif source.lstrip().startswith("%%"):  # A cell magic must come first.
        source = f"{source}\n# {remark}"
    else:
        source = f"# {remark}\n{source}"
    return cell | {"id": _new_id(), "metadata": _students_metadata(cell), "source": source}
