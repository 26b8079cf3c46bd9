"""A submission's rows in the gradebook, as plain objects to read and change."""

import pickle
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from nbgrader import api
from sqlalchemy import delete, insert, select, update

from course.grading.folder.gradebook import LEDGERS
from course.grading.marks.ledger import Ledger
from course.grading.marks.scheme import cell_key

PARTS = ("notebooks", "grades", "comments")
"""The fields of a `Stored` that hold rows."""


@dataclass
class Grade:
    id: str
    auto_score: float | None = None
    manual_score: float | None = None
    extra_credit: float | None = None
    needs_manual_grade: bool = True
    """On a mark given by hand, this means that it has to be confirmed."""

    @property
    def by_hand(self) -> bool:
        return self.manual_score is not None or bool(self.extra_credit)


@dataclass
class Comment:
    id: str
    auto_comment: str | None = None
    manual_comment: str | None = None


@dataclass
class Notebook:
    id: str
    flagged: bool = False
    late_submission_penalty: float | None = None


@dataclass
class Stored:
    id: str
    timestamp: datetime | None
    extension: timedelta | None
    notebooks: dict[str, Notebook] = field(default_factory=dict)
    grades: dict[str, Grade] = field(default_factory=dict)
    """By `cell_key`, as are the comments."""
    comments: dict[str, Comment] = field(default_factory=dict)
    ledger: Ledger = field(default_factory=Ledger)

    @property
    def flagged(self) -> bool:
        return any(notebook.flagged for notebook in self.notebooks.values())

    def snapshot(self) -> "Stored":
        """A copy to compare with later. Every reading of the marks takes one, so it is quick."""
        parts: dict[str, Any] = {
            part: {key: type(row)(**vars(row)) for key, row in getattr(self, part).items()}
            for part in PARTS
        }
        return replace(self, **parts, ledger=pickle.loads(pickle.dumps(self.ledger)))

    def set_flag(self, flagged: bool, by_grading: bool = False) -> None:
        if flagged != self.flagged:
            for notebook in self.notebooks.values():
                notebook.flagged = flagged
        self.ledger.flagged_by_grading = flagged and by_grading


def read_stored(
    gradebook: api.Gradebook, assignment: str, student: str | None = None
) -> dict[str, Stored]:
    """The assignment's submissions by student, or one student's alone."""
    submitted, notebook = api.SubmittedAssignment, api.SubmittedNotebook

    def rows(query: Any) -> Any:
        query = query.join(api.Assignment, api.Assignment.id == submitted.assignment_id)
        query = query.where(api.Assignment.name == assignment)
        return gradebook.db.connection().execute(
            query if student is None else query.where(submitted.student_id == student)
        )

    found = {}
    query = select(submitted.student_id, submitted.id, submitted.timestamp, submitted.extension)
    query = query.add_columns(LEDGERS.c.ledger).select_from(submitted)
    for who, *values, ledger in rows(
        query.outerjoin(LEDGERS, LEDGERS.c.submission_id == submitted.id)
    ):
        found[who] = Stored(*values, ledger=Ledger.from_json(ledger))  # type: ignore[misc]

    query = select(submitted.student_id, api.Notebook.name).select_from(notebook)
    query = query.join(api.Notebook).join(submitted, submitted.id == notebook.assignment_id)
    for who, name, *values in rows(query.add_columns(*_columns(Notebook))):
        found[who].notebooks[name] = Notebook(*values)
    for kind, part in ((Grade, "grades"), (Comment, "comments")):
        table = _TABLES[kind]
        cells = query.join(table, table.notebook_id == notebook.id)
        cells = cells.join(api.BaseCell, api.BaseCell.id == table.cell_id)
        for who, name, cell, *values in rows(cells.add_columns(api.BaseCell.name, *_columns(kind))):
            getattr(found[who], part)[cell_key(name, cell)] = kind(*values)
    return found


@contextmanager
def changing_stored(
    gradebook: api.Gradebook, assignment: str, student: str | None = None
) -> Iterator[dict[str, Stored]]:
    """Read the submissions, and save whatever is changed in them. Use it inside `writing`."""
    submissions = read_stored(gradebook, assignment, student)
    before = {who: stored.snapshot() for who, stored in submissions.items()}
    yield submissions
    changes = defaultdict(list)
    for who, new in submissions.items():
        old = before[who]
        for part in PARTS:
            for key, row in getattr(new, part).items():
                if row != getattr(old, part)[key]:
                    changes[_TABLES[type(row)]].append(asdict(row))
        if (new.timestamp, new.extension) != (old.timestamp, old.extension):
            times = {"timestamp": new.timestamp, "extension": new.extension}
            changes[api.SubmittedAssignment].append({"id": new.id, **times})
        if new.ledger != old.ledger:
            gradebook.db.execute(delete(LEDGERS).where(LEDGERS.c.submission_id == new.id))
            row = {"submission_id": new.id, "ledger": new.ledger.to_json()}
            gradebook.db.execute(insert(LEDGERS), row)
    for table, changed in changes.items():
        gradebook.db.execute(update(table), changed)


_TABLES: dict[type, Any] = {Grade: api.Grade, Comment: api.Comment, Notebook: api.SubmittedNotebook}


def _columns(kind: Any) -> list[Any]:
    return [getattr(_TABLES[kind], name) for name in kind.__dataclass_fields__]
