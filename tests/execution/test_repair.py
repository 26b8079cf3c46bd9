"""Whatever has been done to a notebook, repair gives one that can be graded."""

import json

import nbformat
from hypothesis import given, settings
from hypothesis import strategies as st
from nbgrader.nbgraderformat import MetadataValidator

from course.assignments import RELEASE, find_assignment
from course.cells import is_check, name_of, role_of
from course.execution.job import Run
from course.execution.notebooks.saved_notebook import read_notebook
from course.execution.notebooks.template import Template
from course.execution.preparing.plan import plan
from course.execution.preparing.repair import repair
from course.grading.graded_notebook import graded_notebook

TEMPLATE = Template.released(find_assignment("1").notebook(RELEASE))
GRADED = [cell for cell in TEMPLATE.cells if role_of(cell)][:9]
AWKWARD_CODE = [
    "def relu(z): return z",
    "def row_totals(X): return X",
    "return",
    "nonlocal x",
    "from __future__ import braces",
    "x = (" * 300,
    "+".join("x" * 5000),
    "%%time\nw_both = b_both = 1",
    "\0",
]
CHANGES = st.fixed_dictionaries(
    {},
    optional={
        "source": st.sampled_from(AWKWARD_CODE) | st.text(max_size=20) | st.none(),
        "cell_type": st.sampled_from(["code", "markdown", "raw", "heading"]),
        "metadata": st.sampled_from([{}, None, {"nbgrader": 3}, {"nbgrader": {"grade_id": []}}]),
        "id": st.sampled_from([None, 7, "", "row-totals"]),
        "attachments": st.sampled_from([None, {"a": 1}, {"a.png": {"image/png": "AAAA"}}]),
    },
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(GRADED), CHANGES), max_size=12))
def test_every_check_is_there_once_and_after_its_answer(edits):
    content = json.dumps({"cells": [cell | changes for cell, changes in edits]}).encode()
    cells = repair(read_notebook(content).cells, TEMPLATE).cells

    notebook = nbformat.from_dict(graded_notebook(cells, Run(), TEMPLATE))
    nbformat.validate(notebook)
    MetadataValidator().validate_nb(notebook)
    order = [cell.id for cell in notebook.cells]
    checks = [step.cell for step in plan(cells, TEMPLATE, b"secret") if step.kind == "check"]
    assert sorted(checks) == sorted(name_of(cell) for cell in TEMPLATE.cells if is_check(cell))
    assert all(order.index(f"{name}-answer") < order.index(name) for name in checks)
