"""Each version of an assignment that has been released, and which one a submission is a copy of.

The history is kept in `source/.releases/`, so it travels with the course and reaches no student.
"""

import json
import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory

from course.assignments import Assignment
from course.cells import Cell, load_notebook, name_of, role_of, texts_of
from course.errors import CourseError
from course.execution.notebooks.saved_notebook import SavedNotebook
from course.execution.notebooks.stamp import make_stamp, stamp_in
from course.execution.notebooks.template import Template
from course.execution.preparing.updating import changes_since
from course.grading.folder.layout import folder_for, source_folder
from course.support.digests import digest_of
from course.support.files import write_atomically

HISTORY_FOLDER = ".releases"
HISTORY_VERSION = 1


@dataclass(frozen=True)
class Release:
    """One notebook as it was handed out."""

    notebook: str
    cells: dict[str, str]
    """Each cell's name, and a digest of its text."""
    roles: str
    """A digest of the cells' order, points and tags."""
    beside: list[str]
    """The other notebooks that were released with it."""
    id: str = field(default_factory=lambda: secrets.token_hex(8), compare=False)
    """Random, so that nobody can claim to hold a release that they were not given."""
    stamped: bool = field(default=True, compare=False)
    """Whether its copies carry its id. Those made by 0.1.0 do not."""

    @classmethod
    def of(cls, path: Path, cells: Sequence[Cell]) -> "Release":
        roles = [(name_of(c), role_of(c).get("points"), c["metadata"].get("tags")) for c in cells]
        beside = [each.stem for each in Assignment(path.parent).notebooks if each != path]
        return cls(path.stem, texts_of(cells), digest_of(roles), beside)


@dataclass(frozen=True)
class Origin:
    newer: frozenset[str] = frozenset()
    """The template's cells that the student's release did not have."""
    certain: bool = True


class History:
    def __init__(self, coursedir: CourseDirectory, assignment: str) -> None:
        self._assignment, source = assignment, source_folder(coursedir)
        # A source that is somebody else's is only read.
        home = source if source.is_relative_to(coursedir.root) else Path(coursedir.root)
        self._path = home / HISTORY_FOLDER / f"{assignment}.json"
        self._releases = {release.id: release for release in _read_history(self._path)}
        # What is there may have been generated before any history was kept.
        released = folder_for(coursedir, coursedir.release_directory, ".", assignment)
        for path in sorted(released.glob("*.ipynb")):
            release = _read_release(path)
            if release and (release.stamped or release not in self._releases.values()):
                self.add(release)

    def add(self, release: Release) -> None:
        self._releases.setdefault(release.id, release)

    def known_as(self, release: Release) -> Release:
        """The same release with the id that it already has, if it has one."""
        return next((each for each in self._releases.values() if each == release), release)

    def save(self) -> None:
        stored = {"version": HISTORY_VERSION, "releases": [*map(asdict, self._releases.values())]}
        write_atomically(self._path, json.dumps(stored, indent=1).encode() + b"\n")

    def stamp(self, release: Release) -> dict[str, Any]:
        """A released notebook's metadata. `earlier` tells an untouched old cell from an edit."""
        history = {old.id: old.cells for old in self._of(release.notebook)}
        return {"assignment": self._assignment, **make_stamp(release.id, release.cells, history)}

    def origin(self, saved: SavedNotebook, template: Template) -> Origin:
        """Go by the copy's stamp or, where it has none that is known, by the cells that it has."""
        since = changes_since(saved, template.cells, template.earlier)
        releases = self._releases.values()
        unstamped = any(
            digest_of(each.id) == since.release for each in releases if not each.stamped
        )
        return Origin(frozenset(since.new), saved.release in self._releases or unstamped)

    def predates(self, saved: SavedNotebook, notebook: str) -> bool:
        """Whether this copy of one notebook is from a release that did not have the other."""
        release = self._releases.get(saved.release)
        return release is not None and notebook not in (release.notebook, *release.beside)

    def gaps(self, template: Template) -> list[list[str]]:
        """Each different set of today's questions that some release lacked."""
        names = [name_of(cell) for cell in template.cells if role_of(cell)]
        gaps = {
            tuple(n for n in names if n not in old.cells) for old in self._of(template.path.stem)
        }
        return sorted(map(list, filter(None, gaps)))

    def _of(self, notebook: str) -> list[Release]:
        return [release for release in self._releases.values() if release.notebook == notebook]


def _read_history(path: Path) -> list[Release]:
    if not path.exists():
        return []
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > HISTORY_VERSION:
            raise CourseError(f"{path} was written by a newer version of the course. Update it.")
        return [Release(**release) for release in stored["releases"]]
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(
            f"{path} is damaged ({error}). Restore it. Without it, students who hold an earlier "
            "release would be charged for the exercises added since."
        ) from error


def _read_release(path: Path) -> Release | None:
    try:
        notebook = load_notebook(path)
        release, stamp = Release.of(path, notebook["cells"]), stamp_in(notebook)
        return replace(release, id=stamp.get("release", release.id), stamped=bool(stamp))
    except (CourseError, KeyError):
        return None  # Nobody can be holding a copy of a broken notebook.
