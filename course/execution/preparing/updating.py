"""Bringing the cells of an earlier release's copy forward, for grading and for `course start`."""

from collections.abc import Sequence
from dataclasses import replace

from course.cells import Cell, name_of, role_of, text_digest, texts_of
from course.execution.notebooks.saved_notebook import SavedNotebook, Submitted
from course.execution.notebooks.stamp import Earlier, Since
from course.execution.notebooks.template import Template
from course.execution.python.moved_names import with_current_names


def changes_since(saved: SavedNotebook, originals: Sequence[Cell], earlier: Earlier) -> Since:
    """What has changed since this copy was made: by its stamp, or else by the cells that it has."""
    if known := earlier.since(saved.release):
        return known
    current = texts_of(originals)
    claims = {cell.claim for cell in saved.cells}
    texts = {text_digest(cell.source) for cell in saved.cells}

    def evidence(since: Since) -> int:
        absent = sum(-1 if name in claims or current[name] in texts else 1 for name in since.new)
        old = sum(not texts.isdisjoint(earlier.texts[name]) for name in since.changed)
        return absent + old - sum(current.get(name) in texts for name in since.changed)

    return max([*earlier.releases, Since()], key=evidence)


def newer_cells(saved: SavedNotebook, template: Template) -> Sequence[str]:
    """The cells that an update would add to this copy. Another edition gets no update."""
    if saved.release and not template.earlier.since(saved.release):
        return ()
    return changes_since(saved, template.cells, template.earlier).new


def brought_forward(
    saved: SavedNotebook, originals: Sequence[Cell], earlier: Earlier
) -> dict[Submitted, Submitted]:
    """Each cell, and what it becomes. Untouched cells that the release has dropped are left out.

    Other untouched cells take the current text, and the rest have their moved imports rewritten.
    """
    current = {name_of(cell): cell for cell in originals}
    untouched = _untouched(saved, originals, earlier)
    code = with_current_names(c.source if c.cell_type == "code" else "" for c in saved.cells)
    forward = {}
    for cell, rewritten in zip(saved.cells, code, strict=True):
        if cell not in untouched:
            forward[cell] = replace(cell, source=rewritten or cell.source)
        elif original := current.get(name := untouched[cell]):
            kind, source = original["cell_type"], original["source"]
            forward[cell] = replace(cell, cell_type=kind, source=source, claim=name)
    return forward


def _untouched(
    saved: SavedNotebook, originals: Sequence[Cell], earlier: Earlier
) -> dict[Submitted, str]:
    """The cells that still have an earlier release's text, and the name that each goes by now."""
    # Only what changed after this copy was made: a student may type what an older starter held.
    old = {name: earlier.texts[name] for name in changes_since(saved, originals, earlier).changed}
    current, claims = texts_of(originals), {cell.claim for cell in saved.cells}
    # While ids are intact, a cell with an unknown one is the student's own, whatever it holds.
    lost_ids = claims.isdisjoint(name_of(cell) for cell in originals if not role_of(cell))
    found = {}
    for cell in saved.cells:
        text, name = text_digest(cell.source), cell.claim
        if lost_ids and name not in current and name not in old:
            name = next((each for each in old if each not in claims and text in old[each]), "")
        if text not in old.get(name, ()):
            continue
        if name not in current:
            # The author may only have renamed it.
            twins = (each for each in current if each not in claims and current[each] == text)
            name = next(twins, name)
        claims.add(name)
        found[cell] = name
    return found
