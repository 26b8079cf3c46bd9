"""Opening nbgrader's gradebook, and taking turns to write to it."""

import os
import sys
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import JSON, Column, MetaData, String, Table, make_url, update
from sqlalchemy.exc import OperationalError
from sqlalchemy.schema import CreateTable

from course.errors import CourseError

LOCK_WAIT_SECONDS = 120
QUIET_SECONDS = 3

# What nbgrader has no column for. It is in the gradebook so that one transaction changes both.
LEDGERS = Table(
    "course_ledger",
    MetaData(),
    Column("submission_id", String(32), primary_key=True),
    Column("ledger", JSON, nullable=False),
)


def _schema_version() -> str:
    """nbgrader starts a program to ask this for each new gradebook, which takes over a second."""
    from alembic.script import ScriptDirectory

    return str(ScriptDirectory(ALEMBIC_DIR).get_current_head())


api.get_alembic_version = _schema_version


def put_alembic_on_path() -> None:
    """nbgrader runs it to upgrade a gradebook, and finds it only in an activated environment."""
    scripts, folders = sysconfig.get_path("scripts"), os.get_exec_path()
    if scripts not in folders:
        os.environ["PATH"] = os.pathsep.join([*folders, scripts])


@contextmanager
def open_gradebook(
    coursedir: CourseDirectory, wait_seconds: float | None = None
) -> Iterator[api.Gradebook]:
    """The gradebook, made if need be. It waits its turn while another program has it locked."""
    url, is_new = make_url(coursedir.db_url), False
    if url.get_backend_name() == "sqlite":
        url = url.update_query_dict({"timeout": str(wait_seconds or LOCK_WAIT_SECONDS)})
        is_new = not Path(url.database or "").exists()
    try:
        with nullcontext() if is_new else _saying_if_kept_waiting():
            gradebook = api.Gradebook(url, coursedir.course_id or "default_course")
            gradebook.db.execute(CreateTable(LEDGERS, if_not_exists=True))
            gradebook.db.commit()
        with gradebook:
            yield gradebook
    except (OperationalError, api.InvalidEntry) as error:
        cause = str(getattr(error, "orig", error))
        advice = "Close whatever else has it open" if "locked" in cause else "Check the disk"
        raise CourseError(
            f"The gradebook could not be used ({cause}). {advice}, and try again: everything "
            "saved so far is kept."
        ) from error


@contextmanager
def writing(gradebook: api.Gradebook) -> Iterator[None]:
    """One transaction, all or nothing. What is read inside it cannot change before it ends."""
    try:
        with _saying_if_kept_waiting():
            # A write takes the lock on every kind of database, where a read would not.
            gradebook.db.execute(update(api.Course.__table__).values(id=api.Course.id))
        gradebook.db.expire_all()
        yield
        with _saying_if_kept_waiting():
            gradebook.db.commit()
    except BaseException:
        gradebook.db.rollback()
        raise


@contextmanager
def _saying_if_kept_waiting() -> Iterator[None]:
    notice = "Waiting for the gradebook. Another program, such as a database viewer, has it locked."
    timer = threading.Timer(QUIET_SECONDS, lambda: print(notice, file=sys.stderr, flush=True))
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
