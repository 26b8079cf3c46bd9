"""What an author and a student do at the command line, and to their notebooks."""

import contextlib
import io
from datetime import date

import nbformat
from nbclient import NotebookClient

from course.cli import main
from course.student.work_folder.progress_file import changing_progress
from tests.student.editions import Draft

NAME = "week-1"
LEAKY, BY_HAND, ESSAY = (f"{NAME}-{end}" for end in ("leaky-relu", "leak-by-hand", "why-leak"))
SOLVED = {
    f"{LEAKY}-answer": "def leaky_relu(z, slope):\n    return np.maximum(z, slope * z)",
    f"{BY_HAND}-answer": "total_output = 2.2",
}


def course_command(folder, *arguments):
    """Its exit code, and all that it printed."""
    with (
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()) as printed,
        contextlib.redirect_stderr(printed),
    ):
        return main([*map(str, arguments)]), printed.getvalue()


def start(work, *options):
    return course_command(work.parent, "start", work, "--copy-only", *options)


def notebook_in(parent, name=NAME):
    return parent / name / f"{name}.ipynb"


@contextlib.contextmanager
def editing(path):
    draft = Draft(nbformat.read(path, as_version=4))
    yield draft
    nbformat.write(draft.notebook, path)


def answer(path, answers):
    with editing(path) as draft:
        for name, source in answers.items():
            draft.write(name, source)


def replace_in(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def run_all(path, *more_code):
    """The text of every output."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells += map(nbformat.v4.new_code_cell, more_code)
    NotebookClient(notebook, resources={"metadata": {"path": path.parent}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    return "\n".join(each.get("text") or each.data["text/plain"] for each in outputs)


def make_due(work):
    with changing_progress(work) as progress:
        for review in progress.reviews.values():
            review.due = str(date.today())
