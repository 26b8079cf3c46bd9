"""Writing files that must survive a crash."""

import errno
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    """Leave either the old file or the whole new one, whenever the program is stopped."""
    with new_file_beside(path) as partial:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)


def write_if_changed(path: Path, content: bytes) -> None:
    """The same, for one file of many. Each write waits for the disk, and most are not needed."""
    if not path.is_file() or path.read_bytes() != content:
        write_atomically(path, content)


@contextmanager
def new_file_beside(path: Path) -> Iterator[Path]:
    """A temporary file with the umask's mode. `tempfile` would make one that is private."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{uuid.uuid4().hex}.partial")
    temporary.touch(exist_ok=False)
    try:
        yield temporary
    except OSError as error:
        if error.errno == errno.ENOSPC:
            error.filename = str(path)  # A failed write names no file.
        raise
    finally:
        temporary.unlink(missing_ok=True)
