"""Releasing and grading a source notebook that was written for an earlier version of the course."""

from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from course.execution.python.moved_names import update_names


class UpdateImports(NbGraderPreprocessor):
    """Rewrites imports of names that have moved, as an update does in a student's copy."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        update_names(nb.cells)
        return nb, resources
