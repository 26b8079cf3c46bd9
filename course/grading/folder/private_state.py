"""What grading keeps in `.grading/`: the secret behind the hidden inputs, and its locks."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from nbgrader.coursedir import CourseDirectory

from course.errors import CourseError
from course.support.files import write_atomically

STATE_FOLDER = ".grading"


def course_secret(coursedir: CourseDirectory) -> bytes:
    """Draws the hidden inputs. It is made once, so that marks repeat, and no kernel is given it."""
    path = state_folder(coursedir) / "secret"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            write_atomically(path, secrets.token_hex(32).encode())
        return path.read_bytes()


@contextmanager
def sole_grader(coursedir: CourseDirectory, assignment: str) -> Iterator[None]:
    """Keeps other processes from taking in or grading this assignment meanwhile."""
    lock = FileLock(state_folder(coursedir) / f"{assignment}.lock", is_singleton=True)
    try:
        held = lock.acquire(timeout=1)
    except Timeout:
        raise CourseError(f"{assignment} is already being graded. Wait for that.") from None
    with held:
        yield


def state_folder(coursedir: CourseDirectory) -> Path:
    folder = Path(coursedir.root, STATE_FOLDER)
    if not (folder / ".gitignore").exists():
        folder.mkdir(mode=0o700, exist_ok=True)
        (folder / ".gitignore").write_text("*\n", encoding="utf-8")
    return folder
