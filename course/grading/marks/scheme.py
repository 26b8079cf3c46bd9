"""What an assignment is marked by, as it stands in `source/` now."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import metadata

from nbgrader.coursedir import CourseDirectory

from course.assignments import find_assignment
from course.catalogue import built_in_lessons, lesson_of
from course.execution.fingerprint import PACKAGE, digest_of, package_digest
from course.execution.template import (
    Cell,
    Template,
    headings_above,
    is_answer,
    is_check,
    marks_of,
    name_of,
)
from course.grading.private_state import course_secret
from course.grading.releases import History
from course.grading.settings import limits_for
from course.grading.source import read_template

# These only fetch work or present marks, and run afresh each time. All else may change a result.
NOT_JUDGING = ("cli.py", "grading/intake", "grading/marks", "grading/pages", "grading/sites")
JUDGING_LIBRARIES = (
    *("ipython", "keras", "keras-hub", "matplotlib", "numpy", "pandas", "pillow"),
    *("sacrebleu", "scikit-learn", "scipy", "tensorflow"),
)


def cell_key(notebook: str, cell: str) -> str:
    """A cell's lasting name within its assignment."""
    return f"{notebook}/{cell}"


@dataclass(frozen=True)
class Item:
    """A cell that is given a mark."""

    key: str
    id: str
    """What people call it, and a result's `exercise`."""
    notebook: str
    title: str
    out_of: float
    automatic: bool


class Scheme:
    def __init__(self, coursedir: CourseDirectory, assignment: str) -> None:
        self._coursedir = coursedir
        self.assignment = find_assignment(assignment)
        self.templates = {self.assignment.id: read_template(coursedir, self.assignment)}
        """By notebook."""
        self.history = History(coursedir, self.assignment.id)
        self.items = [
            item for name, template in self.templates.items() for item in _items(name, template)
        ]
        self.out_of = sum(item.out_of for item in self.items)

    @cached_property
    def secret(self) -> bytes:
        return course_secret(self._coursedir)

    @cached_property
    def digest(self) -> str:
        """Changes with whatever could change a result, and not with points or prose."""
        notebooks = [
            (
                name,
                [_judging_part(cell) for cell in template.cells if _takes_part(cell)],
                {file: hashlib.sha256(data).digest() for file, data in template.files.items()},
                limits_for(self._coursedir, template),
                self.history.gaps(name, template),
            )
            for name, template in self.templates.items()
        ]
        own = lesson_of(self.assignment)
        others = [
            f"lessons/{topic}" for topic, each in built_in_lessons().items() if each is not own
        ]
        code = package_digest([PACKAGE / path for path in (*NOT_JUDGING, *others)])
        return digest_of(notebooks, self.secret, code, _library_versions())


def _takes_part(cell: Cell) -> bool:
    return cell["cell_type"] == "code" or bool(marks_of(cell))


def _judging_part(cell: Cell) -> tuple[object, ...]:
    roles = [role for role in ("grade", "solution", "locked", "task") if marks_of(cell).get(role)]
    text = cell["source"] if cell["cell_type"] == "code" or is_answer(cell) else ""
    name = name_of(cell) if roles else ""
    return name, cell["cell_type"], roles, sorted(cell["metadata"].get("tags", ())), text


@cache
def _library_versions() -> list[str]:
    found = (each for name in JUDGING_LIBRARIES for each in metadata.distributions(name=name))
    return [each.version for each in found]


def _items(notebook: str, template: Template) -> Iterator[Item]:
    """The marked cells in order, each named after the heading above it."""
    uses = Counter[str]()
    for cell, heading in zip(template.cells, headings_above(template.cells), strict=True):
        role = marks_of(cell)
        if role.get("grade") or role.get("task"):
            name, points = name_of(cell), float(role.get("points", 0))
            title = name if not heading else f"{heading} ({name})" if uses[heading] else heading
            uses[heading] += points > 0
            yield Item(cell_key(notebook, name), name, notebook, title, points, is_check(cell))
