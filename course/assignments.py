"""Finding assignments. One is any folder of notebooks in `source/`, `release/` or a work folder."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from course.cells import Cell, load_notebook
from course.errors import CourseError

_PACKAGE = Path(__file__).parent
# A wheel carries the released notebooks inside the package; a checkout keeps them beside it.
RELEASE = _PACKAGE / "release" if (_PACKAGE / "release").is_dir() else _PACKAGE.parent / "release"


@dataclass(frozen=True)
class Assignment:
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    @cached_property
    def notebooks(self) -> list[Path]:
        return sorted(self.folder.glob("[!.]*.ipynb"))

    @cached_property
    def title(self) -> str:
        """Its top heading, if it is a single notebook that has one."""
        headings = self._in_prose(r"(?m)^# +(.+)") if len(self.notebooks) == 1 else iter(())
        return next(headings, self.id).strip()

    @cached_property
    def number(self) -> int | None:
        """The one that its name starts with or, failing that, the 6 of "Exercise 6.1"."""
        leading = re.match(r"\d+", self.id)
        digits = leading[0] if leading else next(self._in_prose(r"(?m)^#+ Exercise (\d+)\."), "")
        return int(digits) if digits else None

    def notebook(self, parent: Path) -> Path:
        """Where its first notebook is under another parent, such as a work folder."""
        return parent / self.id / self.notebooks[0].name

    def cells(self) -> Iterator[Cell]:
        """Of all its notebooks. A damaged one has none, so that it hides no other assignment."""
        for notebook in self.notebooks:
            with suppress(CourseError):
                yield from load_notebook(notebook)["cells"]

    def _in_prose(self, pattern: str) -> Iterator[str]:
        for cell in self.cells():
            if cell["cell_type"] == "markdown":
                yield from re.findall(pattern, re.sub(r"(?s)```.*?```", "", cell["source"]))


def assignments_in(parent: Path = RELEASE) -> list[Assignment]:
    """In the order they are taken: by number, and then by name."""
    found = (Assignment(folder) for folder in sorted(parent.glob("[!.]*/")))
    found = (each for each in found if each.notebooks)
    return sorted(found, key=lambda each: (each.number is None, each.number or 0))


def find_assignment(name: str, parent: Path = RELEASE) -> Assignment:
    """Look one up by its id, or by its number: "03-keras", "03" and "3" are the same."""
    name = Path(name).name.removesuffix(".ipynb")
    if name and (named := Assignment(parent / name)).notebooks:
        return named
    known = assignments_in(parent)
    numbered = [each for each in known if name.isdecimal() and each.number == int(name)]
    if len(numbered) == 1:
        return numbered[0]
    choices = ", ".join(each.id for each in numbered or known)
    if numbered:
        raise CourseError(f"Several assignments have the number {name}. Name one: {choices}.")
    advice = f"Choose from: {choices}." if known else f"{parent} holds none."
    raise CourseError(f"There is no assignment called {name!r}. {advice}")
