"""Locks that the system lets go of when their holder dies. `filelock` is not installed yet."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def lock_if_free(path: Path) -> Iterator[int | None]:
    """Hold the lock and give its file descriptor, or give None if someone else has it."""
    with path.open("ab") as file:
        yield file.fileno() if _take(file.fileno()) else None


def is_locked(path: Path) -> bool:
    with lock_if_free(path) as lock:
        return lock is None


def _take(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
