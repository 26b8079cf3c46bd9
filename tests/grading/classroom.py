"""A course folder with a five-exercise cut of module 1, and ways to hand work in to it."""

import copy
import json
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell

from course.grading.course_folder import load_course
from course.grading.marks.gradebook import open_gradebook
from course.grading.marks.outcome import Outcome
from course.grading.pipeline import grade
from tests.notebooks import ROOT, SOURCE

ASSIGNMENT = "01-neuron"
FILE = f"{ASSIGNMENT}.ipynb"
TOTALS, RELU, SIGMOID = "row-totals", "relu-activation", "sigmoid-activation"
DENSE, FORWARD = "dense-layer", "forward-pass"
EXERCISES = (TOTALS, RELU, SIGMOID, DENSE, FORWARD)
ESSAY = "essay"
WRONG = {
    TOTALS: "def row_totals(X):\n    return X.sum(axis=1) + 1",
    RELU: "def relu(z):\n    return np.asarray(z) + 1",
    SIGMOID: "def sigmoid(z):\n    return np.asarray(z) + 7",
    DENSE: "def dense(X, W, b):\n    return X @ W + b + 1",
    FORWARD: "def forward(X, layers):\n    return np.ones((len(X), len(layers[-1][1])))",
}


def source_notebook():
    notebook = nbformat.read(SOURCE / ASSIGNMENT / FILE, as_version=4)
    real = {cell.id: cell for cell in notebook.cells}
    cells = [real["setup-imports"]]
    for name, code in (("scale", "scale = [1]"), ("grow", "scale.append(2)"), ("show", "print(1)")):
        cells.append(new_code_cell(code, id=f"demo-{name}", metadata={"tags": ["demo"]}))
    for exercise in EXERCISES:
        heading = new_markdown_cell(f"### Exercise: {exercise}", id=f"about-{exercise}")
        cells += [heading, real[f"{exercise}-answer"], real[exercise]]
    marks = {"grade": True, "solution": True, "locked": False, "task": False, "points": 4}
    marks |= {"grade_id": ESSAY, "schema_version": 3}
    cells.append(new_markdown_cell("Why does a network need activations?", id="about-essay"))
    cells.append(new_markdown_cell("A model answer.", id=ESSAY, metadata={"nbgrader": marks}))
    notebook.cells = cells
    return notebook


class Work:
    """A student's notebook, all right to begin with. Each method edits it and returns it."""

    def __init__(self):
        self.notebook = source_notebook()
        self.cells = self.notebook.cells
        self.cell(ESSAY).source = "My own words."
        for cell in self.cells:
            lines = cell.source.splitlines()
            cell.source = "\n".join(line for line in lines if "SOLUTION" not in line)

    def cell(self, name):
        return next(cell for cell in self.cells if cell.get("id") == name)

    def answer(self, exercise, code):
        return self.change(f"{exercise}-answer", source=code)

    def all_wrong(self):
        for exercise, code in WRONG.items():
            self.answer(exercise, code)
        return self

    def change(self, name, **fields):
        self.cell(name).update(fields)
        return self

    def add(self, code, after="demo-show", **fields):
        cell = nbformat.from_dict({**new_code_cell(code), **fields})
        self.cells.insert(self.cells.index(self.cell(after)) + 1, cell)
        return self

    def duplicate(self, name, after=None, **fields):
        return self.add("", after or name, **{**copy.deepcopy(self.cell(name)), **fields})

    def delete(self, *names):
        self.cells[:] = [cell for cell in self.cells if cell.get("id") not in names]
        return self

    def retype(self, exercise):
        """Move an answer into a new plain cell, and remove the one it belongs in."""
        name = f"{exercise}-answer"
        return self.add(self.cell(name).source, after=name).delete(name)

    def without_metadata(self):
        for number, cell in enumerate(self.cells):
            cell.update(metadata={}, id=f"other-editor-{number}")
        return self

    def bytes(self):
        return json.dumps(self.notebook).encode()


class Classroom:
    def __init__(self, root, **limits):
        self.root = Path(root)
        (self.root / "source" / ASSIGNMENT).mkdir(parents=True)
        self.write_source(source_notebook())
        shutil.copy(ROOT / "nbgrader_config.py", self.root)
        for name, value in limits.items():
            self.configure(f"c.Grading.{name} = {value}")

    def configure(self, line):
        with (self.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
            config.write(line + "\n")

    def write_source(self, notebook):
        nbformat.write(notebook, self.root / "source" / ASSIGNMENT / FILE)

    def folder(self, student, step="submitted"):
        return self.root / step / student / ASSIGNMENT

    def submit(self, student, work):
        """`work` is a notebook, or a folder's files by name."""
        self.folder(student).mkdir(parents=True, exist_ok=True)
        for name, content in (work if isinstance(work, dict) else {FILE: work.bytes()}).items():
            (self.folder(student) / name).write_bytes(content)

    def grade(self, **options):
        self.ran = {each.student for each in grade(load_course(self.root), ASSIGNMENT, **options)}
        outcomes = filter(None, map(Outcome.read, self.root.glob(f"autograded/*/{ASSIGNMENT}")))
        self.outcomes = {outcome.student: outcome for outcome in outcomes}
        return self

    def gradebook(self):
        return open_gradebook(load_course(self.root))

    def lost(self):
        """For each student, the exercises for which the gradebook has less than full marks."""
        with self.gradebook() as gradebook:
            return {
                submission.student.id: {
                    grade.name
                    for grade in submission.notebooks[0].grades
                    if grade.name != ESSAY and grade.auto_score != grade.max_score
                }
                for submission in gradebook.assignment_submissions(ASSIGNMENT)
            }

    def graded_file(self, student):
        return self.folder(student, "autograded") / FILE

    def graded(self, student):
        return nbformat.read(self.graded_file(student), as_version=4)

    def printed(self, student):
        cells = self.graded(student).cells
        return "".join(out.get("text", "") for cell in cells for out in cell.get("outputs", ()))

    def nbgrader(self, *arguments):
        return nbgrader(self.root, *arguments)


def nbgrader(root, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    return subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", check=False)
