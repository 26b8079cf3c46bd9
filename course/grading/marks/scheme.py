"""What an assignment is marked by, as it stands in `source/` now."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import metadata

from nbgrader.coursedir import CourseDirectory

from course.assignments import find_assignment
from course.catalogue import built_in_lessons
from course.cells import Cell, headings_above, is_answer, is_test, name_of, role_of
from course.execution.fingerprint import PACKAGE, package_digest
from course.execution.job import Setting
from course.execution.notebooks.template import Template
from course.grading.folder.layout import source_folder
from course.grading.folder.private_state import course_secret
from course.grading.folder.releases import History
from course.grading.folder.settings import grading_setting
from course.grading.folder.source import read_template
from course.support.digests import digest_of

# These only fetch work or present marks, and run afresh each time. All else may change a result.
NOT_JUDGING = (
    *("authoring", "cli.py", "publishing"),
    *("grading/intake", "grading/marks", "grading/pages", "grading/sites"),
)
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
        self.assignment = find_assignment(assignment, source_folder(coursedir))
        self.history = History(coursedir, self.assignment.id)
        self.templates = {
            path.stem: read_template(coursedir, path, self.history)
            for path in self.assignment.notebooks
        }
        """By notebook."""
        several = len(self.templates) > 1
        self.items = [item for each in self.templates.values() for item in _items(each, several)]
        self.out_of = sum(item.out_of for item in self.items)

    @cached_property
    def setting(self) -> Setting:
        return grading_setting(self._coursedir, [*self.templates.values()])

    @cached_property
    def students_files(self) -> list[str]:
        """The side files that a student may hand in a changed copy of, by nbgrader's setting."""
        by_assignment = self._coursedir.config.Autograde.get("exclude_overwriting") or {}
        return sorted(by_assignment.get(self.assignment.id, ()))

    @cached_property
    def secret(self) -> bytes:
        return course_secret(self._coursedir)

    @cached_property
    def digest(self) -> str:
        """Changes with whatever could change a result, and not with points or prose."""
        templates = self.templates.values()
        notebooks = [
            (
                each.path.stem,
                [_judging_part(each, cell) for cell in each.cells if _takes_part(cell)],
                {file: hashlib.sha256(data).digest() for file, data in each.files.items()},
                each.harmless_stderr,
                self.history.gaps(each),
            )
            for each in templates
        ]
        used = {lesson for each in templates for lesson in each.lessons}
        named = f"{notebooks} {[data for _, data in self.setting.lesson_files]}"
        unused = [
            f"lessons/{topic}"
            for topic, lesson in built_in_lessons().items()
            if lesson not in used and not re.search(rf"lessons\W+(import\W+)?{topic}", named)
        ]
        code = package_digest([PACKAGE / path for path in (*NOT_JUDGING, *unused)])
        rules = (self.setting.limits, self.students_files, self.secret)
        return digest_of(notebooks, rules, code, _library_versions())


def _takes_part(cell: Cell) -> bool:
    return cell["cell_type"] == "code" or bool(role_of(cell))


def _judging_part(template: Template, cell: Cell) -> tuple[object, ...]:
    whole = template.for_marker.get(name_of(cell), cell)
    roles = [role for role in ("grade", "solution", "locked", "task") if role_of(cell).get(role)]
    text = whole["source"] if cell["cell_type"] == "code" or is_answer(cell) else ""
    name = name_of(cell) if roles else ""
    return name, cell["cell_type"], roles, sorted(cell["metadata"].get("tags", ())), text


@cache
def _library_versions() -> list[str]:
    found = (each for name in JUDGING_LIBRARIES for each in metadata.distributions(name=name))
    return [each.version for each in found]


def _items(template: Template, one_of_several: bool) -> Iterator[Item]:
    """The marked cells in order, each named after the heading above it."""
    notebook, cells = (
        template.path.stem,
        zip(template.cells, headings_above(template.cells), strict=True),
    )
    marked = [
        (c, heading) for c, heading in cells if role_of(c).get("grade") or role_of(c).get("task")
    ]
    uses = Counter(heading for cell, heading in marked if role_of(cell).get("points"))
    for cell, heading in marked:
        name, key = name_of(cell), cell_key(notebook, name_of(cell))
        title = name if not heading else f"{heading}, {name}" if uses[heading] > 1 else heading
        if one_of_several:
            name, title = key, f"{notebook}: {title}"
        yield Item(key, name, notebook, title, float(role_of(cell).get("points", 0)), is_test(cell))
