"""The instructor's course folder: its configuration, its secret, and each assignment's template."""

import copy
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import nbformat
from filelock import FileLock, Timeout
from jupyter_core.paths import jupyter_config_path
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import InstantiateTests, SaveCells
from nbgrader.utils import chdir, find_all_files
from traitlets import Bool, Float, Int
from traitlets.config import Config, Configurable, PyFileConfigLoader

from course.assignments import Assignment
from course.errors import CourseError
from course.execution.job import Limits, Setting
from course.execution.template import Template, is_locked, name_of
from course.support.files import write_atomically

CONFIG_FILE = "nbgrader_config.py"
STATE_FOLDER = ".grading"


class Grading(Configurable):
    """Set these in nbgrader_config.py, as in `c.Grading.cell_seconds = 60`."""

    enabled = Bool(False, help="Whether nbgrader's own commands use the engine.").tag(config=True)
    cell_seconds = Float(None, allow_none=True, min=0.1).tag(config=True)
    total_seconds = Float(None, allow_none=True, min=0.1).tag(config=True)
    memory_mb = Int(None, allow_none=True, min=100).tag(config=True)
    disk_mb = Int(None, allow_none=True, min=32).tag(config=True)
    processes = Int(None, allow_none=True, min=1).tag(config=True)

    def limits(self, assignment: Assignment) -> Limits:
        chosen = {name: getattr(self, name) for name in Limits.__dataclass_fields__}
        return replace(Limits.suiting(assignment), **{k: v for k, v in chosen.items() if v})


def load_course(root: Path) -> CourseDirectory:
    """The course in `root`, configured as the `nbgrader` command would find it there."""
    if not (root / CONFIG_FILE).is_file():
        raise CourseError(f"{root} is not a course folder: it has no {CONFIG_FILE}.")
    config = Config()
    config.CourseDirectory.root = str(root.absolute())
    for folder in (*map(Path, reversed(jupyter_config_path())), root):
        if (folder / CONFIG_FILE).is_file():
            config.merge(PyFileConfigLoader(CONFIG_FILE, str(folder)).load_config())
    return CourseDirectory(config=config)


def folder_for(coursedir: CourseDirectory, step: str, student: str, assignment: str) -> Path:
    return Path(coursedir.format_path(step, student, assignment))


def source_notebook(coursedir: CourseDirectory, assignment: str) -> Path:
    folder = folder_for(coursedir, coursedir.source_directory, ".", assignment)
    return folder / f"{assignment}.ipynb"


def setting_for(coursedir: CourseDirectory, template: Template) -> Setting:
    limits = Grading(config=coursedir.config).limits(template.assignment)
    return template.setting(limits, private=(coursedir.root,))


def read_template(coursedir: CourseDirectory, assignment: Assignment) -> Template:
    """What `nbgrader generate_assignment` would release now, made without writing anything."""
    path = source_notebook(coursedir, assignment.id)
    converter = GenerateAssignment(coursedir=coursedir, config=copy.deepcopy(coursedir.config))
    resources = {"nbgrader": {"assignment": assignment.id, "notebook": assignment.id}}
    for_marker = {}
    try:
        notebook = nbformat.convert(nbformat.reader.reads(path.read_bytes()), 4)
        for step in converter.preprocessors:
            if step is SaveCells:
                for_marker = {name_of(c): copy.deepcopy(c) for c in notebook.cells if is_locked(c)}
            elif step is not InstantiateTests:
                with chdir(coursedir.root):
                    notebook, resources = step(parent=converter)(notebook, resources)
    except (OSError, ValueError, RuntimeError, nbformat.ValidationError) as error:
        raise CourseError(f"The source notebook {path} cannot be used: {error}") from error
    for number, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"cell-{number}")
    others = map(Path, find_all_files(str(path.parent), [*coursedir.ignore, "*.ipynb"]))
    files = {file.relative_to(path.parent).as_posix(): file.read_bytes() for file in sorted(others)}
    return Template(assignment, notebook.cells, notebook.metadata, for_marker, files)


def course_secret(coursedir: CourseDirectory) -> bytes:
    """Draws the hidden inputs. It is made once, so that marks repeat, and no kernel is given it."""
    path = _state_folder(coursedir) / "secret"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            write_atomically(path, secrets.token_hex(32).encode())
        return path.read_bytes()


@contextmanager
def sole_grader(coursedir: CourseDirectory, assignment: Assignment) -> Iterator[None]:
    try:
        lock = FileLock(_state_folder(coursedir) / f"{assignment.id}.lock").acquire(timeout=1)
    except Timeout:
        raise CourseError(f"{assignment.id} is already being graded. Wait for that.") from None
    with lock:
        yield


def _state_folder(coursedir: CourseDirectory) -> Path:
    folder = Path(coursedir.root, STATE_FOLDER)
    folder.mkdir(mode=0o700, exist_ok=True)
    (folder / ".gitignore").write_text("*\n", encoding="utf-8")
    return folder
