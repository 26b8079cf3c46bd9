"""Run the notebooks, their checks and their labs with Colab's versions of the libraries.

    python -m tools.try_hosted PYTHON FOLDER [ASSIGNMENT ...]

PYTHON is a Python 3.12. An environment like Colab's is made in FOLDER, or used again if it is
there. Each solved notebook then runs in a real kernel, where its first cell installs a wheel of
this checkout. Last, a class edition's zip must give a numbered copy. This takes 3 GB and
some minutes, so CI leaves it out. It does not try Colab's own pages.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec
from nbclient import NotebookClient

from course.assignments import RELEASE, find_assignment
from course.cells import is_check
from course.checking.result import RECORD_MIME_TYPE
from course.copy_number import copy_in
from course.installing.uv_tool import Uv
from tests.notebooks import ASSIGNMENTS, ROOT, SOURCE

# From the list in Google's googlecolab/backend-info repository.
KEPT = (
    *("ipykernel==6.17.1", "ipython==7.34.0", "ipywidgets==7.7.1", "jupyter-client==7.4.9"),
    *("matplotlib==3.10.0", "numpy==2.1.3", "pandas==2.2.3", "pillow==11.3.0", "psutil==5.9.5"),
    *("huggingface-hub==1.33.0", "requests==2.32.4", "rich==13.9.4", "scikit-learn==1.6.1"),
    *("scipy==1.16.3", "tensorflow==2.21.0", "tensorflow-text==2.21.1", "traitlets==5.7.1"),
    *("beautifulsoup4==4.13.5", "notebook==6.5.7", "tqdm==4.67.3", "urllib3==2.5.0"),
)
REPLACED = ("keras==3.13.2", "keras-hub==0.26.0")
MOVE_EVERY_CONTROL = Path(__file__).with_name("move_every_control.py").read_text()


class Host:
    def __init__(self, base: str, folder: Path) -> None:
        self.python, self._uv = folder / "environment/bin/python", Uv(folder / "uv")
        subprocess.run([base, "-m", "venv", "--without-pip", self.python.parents[1]], check=True)
        self._pip("install", "pip", *KEPT, *REPLACED)

    def forget_course(self) -> None:
        self._pip("uninstall", "keras-course")

    def replaced(self) -> list[str]:
        return sorted({*KEPT} - {*self._pip("freeze").split()})

    def run(self, notebook: nbformat.NotebookNode, course: Path, folder: Path) -> None:
        """Run it as a student who has uploaded `course` does."""
        folder.mkdir(exist_ok=True)
        shutil.copy(course, folder)
        for cell in notebook.cells:
            cell.source = cell.source.replace('COURSE_FROM = ""', f'COURSE_FROM = "{course.name}"')
        manager = KernelManager()
        launch = [str(self.python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        manager._kernel_spec = KernelSpec(argv=launch, language="python")
        client = NotebookClient(notebook, manager, timeout=1800, allow_errors=True)
        variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        client.execute(cwd=str(folder), env=variables, cleanup_kc=True)

    def _pip(self, *words: str) -> str:
        command = [self._uv.program, "pip", *words, f"--python={self.python}"]
        return subprocess.check_output(command, env=self._uv.variables, text=True)


def faults_in(notebook: nbformat.NotebookNode) -> list[str]:
    faults = []
    for cell in notebook.cells:
        outputs = cell.get("outputs", ())
        faults += ["\n".join(each.traceback) for each in outputs if each.output_type == "error"]
        cards = [each.data for each in outputs if RECORD_MIME_TYPE in each.get("data", ())]
        if is_check(cell) and [card[RECORD_MIME_TYPE]["status"] for card in cards] != ["right"]:
            faults.append(f"{cell.id}: {[card['text/plain'] for card in cards]}")
    return faults


def try_solved(host: Host, assignments: list, scratch: Path) -> list[str]:
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", scratch]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    host.forget_course()
    faults = []
    for assignment in assignments:
        notebook = nbformat.read(assignment.notebook(SOURCE), as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell(MOVE_EVERY_CONTROL))
        host.run(notebook, next(scratch.glob("*.whl")), scratch / assignment.id)
        nbformat.write(notebook, scratch.parent / f"{assignment.id}.ipynb")
        found, checks = faults_in(notebook), sum(map(is_check, notebook.cells))
        moved = "".join(each.get("text", "") for each in notebook.cells[-1].outputs).strip()
        print(f"{assignment.id}: {checks} checks; {moved}; {len(found)} faults", *found, sep="\n")
        faults += found
    return faults


def try_edition(host: Host, scratch: Path) -> list[str]:
    course, archive, first = scratch / "course", scratch / "class (1).zip", ASSIGNMENTS[0]
    shutil.copytree(SOURCE, course / "source")
    shutil.copy(ROOT / "nbgrader_config.py", course)
    publish = [sys.executable, "-m", "course", "publish", "1", "--out", archive]
    subprocess.run(publish, cwd=course, check=True, capture_output=True)
    host.forget_course()
    notebook = nbformat.read(first.notebook(RELEASE), as_version=4)
    del notebook.cells[3:]
    host.run(notebook, archive, scratch / "student")
    print(*(each.get("text", "") for each in notebook.cells[1].outputs))
    own = json.loads((scratch / "student" / f"my-{first.id}.ipynb").read_bytes())
    has_number = copy_in("".join(cell["source"]) for cell in own["cells"]).number
    return faults_in(notebook) + ["The student's copy has no number."] * (not has_number)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("python")
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("assignments", nargs="*", type=find_assignment)
    arguments = parser.parse_args()
    host = Host(arguments.python, arguments.folder)
    with tempfile.TemporaryDirectory(dir=arguments.folder) as scratch:
        faults = try_solved(host, arguments.assignments or ASSIGNMENTS, Path(scratch))
        faults += try_edition(host, Path(scratch))
    faults += [f"The host's {each} was replaced." for each in host.replaced()]
    print(*faults, f"{len(faults)} faults in all.", sep="\n")
    sys.exit(bool(faults))
