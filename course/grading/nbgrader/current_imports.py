"""Releasing and grading a source notebook that was written for an earlier version of the course."""

from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from course.execution.python.moved_names import with_current_names


class UpdateImports(NbGraderPreprocessor):
    """Rewrites imports of names that have moved, as an update does in a student's copy."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        code = [cell for cell in nb.cells if cell.cell_type == "code"]
        for cell, source in zip(code, with_current_names(c.source for c in code), strict=True):
            cell.source = source
        return nb, resources
