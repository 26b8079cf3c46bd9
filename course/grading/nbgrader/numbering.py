"""Numbering the exercises of a release in order, whatever was dropped or moved in the source."""

from collections import Counter
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from course.assignments import Assignment, exercise_headings


class NumberExercises(NbGraderPreprocessor):
    """Rewrites each "Exercise N.M" or "Exercise M" heading, counting on through the notebooks.

    A plain nbgrader assignment keeps its numbers, which may be a textbook's, unless one is `x`.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        assignment = Assignment(Path(resources["metadata"]["path"]))
        headings = [each for cell in assignment.cells() for each in exercise_headings(cell)]
        if not (assignment.checks or any(each["number"].endswith("x") for each in headings)):
            return nb, resources
        # An exercise that was brought in from another module takes this one's number.
        modules = Counter(each["module"] for each in headings if each["module"])
        module = f"{max(modules, key=modules.__getitem__)}." if modules else ""
        counts = Counter[str]()

        def numbered(cell: Any) -> str:
            text, done = "", 0
            for heading in exercise_headings(cell):
                counts[prefix := module if heading["module"] else ""] += 1
                text += f"{cell['source'][done : heading.start('number')]}{prefix}{counts[prefix]}"
                done = heading.end("number")
            return str(text + cell["source"][done:])

        for notebook in assignment.notebooks:
            if notebook.stem == resources["nbgrader"]["notebook"]:
                break
            for cell in assignment.cells_of(notebook):
                numbered(cell)
        for cell in nb.cells:
            cell.source = numbered(cell)
        return nb, resources
