"""Formgrader's view of one submission. Its own view runs whatever script a notebook holds."""

import secrets
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from course.grading.marks.outcome import Outcome
from course.grading.pages.rendering import render


def marking_page(notebook: NotebookNode, resources: dict[str, Any]) -> str:
    folder = Path(resources["metadata"]["path"])
    outcome = Outcome.read(folder)
    source = folder.parents[2] / "source" / folder.name / f"{resources['notebook_id']}.ipynb"
    models = nbformat.read(source, as_version=4).cells if source.exists() else []
    return render(
        "marking.html",
        cells=notebook.cells,
        page=resources,
        outcome=outcome,
        results={result.exercise: result for result in outcome.results} if outcome else {},
        models={cell.metadata.get("nbgrader", {}).get("grade_id"): cell.source for cell in models},
        nonce=secrets.token_urlsafe(),
    )
