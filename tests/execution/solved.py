"""A module's notebook with every answer right, ways to disturb it, and a grader for the result."""

import contextlib
import json

from course.assignments import RELEASE, find_assignment
from course.checking.result import RECORD_MIME_TYPE, Result
from course.execution.notebooks.saved_notebook import read_notebook
from course.execution.notebooks.template import Template, default_limits, setting_for
from course.execution.preparing.preparation import prepare
from course.execution.workers import local_workers
from tests.notebooks import SOURCE


class Solved:
    """Each method edits the notebook and returns it."""

    def __init__(self, module="1"):
        path = find_assignment(module).notebook(SOURCE)
        self.cells, self.files = json.loads(path.read_bytes())["cells"], {}
        released = Template.released(find_assignment(module).notebook(RELEASE)).cells
        self.starters = {cell["id"]: cell["source"] for cell in released}
        for cell in self.cells:
            if cell["metadata"].get("nbgrader", {}).get("solution"):
                lines = (line for line in cell["source"] if "SOLUTION" not in line)
                cell["source"] = "".join(line for line in lines if "#:" not in line).strip()
            else:
                cell["source"] = self.starters[cell["id"]]

    def cell(self, name):
        return next(cell for cell in self.cells if cell.get("id") == name)

    def answer(self, exercise, code):
        self.cell(f"{exercise}-answer")["source"] = code
        return self

    def blank(self, exercise):
        return self.answer(exercise, self.starters[f"{exercise}-answer"])

    def above_answer(self, exercise, code):
        return self.answer(exercise, f"{code}\n{self.cell(f'{exercise}-answer')['source']}")

    def add(self, after, *codes, **fields):
        place = self.cells.index(self.cell(after)) + 1
        blank = {"cell_type": "code", "metadata": {}, **fields}
        self.cells[place:place] = [{**blank, "source": code} for code in codes]
        return self

    def paste_answer(self, exercise, after, code):
        """A pasted copy of an answer cell keeps its nbgrader metadata."""
        return self.add(after, code, metadata=self.cell(f"{exercise}-answer")["metadata"])

    def with_files(self, files):
        self.files = {name: text.encode() for name, text in files.items()}
        return self

    def shown_right(self, exercise):
        record = Result(exercise, "", "right", 1, 1).to_record()
        self.cell(exercise)["outputs"] = [{"data": {RECORD_MIME_TYPE: record}}]
        return self

    def bytes(self):
        return json.dumps({"cells": self.cells}).encode()


@contextlib.contextmanager
def grader(module="1"):
    """A function that marks a `Solved` on hidden inputs, in a confined kernel."""
    template = Template.released(find_assignment(module).notebook(RELEASE))
    with local_workers(setting_for([template], default_limits([template])), jobs=1) as workers:

        def grade(work):
            prepared = prepare(read_notebook(work.bytes()), work.files, template, b"secret")
            run = workers.submit(prepared.job).result()
            run.flags += prepared.flags
            return run

        yield grade


def lost(run):
    """The points lost, by exercise."""
    return {name: r.points - r.score for name, r in run.results.items() if r.status != "right"}
