"""The notebook as it was handed out, against which submissions are repaired and marked."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from course.assignments import Assignment
from course.catalogue import lesson_of
from course.errors import CourseError
from course.execution.fingerprint import digest_of
from course.execution.job import Limits, Setting
from course.execution.names import imports_in
from course.execution.stamp import Earlier, stamp_in

Cell = dict[str, Any]
OPTIONAL_TAGS = {"demo", "lab", "evidence"}
CHECK_CALL = re.compile(
    r"""\s*(?:import course\s+)?course\.check\(["']([\w-]+)["']"""
    r"(?:,\s*points\s*=\s*(?P<points>\d{1,9}(?:\.\d*)?(?:e[+-]?\d\d?)?))?\)\s*"
)


def marks_of(cell: Cell) -> dict[str, Any]:
    marks: dict[str, Any] = cell["metadata"].get("nbgrader", {})
    return marks


def is_answer(cell: Cell) -> bool:
    return bool(marks_of(cell).get("solution"))


def is_check(cell: Cell) -> bool:
    return bool(marks_of(cell).get("grade")) and not is_answer(cell)


def is_locked(cell: Cell) -> bool:
    marks = marks_of(cell)
    return not is_answer(cell) and any(marks.get(kind) for kind in ("grade", "locked", "task"))


def is_optional(cell: Cell) -> bool:
    tags = cell["metadata"].get("tags", ())
    return cell["cell_type"] == "code" and not marks_of(cell) and bool(OPTIONAL_TAGS & set(tags))


def is_evidence(cell: Cell) -> bool:
    """A demonstration whose output the marker needs. No mark waits for it or rests on it."""
    return is_optional(cell) and "evidence" in cell["metadata"]["tags"]


def name_of(cell: Cell) -> str:
    """What the gradebook calls the cell. An editor may have given it another notebook id."""
    return str(marks_of(cell).get("grade_id") or cell["id"])


def text_digest(source: str) -> str:
    """Tells one version of a cell's text from another."""
    return digest_of(source.strip())[:10]


def give_ids(notebook: dict[str, Any]) -> None:
    """Name the cells of an old-format notebook by their text, which outlasts a change of order."""
    uses = Counter[str]()
    for cell in notebook["cells"]:
        uses[text := text_digest("".join(cell["source"]))] += 1
        cell.setdefault("id", f"{text}-{uses[text]}")
    notebook["nbformat_minor"] = max(notebook["nbformat_minor"], 5)


def texts_of(cells: Iterable[Cell]) -> dict[str, str]:
    """Each cell's name, and a digest of its text."""
    named = (cell for cell in cells if marks_of(cell) or "id" in cell)
    return {name_of(cell): text_digest("".join(cell["source"])) for cell in named}


def headings_above(cells: Iterable[Cell]) -> Iterator[str]:
    """For each cell, the last heading in it or before it."""
    heading = ""
    for cell in cells:
        if cell["cell_type"] == "markdown" and not is_answer(cell):
            prose = re.sub(r"(?s)```.*?```", "", cell["source"])
            heading = [heading, *re.findall(r"(?m)^#+ +(.+)", prose)][-1].replace("`", "")
        yield heading


@dataclass
class Template:
    assignment: Assignment
    cells: list[Cell]
    metadata: dict[str, Any]
    for_marker: dict[str, Cell] = field(default_factory=dict)
    """Locked cells as the person marking sees them, with their mark schemes."""
    files: dict[str, bytes] = field(default_factory=dict)
    earlier: Earlier = field(default_factory=Earlier)
    """How the earlier releases differed, so that their untouched cells are not taken for edits."""

    def __post_init__(self) -> None:
        for cell in filter(is_check, self.cells):
            call = CHECK_CALL.fullmatch(cell["source"])
            if call is None or call[1] != name_of(cell):
                raise CourseError(
                    f"The test cell {name_of(cell)!r} of {self.assignment.id} must hold only "
                    f'`course.check("{name_of(cell)}")`. Points are given for the record that a '
                    "check leaves, never for a cell that merely raises no error."
                )

    @classmethod
    def released(cls, assignment: Assignment, release: Path) -> "Template":
        notebook = json.loads(assignment.notebook(release).read_bytes())
        cells = [{**cell, "source": "".join(cell["source"])} for cell in notebook["cells"]]
        folder = assignment.notebook(release).parent
        others = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".ipynb"]
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(others)}
        earlier = Earlier.read(stamp_in(notebook))
        return cls(assignment, cells, notebook["metadata"], files=files, earlier=earlier)

    def setting(self, limits: Limits, private: tuple[str, ...] = ()) -> Setting:
        exercises = tuple(name_of(cell) for cell in self.cells if is_check(cell))
        modules = tuple(dict.fromkeys(self._modules()))
        return Setting(self.assignment.id, exercises, modules, limits, private)

    def _modules(self) -> Iterator[str]:
        """Whatever the cells that always run, or their checks, would otherwise import later."""
        for cell in self.cells:
            if cell["cell_type"] == "code" and not is_optional(cell):
                yield from imports_in(cell["source"])
        yield from lesson_of(self.assignment).preload
