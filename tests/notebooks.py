"""Running a source notebook's cells in this process, where a test can reach their variables."""

import linecache
import re
from pathlib import Path

import matplotlib
import nbformat

from course.assignments import assignments_in

ROOT = Path(__file__).parent.parent
SOURCE = ROOT / "source"
ASSIGNMENTS = assignments_in(SOURCE)

matplotlib.use("Agg")


def code_cells(assignment, folder=SOURCE):
    notebook = nbformat.read(assignment.notebook(folder), as_version=4)
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def grade_id(cell):
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def is_check(cell):
    return bool(cell.metadata.get("nbgrader", {}).get("grade"))


def tags(cell):
    return set(cell.metadata.get("tags", ()))


def run_code(code, namespace):
    """Execute as a notebook would, leaving the source where tracebacks can find it."""
    name = f"<cell {hash(code)}>"
    linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
    exec(compile(code, name, "exec"), namespace)


def with_seed(code, seed):
    return re.sub(r"^SEED = \d+", f"SEED = {seed}", code, flags=re.MULTILINE)
