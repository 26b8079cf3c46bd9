"""The student's work folder: finding it, updating it and opening it."""

import os
import shlex
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path

from course.assignments import RELEASE
from course.edition import Edition, current_edition
from course.errors import CourseError
from course.student.work_folder.course_folders import enclosing_course_folder, refuse_overlap
from course.student.work_folder.editions_taken import is_superseded, record_taken
from course.student.work_folder.handouts import displaces_an_edition, handouts_in
from course.student.work_folder.news import keep_news
from course.student.work_folder.progress_file import (
    PROGRESS_FILE,
    create_progress,
    enclosing_work_folder,
)
from course.student.work_folder.update import update_folder

PAGES = Path(__file__).parent / "pages"
JUPYTER_SETTINGS = Path(__file__).parent / "jupyter"
HOME_PAGE = Path(__file__).parents[1] / "home"
"""JupyterLab looks in its `labextensions`."""
START_PAGE = "start-here.ipynb"
KERNEL_DEFAULTS = {"OPENBLAS_NUM_THREADS": "1"}
"""The lessons' matrices are small. Threads that share one stall whenever another core is busy."""


def work_folder(given: Path | None) -> Path:
    chosen = given or enclosing_work_folder() or Path.home() / "keras-course-work"
    return chosen.expanduser().resolve()


def existing_work_folder(given: Path | None) -> Path:
    folder = work_folder(given)
    if not (folder / PROGRESS_FILE).exists():
        raise CourseError(
            f"{folder} is not a work folder. Run this from inside yours, or make one with "
            "`course start`."
        )
    return folder


def start(
    folder: Path | None,
    no_browser: bool = False,
    copy_only: bool = False,
    handed_out: Path | None = None,
    hub: bool = False,
) -> int:
    folder = work_folder(folder)
    refuse_overlap(folder)
    edition, is_new, news = current_edition(), not (folder / PROGRESS_FILE).exists(), []

    def say(message: str) -> None:
        print(message)
        news.append(message)

    if edition and is_superseded(edition, folder):
        say(
            "Your work has been updated by a later edition than this one, so it is left as it "
            "is. Run the newest download: this one's checks may not fit your notebooks."
        )
    else:
        _update(folder, handed_out, edition, say)
    # That a new folder has been filled is no news.
    keep_news(folder, [] if is_new and len(news) == 1 else news)
    print(f"Your work is in {folder}")
    return 0 if copy_only else _open_jupyterlab(folder, no_browser, hub)


def _update(
    folder: Path, handed_out: Path | None, edition: Edition | None, say: Callable[[str], None]
) -> None:
    handouts = []
    # An instructor may try an edition in their course folder, and must see what students will.
    if not edition and (course_folder := enclosing_course_folder(Path.cwd())):
        # It may be a student's download of the course, and not their instructor's.
        for handout in handouts_in(course_folder, folder):
            if displaces_an_edition(handout, folder):
                say(f"Kept your own edition of {handout.id}, and passed over {handout.folder}")
            else:
                handouts.append(handout)
    if handed_out:
        if not (named := handouts_in(handed_out, folder)):
            raise CourseError(f"{handed_out} holds no released notebook, and no folder of them.")
        handouts += named
    if edition:
        record_taken(edition, folder)
    update_folder(folder, RELEASE, PAGES, say, handouts)
    create_progress(folder)


def _open_jupyterlab(folder: Path, no_browser: bool, hub: bool) -> int:
    def in_front(variable: str, path: object) -> str:
        return os.pathsep.join(filter(None, [str(path), os.environ.get(variable)]))

    environment = {
        **KERNEL_DEFAULTS,
        **os.environ,
        # So that `course` works in JupyterLab's terminal, and the kernel is this environment's.
        "PATH": in_front("PATH", sysconfig.get_path("scripts")),
        "JUPYTER_PREFER_ENV_PATH": "1",
        "JUPYTER_CONFIG_PATH": in_front("JUPYTER_CONFIG_PATH", JUPYTER_SETTINGS),
        "JUPYTER_PATH": in_front("JUPYTER_PATH", HOME_PAGE),
    }
    command = [
        sys.executable,
        "-Pm",  # A student's own `random.py` must not be taken for Python's.
        "jupyterhub.singleuser" if hub else "jupyterlab",
        f"--ServerApp.root_dir={folder}",
        # In a container root is often the only user, and JupyterLab would refuse to start.
        "--allow-root",
        *["--no-browser"] * no_browser,
    ]
    if os.name != "nt":
        # When its output is redirected Jupyter starts login shells, and those set PATH afresh.
        shell = shlex.quote(os.environ.get("SHELL") or "sh")
        command.append(f"--ServerApp.terminado_settings=shell_command={shell}")
    print("Opening JupyterLab. Leave this window open; press Ctrl+C twice to stop.", flush=True)
    jupyterlab = subprocess.Popen(command, cwd=folder, env=environment)
    # JupyterLab gets Ctrl+C from the terminal too, and asks before it shuts down.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: jupyterlab.terminate())
    return jupyterlab.wait()
