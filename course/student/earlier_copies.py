"""Keeping a student's file before the course replaces it."""

from datetime import datetime
from pathlib import Path

from course.support.files import write_atomically

EARLIER_COPIES = "earlier-copies"


def keep_copy(file: Path, work_folder: Path) -> Path:
    """Copy `file` to `earlier-copies/`, under a name that says when, and return the copy.

    It is outside the module's folder, since that whole folder may be handed in.
    """
    stamp = datetime.now().strftime("%Y-%m-%d-%H%M%S-%f")
    copy = work_folder / EARLIER_COPIES / f"{file.stem}-before-{stamp}{file.suffix}"
    write_atomically(copy, file.read_bytes())
    return copy
