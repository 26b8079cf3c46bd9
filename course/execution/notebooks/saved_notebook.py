"""Reading a submitted notebook, however it was saved, into plain cells."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from course.checking.result import RECORD_MIME_TYPE
from course.errors import CourseError
from course.support.text import storable

LARGEST_NOTEBOOK_MB = 100
MOST_CELLS = 2000
PICTURES = ("image/png", "image/jpeg", "image/gif")


@dataclass(eq=False)
class Submitted:
    """A cell without its outputs, and without any metadata that could steer grading."""

    cell_type: str
    source: str
    claim: str = ""
    """The id that it arrived with."""
    attachments: dict[str, Any] = field(default_factory=dict)
    points: float | None = None
    """What it says that it is worth. Only `course check` goes by this."""


@dataclass
class SavedNotebook:
    cells: list[Submitted]
    repairs: list[str] = field(default_factory=list)
    """Those made to the file as a whole."""
    release: str = ""
    """The release that it says it is a copy of."""
    shown_right: frozenset[str] = frozenset()
    """The exercises whose saved cards show a pass."""


def read_notebook(content: bytes) -> SavedNotebook:
    if len(content) > LARGEST_NOTEBOOK_MB * 2**20:
        raise CourseError(f"The notebook is larger than {LARGEST_NOTEBOOK_MB} MB.")
    try:
        notebook = json.loads(content)
        if "worksheets" in notebook:
            notebook = _from_version_3(notebook)
        if len(notebook["cells"]) > MOST_CELLS:
            raise CourseError(f"The notebook has more than {MOST_CELLS} cells.")
        cells = [_plain(cell) for cell in notebook["cells"]]
    except (ValueError, RecursionError) as error:
        raise CourseError(
            f"The file is empty, cut short, or not a notebook ({str(error)[:100]})."
        ) from error
    except (TypeError, KeyError, AttributeError) as error:
        raise CourseError("The file is JSON, but does not hold a notebook's cells.") from error
    saved = SavedNotebook(cells, shown_right=frozenset(_passes(notebook["cells"])))
    match notebook:
        case {"metadata": {"course": {"release": str(release)}}}:
            saved.release = release
    if (encoding := json.detect_encoding(content)) != "utf-8":
        saved.repairs.append(
            f"Read the file as {encoding}: it has a byte-order mark, or is not UTF-8."
        )
    return saved


def _from_version_3(notebook: dict[str, Any]) -> Any:
    import nbformat  # It takes a second to import, which the home page would wait for.

    try:
        return nbformat.reads(json.dumps(notebook), as_version=4)
    except nbformat.ValidationError as error:
        raise ValueError(error) from error


def _plain(cell: dict[str, Any]) -> Submitted:
    source = storable("".join(cell.get("source") or ""))
    match cell:
        case {"metadata": {"nbgrader": {"grade_id": str(claim)}}} | {"id": str(claim)} if claim:
            pass
        case {"metadata": {"id": str(claim)}}:  # Where Colab keeps it.
            pass
        case _:
            claim = ""
    cell_type = cell["cell_type"] if cell["cell_type"] in ("code", "markdown") else "raw"
    plain = Submitted(cell_type, source.replace("\r\n", "\n"), claim, _pictures(cell))
    match cell:
        case {"metadata": {"nbgrader": {"points": int(worth) | float(worth)}}} if 0 <= worth < 1e9:
            plain.points = worth
    return plain


def _passes(cells: list[dict[str, Any]]) -> Iterator[str]:
    for cell in cells:
        outputs = cell.get("outputs")
        for output in outputs if isinstance(outputs, list) else ():
            match output:
                case {"data": dict(data)}:
                    match data.get(RECORD_MIME_TYPE):
                        case {"exercise": str(exercise), "status": "right"}:
                            yield exercise


def _pictures(cell: dict[str, Any]) -> dict[str, Any]:
    attachments = cell.get("attachments")
    return {
        name: {kind: content}
        for name, bundle in (attachments.items() if isinstance(attachments, dict) else ())
        for kind, content in (bundle.items() if isinstance(bundle, dict) else ())
        if kind in PICTURES and isinstance(content, str)
    }
