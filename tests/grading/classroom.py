"""A course folder with a five-exercise cut of module 1, and ways to hand work in to it."""

import contextlib
import copy
import csv
import functools
import io
import json
import shutil
import subprocess
import sys
import tempfile
from datetime import UTC
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory

from course.cli import main
from course.grading.folder.gradebook import open_gradebook
from course.grading.folder.layout import load_course
from course.grading.intake import take_in
from course.grading.marks.outcome import Outcome
from course.grading.pipeline import grade
from tests.notebooks import ROOT, SOURCE

ASSIGNMENT = "01-neuron"
FILE = f"{ASSIGNMENT}.ipynb"
TOTALS, RELU, SIGMOID = "row-totals", "relu-activation", "sigmoid-activation"
DENSE, FORWARD = "dense-layer", "forward-pass"
EXERCISES = (TOTALS, RELU, SIGMOID, DENSE, FORWARD)
ESSAY = "essay"
POINTS = {TOTALS: 1, RELU: 1, SIGMOID: 1, DENSE: 2, FORWARD: 3, ESSAY: 4}
WRONG = {
    TOTALS: "def row_totals(X):\n    return X.sum(axis=1) + 1",
    RELU: "def relu(z):\n    return np.asarray(z) + 1",
    SIGMOID: "def sigmoid(z):\n    return np.asarray(z) + 7",
    DENSE: "def dense(X, W, b):\n    return X @ W + b + 1",
    FORWARD: "def forward(X, layers):\n    return np.ones((len(X), len(layers[-1][1])))",
}


@functools.cache
def _module_one():
    return nbformat.read(SOURCE / ASSIGNMENT / FILE, as_version=4)


def source_notebook(without=()):
    notebook = copy.deepcopy(_module_one())
    real = {cell.id: cell for cell in notebook.cells}
    cells = [real["setup-imports"]]
    for name, code in (("scale", "scale = [1]"), ("grow", "scale.append(2)"), ("show", "print(1)")):
        cells.append(new_code_cell(code, id=f"demo-{name}", metadata={"tags": ["demo"]}))
    for exercise in EXERCISES:
        heading = new_markdown_cell(f"### Exercise: {exercise}", id=f"about-{exercise}")
        cells += [heading, real[f"{exercise}-answer"], real[exercise]]
    cells.append(new_markdown_cell("Why does a network need activations?", id="about-essay"))
    essay = new_markdown_cell("A model answer.", id=ESSAY)
    cells.append(role(essay, ESSAY, POINTS[ESSAY], grade=True, solution=True))
    left_out = {id for name in without for id in (name, f"about-{name}", f"{name}-answer")}
    notebook.cells = [cell for cell in cells if cell.id not in left_out]
    return notebook


class Work:
    """A student's notebook, all right to begin with. Each method edits it and returns it."""

    def __init__(self, released=None):
        """It is a copy of `released`, if that is given."""
        source = source_notebook()
        self.notebook = copy.deepcopy(released or source)
        self.cells = self.notebook.cells
        solutions = {cell.id: cell.source for cell in source.cells}
        for cell in self.cells:
            if cell.metadata.get("nbgrader", {}).get("solution"):
                cell.source = solutions[cell.id] if cell.cell_type == "code" else "My own words."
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


def role(cell, grade_id, points=None, **roles):
    """Give a cell its part in nbgrader, as the Create Assignment panel does."""
    cell.metadata.nbgrader = {
        **dict.fromkeys(("grade", "solution", "locked", "task"), False),
        **{"grade_id": grade_id, "schema_version": 3, **roles},
        **({} if points is None else {"points": points}),
    }
    return cell


def run(*arguments):
    """Run `course` in the current folder, and return what it printed."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert main(arguments) == 0
    return printed.getvalue()


@functools.cache
def empty_gradebook():
    """nbgrader takes a second to make a gradebook, so tests copy this one."""
    with tempfile.TemporaryDirectory() as root:
        with open_gradebook(CourseDirectory(root=root)):
            pass
        return Path(root, "gradebook.db").read_bytes()


class Classroom:
    def __init__(self, root, assignment=ASSIGNMENT, **limits):
        """Open the course in `root`, or make one. It gets the cut of module 1, if that is set."""
        self.root, self.assignment = Path(root), assignment
        if (self.root / "nbgrader_config.py").exists():
            return
        (self.root / "source").mkdir(parents=True)
        (self.root / "gradebook.db").write_bytes(empty_gradebook())
        shutil.copy(ROOT / "nbgrader_config.py", self.root)
        if assignment == ASSIGNMENT:
            (self.root / "source" / ASSIGNMENT).mkdir()
            self.write_source(source_notebook())
        for name, value in limits.items():
            self.configure(f"c.Grading.{name} = {value}")

    def copy(self, root):
        room = copy.copy(self)
        room.root = shutil.copytree(self.root, root)
        return room

    def configure(self, line):
        with (self.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
            config.write(line + "\n")

    def write_source(self, notebook):
        nbformat.write(notebook, self.root / "source" / ASSIGNMENT / FILE)

    def folder(self, student, step="submitted"):
        return self.root / step / student / self.assignment

    def submit(self, student, work):
        """`work` is a notebook, or a folder's files by name."""
        self.folder(student).mkdir(parents=True, exist_ok=True)
        for name, content in (work if isinstance(work, dict) else {FILE: work.bytes()}).items():
            (self.folder(student) / name).write_bytes(content)

    def grade(self, **options):
        self.ran = {
            each.student for each in grade(load_course(self.root), self.assignment, **options)
        }
        folders = sorted(self.root.glob(f"autograded/*/{self.assignment}"))
        outcomes = filter(None, map(Outcome.read, folders))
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

    def edit_source(self, name, **fields):
        """Change one cell of the source. `points` goes where nbgrader keeps it."""
        source = nbformat.read(self.root / "source" / ASSIGNMENT / FILE, as_version=4)
        cell = next(cell for cell in source.cells if cell.id == name)
        if "points" in fields:
            cell.metadata.nbgrader.points = fields.pop("points")
        cell.update(fields)
        self.write_source(source)

    def release(self):
        """What `nbgrader generate_assignment --force` does, in this process."""
        coursedir = load_course(self.root)
        coursedir.assignment_id = self.assignment
        GenerateAssignment(coursedir=coursedir, config=coursedir.config, force=True).start()
        return nbformat.read(
            min(self.root.glob(f"release/{self.assignment}/*.ipynb")), as_version=4
        )

    def hand_in(self, student, work, time):
        """Take in one attempt under the name that Blackboard gives it, which holds its time."""
        path = self.root / f"Lab_{student}_attempt_{time:%Y-%m-%d-%H-%M-%S}_{FILE}"
        path.write_bytes(work.bytes())
        intake = take_in(load_course(self.root), self.assignment, path, None, UTC)
        path.unlink()
        return intake

    def set_due(self, time):
        with self.gradebook() as gradebook:
            gradebook.update_or_create_assignment(ASSIGNMENT, duedate=time)

    def extend(self, student, days):
        with self.gradebook() as gradebook:
            gradebook.grant_extension(ASSIGNMENT, student, days=days)

    def mark(self, student, score, comment=None, cell=ESSAY, extra=None):
        """Give a mark through nbgrader's own interface."""
        with self.gradebook() as gradebook:
            grade = gradebook.find_grade(cell, ASSIGNMENT, ASSIGNMENT, student)
            grade.manual_score, grade.extra_credit, grade.needs_manual_grade = score, extra, False
            if comment:
                gradebook.find_comment(
                    cell, ASSIGNMENT, ASSIGNMENT, student
                ).manual_comment = comment
            gradebook.db.commit()

    def flag(self, student, flagged=True):
        with self.gradebook() as gradebook:
            gradebook.find_submission_notebook(ASSIGNMENT, ASSIGNMENT, student).flagged = flagged
            gradebook.db.commit()

    def course(self, *arguments):
        """Run a `course` command here, and return what it printed, with its spacing evened out."""
        with contextlib.chdir(self.root):
            return " ".join(run(*arguments).split())

    def table(self, *options):
        """The rows of an export."""
        self.course("export", self.assignment, "--out", "export.csv", *options)
        with (self.root / "export.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file, strict=True))

    def export(self):
        """The plain export's rows, by student."""
        return {row["student"]: row for row in self.table()}

    def totals(self):
        """Each student's exported total, or None where it is withheld."""
        rows = self.export().items()
        return {student: float(row["total"]) if row["total"] else None for student, row in rows}

    def feedback_file(self, student):
        return self.folder(student, "feedback") / f"{self.assignment}.html"

    def feedback(self, student):
        return BeautifulSoup(self.feedback_file(student).read_bytes(), "html.parser")

    def nbgrader(self, *arguments):
        return nbgrader(self.root, *arguments)


def nbgrader(root, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    return subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", check=False)
