"""What a student's notebook is marked against: its release if that is at hand, or else itself."""

from pathlib import Path

from course.catalogue import lesson_in
from course.cells import (
    has_released_text,
    is_answer,
    is_optional,
    load_notebook,
    name_of,
    role_of,
)
from course.errors import CourseError
from course.execution.notebooks.recognition import original_of
from course.execution.notebooks.saved_notebook import read_notebook
from course.execution.notebooks.stamp import Earlier
from course.execution.notebooks.template import Template
from course.student.work_folder.copied_files import content_digest
from course.student.work_folder.handouts import files_of, originals_for, stamp_of
from course.student.work_folder.notebook_update import is_another_edition
from course.student.work_folder.progress_file import PROGRESS_FILE, enclosing_work_folder
from course.student.work_folder.workspace import work_folder


def template_for(notebook: Path) -> Template:
    """The released notebook that this one is a copy of, or as much of it as the copy shows."""
    folder = enclosing_work_folder(notebook.absolute().parent) or work_folder(None)
    saved = read_notebook(notebook.read_bytes())
    original = original_of(saved, notebook, originals_for(folder).values())
    if original and is_edition_of(notebook, original):
        return Template.released(original)
    return _from_copy(notebook, original)


def is_edition_of(notebook: Path, original: Path) -> bool:
    """Whether the copy was made from the original, or from a release that the original knows."""
    content, stamp = notebook.read_bytes(), stamp_of(original)
    if not (release := read_notebook(content).release):
        return not is_another_edition(content, [original])
    if not stamp:
        return release == content_digest(original.read_bytes())
    return Earlier.read(stamp).since(release) is not None


def _from_copy(notebook: Path, original: Path | None) -> Template:
    stored = load_notebook(notebook)
    released = load_notebook(original)["cells"] if original else []
    starters = {name_of(cell): cell["source"] for cell in released}
    cells = []
    for cell in stored["cells"]:
        cell.setdefault("metadata", {})
        if is_answer(cell) and not has_released_text(cell):
            cells.append(cell | {"source": starters.get(name_of(cell), "")})
        # Any other code is treated as the student's own, which it may be.
        elif role_of(cell) or is_optional(cell) or cell["cell_type"] != "code":
            cells.append(cell)
    if not any("points" in role_of(cell) for cell in cells):
        raise CourseError(f"{notebook} is not an assignment's notebook: it holds no check or test.")
    files = _files_beside(notebook, "\n".join(cell["source"] for cell in stored["cells"]))
    return Template(notebook, cells, stored.get("metadata", {}), files=files)


def _files_beside(notebook: Path, text: str) -> dict[str, bytes]:
    """The assignment's files. A loose notebook's neighbours count only if it mentions them."""
    folder = notebook.absolute().parent
    in_work_folder = (folder.parent / PROGRESS_FILE).exists()
    if in_work_folder or folder.name == stamp_of(notebook).get("assignment"):
        files = files_of(folder)
    else:
        has_lesson = lesson_in(folder) is not None
        files = {
            path.name: path
            for path in folder.iterdir()
            if path.is_file()
            if path.name in text or (path.suffix == ".py" and (has_lesson or path.stem in text))
        }
    return {name: path.read_bytes() for name, path in files.items() if path.suffix != ".ipynb"}
