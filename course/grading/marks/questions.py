"""Keeping the gradebook's questions the same as those in `source/`.

nbgrader's own SaveCells refuses to add or remove one once anyone has submitted.
"""

import json
from collections.abc import Iterator
from typing import Any

from nbformat import from_dict
from nbgrader import api, utils
from sqlalchemy import delete, insert, select

from course.cells import Cell, name_of, role_of
from course.grading.folder.gradebook import writing
from course.grading.marks import hand_entries
from course.grading.marks.scheme import Scheme, cell_key
from course.grading.marks.stored import changing_stored, read_stored

Place = tuple[Any, str, str]
"""A table, a notebook's name and a cell's name."""
MARKED, COMMENTED = (api.GradeCell, api.TaskCell), (api.SolutionCell, api.TaskCell)


def update_questions(gradebook: api.Gradebook, scheme: Scheme) -> None:
    """Add, change and remove questions. It only reads if there is nothing to do."""
    wanted = dict(_wanted(scheme))
    notebooks, rows = _present(gradebook, scheme)
    if notebooks.keys() == scheme.templates.keys() and wanted == {
        place: {column: getattr(row, column) for column in wanted.get(place, ())}
        for place, row in rows.items()
    }:
        return
    with writing(gradebook):
        before = read_stored(gradebook, scheme.assignment.id)
        _remove_old(gradebook, scheme, wanted)
        old_maxima = _add_and_change(gradebook, scheme, wanted)
        add_missing_rows(gradebook, scheme.assignment.id)
        out_of = {item.key: item.out_of for item in scheme.items}
        with changing_stored(gradebook, scheme.assignment.id) as submissions:
            for student, stored in submissions.items():
                # The flag may have been on a notebook that has gone.
                stored.set_flag(before[student].flagged, stored.ledger.flagged_by_grading)
                for key, old in old_maxima.items():
                    hand_entries.follow_maximum(stored, key, old, out_of[key])
                hand_entries.unshelve(stored, out_of)


def add_missing_rows(gradebook: api.Gradebook, assignment: str, student: str | None = None) -> None:
    """Give each submission a row for every notebook, mark and comment."""
    submitted, notebook, cell = api.SubmittedAssignment, api.SubmittedNotebook, api.BaseCell
    ours = select(submitted.id).join(api.Assignment).where(api.Assignment.name == assignment)
    if student is not None:
        ours = ours.where(submitted.student_id == student)

    def add(table: Any, pairs: Any) -> None:
        same = [getattr(table, column.name) == column.element for column in pairs.selected_columns]
        lacking = gradebook.db.execute(pairs.where(~select(table.id).where(*same).exists()))
        if rows := [row._asdict() for row in lacking]:
            gradebook.db.execute(insert(table), rows)

    pairs = select(submitted.id.label("assignment_id"), api.Notebook.id.label("notebook_id"))
    pairs = pairs.where(api.Notebook.assignment_id == submitted.assignment_id)
    add(notebook, pairs.where(submitted.id.in_(ours)))
    pairs = select(notebook.id.label("notebook_id"), cell.id.label("cell_id"))
    pairs = pairs.where(cell.notebook_id == notebook.notebook_id, notebook.assignment_id.in_(ours))
    for table, kinds in ((api.Grade, MARKED), (api.Comment, COMMENTED)):
        add(table, pairs.where(cell.type.in_([kind.__name__ for kind in kinds])))


def _present(gradebook: api.Gradebook, scheme: Scheme) -> tuple[dict[str, Any], dict[Place, Any]]:
    query = select(api.Notebook).join(api.Assignment)
    query = query.where(api.Assignment.name == scheme.assignment.id)
    notebooks = {notebook.name: notebook for notebook in gradebook.db.scalars(query)}
    return notebooks, {
        (table, name, row.name): row
        for name, notebook in notebooks.items()
        for table in (api.GradeCell, api.TaskCell, api.SolutionCell, api.SourceCell)
        for row in gradebook.db.scalars(select(table).filter_by(notebook_id=notebook.id))
    }


def _remove_old(gradebook: api.Gradebook, scheme: Scheme, wanted: dict[Place, Any]) -> None:
    notebooks, rows = _present(gradebook, scheme)
    going = {place: row for place, row in rows.items() if place not in wanted}
    with changing_stored(gradebook, scheme.assignment.id) as submissions:
        for stored in submissions.values():
            for (table, *names), row in going.items():
                key = cell_key(*names)
                if table in MARKED and key in stored.grades:
                    hand_entries.shelve_mark(stored, key, row.max_score)
                if table in COMMENTED and key in stored.comments:
                    hand_entries.shelve_comment(stored, key)
    for row in going.values():
        for table in (api.Grade, api.Comment):
            gradebook.db.execute(delete(table).where(table.cell_id == row.id))
        gradebook.db.delete(row)
    gradebook.db.flush()
    for name in notebooks.keys() - scheme.templates.keys():
        gone = notebooks[name].id
        gradebook.db.execute(delete(api.SubmittedNotebook).filter_by(notebook_id=gone))
        gradebook.db.execute(delete(api.Notebook).filter_by(id=gone))


def _add_and_change(
    gradebook: api.Gradebook, scheme: Scheme, wanted: dict[Place, Any]
) -> dict[str, float]:
    """Returns the old maximum of each question whose maximum has changed."""
    name, db = scheme.assignment.id, gradebook.db
    if (assignment := db.scalar(select(api.Assignment.id).filter_by(name=name))) is None:
        added = db.execute(insert(api.Assignment).values(name=name, course_id=gradebook.course_id))
        assignment = added.inserted_primary_key[0]
    notebooks, rows = _present(gradebook, scheme)
    for name, template in scheme.templates.items():
        notebook = notebooks.setdefault(name, api.Notebook(name=name, assignment_id=assignment))
        notebook.kernelspec = json.dumps(template.metadata.get("kernelspec", {}))
        db.add(notebook)
    db.flush()
    old_maxima = {}
    for (table, notebook, cell), values in wanted.items():
        row = rows.get((table, notebook, cell))
        if row is None:
            db.add(row := table(name=cell, notebook_id=notebooks[notebook].id))
        elif table in MARKED and row.max_score != values["max_score"]:
            old_maxima[cell_key(notebook, cell)] = row.max_score
        for column, value in values.items():
            setattr(row, column, value)
    db.flush()
    return old_maxima


def _wanted(scheme: Scheme) -> Iterator[tuple[Place, dict[str, Any]]]:
    for notebook, template in scheme.templates.items():
        for released in filter(role_of, template.cells):
            cell = template.for_marker.get(name_of(released), released)
            for table, values in _tables_for(cell):
                yield (table, notebook, name_of(cell)), values


def _tables_for(cell: Cell) -> Iterator[tuple[Any, dict[str, Any]]]:
    marks, kind = role_of(cell), {"cell_type": cell["cell_type"]}
    if marks.get("grade"):
        yield api.GradeCell, {**kind, "max_score": float(marks["points"])}
    if marks.get("task"):
        yield api.TaskCell, {**kind, "max_score": float(marks["points"])}
    if marks.get("solution"):
        yield api.SolutionCell, {}
    if any(marks.get(role) for role in ("grade", "task", "solution", "locked")):
        source = {"source": cell["source"], "checksum": marks.get("checksum")}
        yield api.SourceCell, {**kind, **source, "locked": utils.is_locked(from_dict(cell))}
