"""Writing to nbgrader's gradebook: from one process, and a submission at a time, all or nothing."""

import json
import os
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from nbformat import from_dict
from nbgrader import api, utils
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import delete, insert, make_url, select, update
from sqlalchemy.exc import OperationalError

from course.checking.result import Result
from course.errors import CourseError
from course.execution.template import Cell, Template, is_answer, is_check, marks_of, name_of
from course.grading.graded_notebook import points_for

LOCK_WAIT_SECONDS = 120


def put_alembic_on_path() -> None:
    """nbgrader runs it to make a gradebook, and finds it only if the environment is activated."""
    scripts, folders = sysconfig.get_path("scripts"), os.get_exec_path()
    if scripts not in folders:
        os.environ["PATH"] = os.pathsep.join([*folders, scripts])


@contextmanager
def open_gradebook(coursedir: CourseDirectory) -> Iterator[api.Gradebook]:
    """The gradebook, made if need be. It waits its turn while another program has it locked."""
    url = make_url(coursedir.db_url)
    if url.get_backend_name() == "sqlite":
        url = url.update_query_dict({"timeout": str(LOCK_WAIT_SECONDS)})
    put_alembic_on_path()
    try:
        with api.Gradebook(url, coursedir.course_id or "default_course") as gradebook:
            yield gradebook
    except OperationalError as error:
        raise CourseError(
            f"The gradebook could not be used ({error.orig}). Close whatever else has it open and "
            "run the command again: the marks written so far are kept."
        ) from error


class Marks:
    """One assignment's part of the gradebook, brought up to date with its template."""

    def __init__(self, gradebook: api.Gradebook, template: Template, config: Any) -> None:
        self._db, self._template = gradebook.db, template
        self._penalties = AssignLatePenalties(config=config)
        self._penalties.init_plugin()
        name = template.assignment.id
        assignment = self._row(api.Assignment, {"course_id": gradebook.course_id}, name=name)
        self._assignment = assignment.id
        notebook = self._row(api.Notebook, {}, name=name, assignment_id=assignment.id)
        notebook.kernelspec = json.dumps(template.metadata.get("kernelspec", {}))
        self._notebook = notebook.id
        self._graded: dict[str, str] = {}
        self._commented: dict[str, str] = {}
        self._update_cells()
        self._db.commit()

    def students(self) -> set[str]:
        """Those who have this assignment marked."""
        query = select(api.SubmittedAssignment.student_id).filter_by(assignment_id=self._assignment)
        return set(self._db.scalars(query))

    def has_student(self, student: str) -> bool:
        return self._db.scalar(select(api.Student.id).filter_by(id=student)) is not None

    def write(
        self,
        student: str,
        timestamp: datetime | None,
        cells: list[Cell],
        results: dict[str, Result],
        *,
        flagged: bool | None,
        new_work: bool,
    ) -> None:
        """Replace the automatic marks. With no results, every cell is left to be marked by hand."""
        self._id(api.Student, id=student)
        submission = self._id(
            api.SubmittedAssignment, assignment_id=self._assignment, student_id=student
        )
        notebook = self._id(
            api.SubmittedNotebook, notebook_id=self._notebook, assignment_id=submission
        )
        self._set(api.SubmittedAssignment, submission, timestamp=timestamp)
        if flagged is not None:
            self._set(api.SubmittedNotebook, notebook, flagged=flagged)
        grades = self._rows(api.Grade, notebook, self._graded, "manual_score", "needs_manual_grade")
        comments = self._rows(api.Comment, notebook, self._commented)
        for cell in cells:
            name = name_of(cell)
            blank = bool(results) and is_answer(cell) and _is_untouched(cell)
            if name in comments:
                comments[name]["auto_comment"] = "No response." if blank else None
            if grade := grades.get(name):
                score = points_for(results[name], cell) if is_check(cell) and results else None
                grade["auto_score"] = 0 if blank or not marks_of(cell)["points"] else score
                if grade.pop("manual_score") is None:
                    grade["needs_manual_grade"] = grade["auto_score"] is None
                elif new_work:
                    grade["needs_manual_grade"] = True  # The mark stands, but was for other work.
        self._db.execute(update(api.Grade), list(grades.values()))
        if comments:
            self._db.execute(update(api.Comment), list(comments.values()))
        self.apply_penalties(student)

    def apply_penalties(self, student: str | None = None) -> None:
        """Work out late penalties afresh, since a due date or an extension may have changed."""
        submitted, notebook = api.SubmittedAssignment, api.SubmittedNotebook
        query = (
            select(notebook.id, notebook.late_submission_penalty, submitted.student_id)
            .add_columns(submitted.timestamp, submitted.extension, api.Assignment.duedate)
            .join_from(notebook, submitted)
            .join(api.Assignment)
            .where(notebook.notebook_id == self._notebook)
        )
        if student is not None:
            query = query.where(submitted.student_id == student)
        for key, old, who, timestamp, extension, due in self._db.execute(query).all():
            penalty = None
            if timestamp and due and timestamp > (due := due + extension if extension else due):
                score = self._db.scalar(select(notebook.score).where(notebook.id == key))
                seconds = (timestamp - due).total_seconds()
                penalty = self._penalties.plugin_inst.late_submission_penalty(who, score, seconds)
                penalty = penalty and min(max(penalty, 0), score)
            if penalty != old:
                self._set(notebook, key, late_submission_penalty=penalty)
        self._db.commit()

    def _update_cells(self) -> None:
        """nbgrader's own SaveCells refuses to add or remove a cell once anyone has submitted."""
        kept = set()
        for released in filter(marks_of, self._template.cells):
            cell = self._template.for_marker.get(name_of(released), released)
            for table, values in _tables_for(cell):
                row = self._row(table, values, name=name_of(cell), notebook_id=self._notebook)
                kept.add(row.id)
                for column, value in values.items():
                    setattr(row, column, value)
                if table in (api.GradeCell, api.TaskCell):
                    self._graded[row.id] = row.name
                if table in (api.SolutionCell, api.TaskCell):
                    self._commented[row.id] = row.name
        for table in (api.BaseCell, api.SourceCell):
            for row in self._db.scalars(select(table).filter_by(notebook_id=self._notebook)).all():
                if row.id not in kept:
                    self._remove(row)

    def _remove(self, cell: Any) -> None:
        for table, by_hand in (
            (api.Grade, api.Grade.manual_score),
            (api.Comment, api.Comment.manual_comment),
        ):
            if self._db.scalar(
                select(table.id).where(table.cell_id == cell.id, by_hand.isnot(None))
            ):
                raise CourseError(
                    f"The cell {cell.name!r} is no longer in the source notebook, but has marks or "
                    "comments given by hand. Put it back, or clear them in Formgrader first."
                )
            self._db.execute(delete(table).where(table.cell_id == cell.id))
        self._db.delete(cell)

    def _row(self, table: Any, initial: dict[str, Any], **key: Any) -> Any:
        row = self._db.scalar(select(table).filter_by(**key))
        if row is None:
            self._db.add(row := table(**key, **initial))
            self._db.flush()
        return row

    def _id(self, table: Any, **key: str) -> str:
        """Loading a whole row would also total every score beneath it."""
        found = self._db.scalar(select(table.id).filter_by(**key))
        return str(found or self._db.execute(insert(table).values(key)).inserted_primary_key[0])

    def _set(self, table: Any, key: str, **values: Any) -> None:
        self._db.execute(update(table), [{"id": key, **values}])

    def _rows(
        self, table: Any, notebook: str, cells: dict[str, str], *columns: str
    ) -> dict[str, dict[str, Any]]:
        query = select(table.id, table.cell_id, *(getattr(table, column) for column in columns))
        query = query.where(table.notebook_id == notebook)
        if missing := set(cells) - {row.cell_id for row in self._db.execute(query)}:
            rows = [{"cell_id": cell, "notebook_id": notebook} for cell in cells if cell in missing]
            self._db.execute(insert(table), rows)
        return {cells[row.cell_id]: row._asdict() for row in self._db.execute(query)}


def _is_untouched(cell: Cell) -> bool:
    return bool(marks_of(cell).get("checksum") == utils.compute_checksum(from_dict(cell)))


def _tables_for(cell: Cell) -> Iterator[tuple[Any, dict[str, Any]]]:
    marks, kind = marks_of(cell), {"cell_type": cell["cell_type"]}
    if marks.get("grade"):
        yield api.GradeCell, {**kind, "max_score": float(marks["points"])}
    if marks.get("task"):
        yield api.TaskCell, {**kind, "max_score": float(marks["points"])}
    if marks.get("solution"):
        yield api.SolutionCell, {}
    if any(marks.get(role) for role in ("grade", "task", "solution", "locked")):
        source = {"source": cell["source"], "checksum": marks.get("checksum")}
        yield api.SourceCell, {**kind, **source, "locked": utils.is_locked(from_dict(cell))}
