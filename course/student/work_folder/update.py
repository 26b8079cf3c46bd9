"""Bringing a work folder up to the installed release, and to what an instructor handed out.

Most starts have nothing to do, so whatever is slow to load is imported only where it is needed.
"""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from course.assignments import Assignment
from course.cells import is_check, load_notebook, text_digest
from course.copy_number import class_of
from course.edition import Edition, current_edition
from course.errors import CourseError
from course.execution.notebooks.stamp import Earlier, stamp_in
from course.execution.python.moved_names import with_current_names
from course.student.work_folder.copied_files import CopiedFiles, content_digest
from course.student.work_folder.earlier_copies import EARLIER_COPIES, put_away, replace_unless_saved
from course.student.work_folder.handouts import (
    files_of,
    id_of,
    keep_handout,
    originals_for,
    stamp_of,
)
from course.student.work_folder.own_number import copy_carried_by, copy_for
from course.student.work_folder.progress_file import REVIEW_FOLDER
from course.support.files import write_atomically

LOCK_FILE = ".course-update.lock"
MOST_TRIES = 3
DAMAGED = (
    "It is damaged, and cannot be read as a notebook. Rename it and start again to get a fresh one."
)

Change = tuple[bytes, list[str]]
"""A file's new content, and what to tell the student about it."""


class _OtherEdition(CourseError):
    def __init__(self) -> None:
        super().__init__("It is from a newer release, or from your instructor's own edition.")


def update_folder(
    folder: Path,
    release: Path,
    pages: Path,
    say: Callable[[str], None],
    handouts: Iterable[Assignment] = (),
) -> None:
    """Copy in the files that are missing, and update the others without losing any work."""
    with _taking(handouts, folder, release, say) as originals:
        files = _files_in(originals.values()) | files_of(pages)
        _Update(folder, files, release, say).run()


def update_assignment(
    folder: Path, release: Path, handout: Assignment, say: Callable[[str], None]
) -> None:
    """The same, for one assignment alone."""
    with _taking([handout], folder, release, say) as originals:
        _Update(folder, _files_in([originals[id_of(handout)]]), release, say).run()


@contextmanager
def _taking(
    handouts: Iterable[Assignment], folder: Path, release: Path, say: Callable[[str], None]
) -> Iterator[dict[str, Assignment]]:
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / LOCK_FILE):
        for handout in handouts:
            if not keep_handout(handout, folder):
                say(f"Passed over {handout.folder}: you have a later release of it.")
        yield originals_for(folder, release)


class _Update:
    def __init__(
        self, folder: Path, originals: dict[str, Path], release: Path, say: Callable[[str], None]
    ) -> None:
        self._folder, self._originals, self._release, self._say = folder, originals, release, say
        self._notebooks = {n: p for n, p in self._originals.items() if p.suffix == ".ipynb"}
        self._record = CopiedFiles(folder)
        self._other_editions: set[str] = set()
        self._copied, self._kept_copies = 0, False

    def run(self) -> None:
        self._sweep()
        for name, original in self._notebooks.items():
            with self._on_its_own(name):
                self._notebook(name, original)
        assignments = set(map(_assignment_of, self._originals))
        copied = [name for name in self._record.names() if _assignment_of(name) in assignments]
        for name in sorted({*self._originals, *copied} - self._notebooks.keys()):
            with self._on_its_own(name):
                self._side_file(name)
        for path in sorted((self._folder / REVIEW_FOLDER).glob("*.ipynb")):
            with self._on_its_own(name := f"{REVIEW_FOLDER}/{path.name}"):
                self._change(name, _moved_imports)
        if self._copied:
            self._say(f"Copied in {self._copied} new file(s).")
        if self._kept_copies:
            self._say(f"Your files as they were before are in {EARLIER_COPIES}/.")

    def _sweep(self) -> None:
        """Clear away what a killed update left in the folders that are handed in."""
        for parent in {Path(name).parent for name in self._originals if "/" in name}:
            for partial in (self._folder / parent).glob(f".{'[0-9a-f]' * 32}.partial"):
                partial.unlink(missing_ok=True)

    @contextmanager
    def _on_its_own(self, name: str) -> Iterator[None]:
        """One file's trouble must not keep the student from the others."""
        try:
            yield
        except (CourseError, OSError) as error:
            if isinstance(error, _OtherEdition):
                self._other_editions.add(_assignment_of(name))
            self._say(f"Left {name} as it is. {error}")

    def _notebook(self, name: str, original: Path) -> None:
        _parse(original.read_bytes(), "The copy that it is updated from is damaged.")
        if os.path.lexists(self._folder / name):
            self._change(name, lambda content: self._merged(name, content, original))
            if (edition := current_edition()) and _has_checks(original):
                self._change(
                    name, lambda content: self._for_class(name, content, original, edition)
                )
        else:
            self._copy_in(name, fresh_copy(original, self._folder))

    def _for_class(
        self, name: str, content: bytes, original: Path, edition: Edition
    ) -> Change | None:
        """A copy from before the class gets its own questions, unless it has been worked in."""
        if class_of(copy_carried_by(content)) == edition.class_id:
            return None
        from course.execution.notebooks.saved_notebook import read_notebook

        theirs = [text_digest(cell.source) for cell in read_notebook(content).cells]
        if theirs == [text_digest(cell["source"]) for cell in load_notebook(original)["cells"]]:
            return fresh_copy(original, self._folder), ["It now has your own questions."]
        self._say(
            f"{name} was begun outside this class, and keeps the questions that it had. For a copy "
            "to hand in, choose Start afresh on the home page, or run "
            f"`course reset {_assignment_of(name)}`; it keeps this one too."
        )
        return None

    def _merged(self, name: str, content: bytes, original: Path) -> Change | None:
        theirs, stamp = stamp_in(_parse(content)), stamp_of(original)
        release = stamp.get("release") or content_digest(original.read_bytes())
        if theirs.get("release") == release:
            return _moved_imports(content)
        from course.student.work_folder.notebook_update import is_another_edition, updated

        stock, earlier = self._release / name, Earlier.read(stamp)
        has_stock = stock != original and stock.is_file()
        if theirs:
            # A copy that lists its own cells needs no history to be understood.
            if "cells" in theirs or earlier.since(theirs["release"]):
                return updated(content, original, release)
        elif earlier.releases or not has_stock:
            known = [*self._notebooks.values(), *[stock] * has_stock]
            if stamp and is_another_edition(content, known):
                raise _OtherEdition
            return updated(content, original, release)
        if not has_stock:
            raise _OtherEdition
        # An instructor's edition need not know of the student's release. The installed one does.
        current, _ = self._merged(name, content, stock) or (content, [])
        return updated(current, original, release, copy_of=stock)

    def _side_file(self, name: str) -> None:
        path, original = self._folder / name, self._originals.get(name)
        if os.path.lexists(path) and _assignment_of(name) in self._other_editions:
            return
        if original is None:
            if path.is_file() and self._record.knows(name, path.read_bytes()):
                put_away(path, self._folder)
                self._kept_copies = True
                self._say(f"Removed {name}, which the course no longer has.")
            return
        fresh = original.read_bytes()
        is_news = not self._record.knows(name, fresh)
        self._record.add(name, fresh)

        def update(content: bytes) -> Change | None:
            if content_digest(content) == content_digest(fresh):
                return None
            if self._record.knows(name, content):
                return fresh, []
            if is_news:
                self._say(f"Kept {name}, which you have changed. The new version is {original}")
            return None

        if os.path.lexists(path):
            self._change(name, update)
        else:
            self._copy_in(name, fresh)

    def _copy_in(self, name: str, content: bytes) -> None:
        write_atomically(self._folder / name, content)
        self._copied += 1

    def _change(self, name: str, update: Callable[[bytes], Change | None]) -> None:
        path = self._folder / name
        for _ in range(MOST_TRIES):
            old = path.read_bytes()
            if (change := update(old)) is None:
                return
            from course.student.work_folder.open_notebooks import is_open

            # Its tab would offer only to undo the update, or to throw away what is unsaved.
            if is_open(path):
                raise CourseError(
                    "It has an update, but is open in Jupyter. Choose Update on the home page, "
                    "which saves and closes it first. Or stop Jupyter, and start the course again."
                )
            new, remarks = change
            if replace_unless_saved(path, old, new, self._folder):
                self._kept_copies = True
                self._say("\n  ".join([f"Updated {name}.", *remarks]))
                return
        raise CourseError("Another program keeps saving it. Close that, and start again.")


def fresh_copy(original: Path, work_folder: Path, in_place_of: bytes = b"") -> bytes:
    """A notebook as a student first gets it. It keeps the number of the one that it replaces."""
    content = original.read_bytes()
    if not stamp_of(original):
        from course.student.work_folder.notebook_update import fresh_page

        content = fresh_page(original, content_digest(content))
    if _has_checks(original) and (copy := copy_for(work_folder, in_place_of)):
        from course.student.work_folder.notebook_update import with_own_questions

        content = with_own_questions(content, original, copy)
    return content


def _has_checks(original: Path) -> bool:
    return any(map(is_check, load_notebook(original)["cells"]))


def _files_in(assignments: Iterable[Assignment]) -> dict[str, Path]:
    return {
        f"{each.id}/{name}": path
        for each in assignments
        for name, path in files_of(each.folder).items()
    }


def _assignment_of(name: str) -> str:
    return name.partition("/")[0]


def _parse(content: bytes, complaint: str = DAMAGED) -> dict[str, Any]:
    try:
        match json.loads(content):
            case {"cells": list()} | {"worksheets": list()} as notebook:
                return dict(notebook)
    except (ValueError, RecursionError):
        pass
    raise CourseError(complaint)


def _moved_imports(content: bytes) -> Change | None:
    code = []
    for cell in _parse(content).get("cells", ()):
        match cell:
            case {"cell_type": "code", "source": str(source) | list(source)}:
                code.append("".join(map(str, source)))
    if with_current_names(code) == code:
        return None
    from course.student.work_folder.notebook_update import with_imports_moved

    return with_imports_moved(content), ["Its code now uses the course's new names for imports."]
