"""Keeping a student's file before the course replaces it."""

import shutil
from datetime import datetime
from pathlib import Path

from course.support.files import new_file_beside, write_atomically

EARLIER_COPIES = "earlier-copies"


def keep_copy(file: Path, work_folder: Path) -> Path:
    """Copy `file` to `earlier-copies/`, under a name that says when, and return the copy.

    It is outside the module's folder, since that whole folder may be handed in.
    """
    copy = _place_for(file, work_folder)
    write_atomically(copy, file.read_bytes())
    return copy


def put_away(file: Path, work_folder: Path) -> None:
    """Move `file` to `earlier-copies/`."""
    shutil.move(file, _place_for(file, work_folder))


def replace_unless_saved(file: Path, old: bytes, new: bytes, work_folder: Path) -> bool:
    """Keep a copy of `file` and replace it, unless it has been saved since `old` was read."""
    copy, file = _place_for(file, work_folder), file.resolve()
    with new_file_beside(file) as partial:
        write_atomically(partial, new)
        shutil.copymode(file, partial)
        try:
            # Jupyter saves into the file itself, so a link catches a save at the last instant.
            copy.hardlink_to(file)
        except OSError:  # Memory sticks and some shared drives have no links.
            write_atomically(copy, old)
        if file.read_bytes() != old:
            copy.unlink()
            return False
        partial.replace(file)
    if copy.read_bytes() != old:
        copy.replace(file)
        return False
    return True


def _place_for(file: Path, work_folder: Path) -> Path:
    (work_folder / EARLIER_COPIES).mkdir(exist_ok=True)
    stamp = datetime.now().strftime("%Y-%m-%d-%H%M%S-%f")
    return work_folder / EARLIER_COPIES / f"{file.stem}-before-{stamp}{file.suffix}"
