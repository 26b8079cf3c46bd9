"""The student's work folder: updating it, opening it and resetting a notebook in it."""

import os
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

from course.assignments import RELEASE, find_assignment
from course.errors import CourseError
from course.student.earlier_copies import keep_copy
from course.student.progress_file import PROGRESS_FILE, create_progress, enclosing_work_folder
from course.student.update import update_folder
from course.support.files import write_atomically

PAGES = Path(__file__).parent / "pages"
JUPYTER_SETTINGS = Path(__file__).parent / "jupyter"
START_PAGE = "start-here.ipynb"


def work_folder(given: Path | None) -> Path:
    chosen = given or enclosing_work_folder() or Path.home() / "keras-course-work"
    return chosen.expanduser().resolve()


def existing_work_folder(given: Path | None) -> Path:
    folder = work_folder(given)
    if not (folder / PROGRESS_FILE).exists():
        raise CourseError(f"{folder} is not a work folder. Name yours, or run `course start`.")
    return folder


def start(folder: Path | None, no_browser: bool = False, copy_only: bool = False) -> int:
    folder = work_folder(folder)
    _refuse_course_folders(folder)
    update_folder(folder, RELEASE, PAGES, say=print)
    create_progress(folder)
    print(f"Your work is in {folder}")
    return 0 if copy_only else _open_jupyterlab(folder, no_browser)


def reset(module: str, folder: Path | None) -> None:
    assignment = find_assignment(module)
    folder = existing_work_folder(folder)
    notebook = assignment.notebook(folder)
    fresh = assignment.notebook(RELEASE).read_bytes()
    if notebook.exists():
        print(f"Your old notebook is kept as {keep_copy(notebook, folder)}")
    write_atomically(notebook, fresh)
    print(f"{notebook} is fresh. If it is open, choose File > Reload Notebook from Disk.")


def _refuse_course_folders(folder: Path) -> None:
    source = RELEASE.resolve().parent / "source"
    shows_solutions = source.is_dir() and source.is_relative_to(folder)
    if shows_solutions or any(folder.is_relative_to(own) for own in (source, RELEASE.resolve())):
        raise CourseError(
            f"{folder} overlaps the course's own notebooks. Choose a separate folder for your "
            "work, or leave the folder out to use the default."
        )


def _open_jupyterlab(folder: Path, no_browser: bool) -> int:
    def in_front(variable: str, path: object) -> str:
        return os.pathsep.join(filter(None, [str(path), os.environ.get(variable)]))

    environment = {
        **os.environ,
        # So that `course` works in JupyterLab's terminal, and the kernel is this environment's.
        "PATH": in_front("PATH", sysconfig.get_path("scripts")),
        "JUPYTER_PREFER_ENV_PATH": "1",
        "JUPYTER_CONFIG_PATH": in_front("JUPYTER_CONFIG_PATH", JUPYTER_SETTINGS),
    }
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{START_PAGE}",
        # In a container root is often the only user, and JupyterLab would refuse to start.
        "--allow-root",
        *["--no-browser"] * no_browser,
    ]
    print("Opening JupyterLab. Leave this window open; press Ctrl+C twice to stop.", flush=True)
    jupyterlab = subprocess.Popen(command, cwd=folder, env=environment)
    # JupyterLab gets Ctrl+C from the terminal too, and asks before it shuts down.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: jupyterlab.terminate())
    return jupyterlab.wait()
