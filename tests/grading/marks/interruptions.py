"""Stopping a command at a chosen write, as Ctrl+C, a full disk or a locked gradebook would."""

import contextlib
import errno
import itertools
import os
import sqlite3
from types import SimpleNamespace

import pytest
from sqlalchemy import event
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from course.errors import CourseError

STOPS = {
    "Ctrl+C": KeyboardInterrupt,
    "full disk": lambda: OSError(errno.ENOSPC, "No space left on device"),
    "locked": lambda: OperationalError("", (), sqlite3.OperationalError("database is locked")),
}


@contextlib.contextmanager
def stopped_at(write, stop="Ctrl+C"):
    """The `write`th file or transaction to be finished fails. Yields whether that happened."""
    count, replace, result = itertools.count(), os.replace, SimpleNamespace(stopped=False)

    def maybe_stop(*_):
        if next(count) == write:
            result.stopped = True
            raise STOPS[stop]()

    def replace_or_stop(*arguments, **options):
        maybe_stop()
        return replace(*arguments, **options)

    event.listen(Session, "before_commit", maybe_stop)
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(os, "replace", replace_or_stop)
            yield result
    except (KeyboardInterrupt, OSError, CourseError):
        if not result.stopped:
            raise
    finally:
        event.remove(Session, "before_commit", maybe_stop)
