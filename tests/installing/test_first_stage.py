"""Modules 1 and 2, in an environment that has only what is there when JupyterLab first opens."""

import os
import shutil
import subprocess
import sysconfig
import tomllib
import venv
from importlib.metadata import distribution
from pathlib import Path

import nbformat
import pytest
from nbgrader.utils import compute_checksum
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from course.assignments import RELEASE
from course.cells import has_released_text, role_of
from course.installing.environment import Environment, InstallStatus
from course.installing.stages import LATER
from tests.notebooks import ASSIGNMENTS, ROOT, SOURCE

RUN_EVERY_CELL = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
for path in sys.argv[1:]:
    for cell in json.load(open(path, encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            shell.run_cell("".join(cell["source"])).raise_error()
"""


def first_stage():
    """The distributions that uv reaches from the course's dependencies without those left out."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    waiting, seen = [(line, "") for line in project["dependencies"]], set()
    while waiting:
        line, extra = waiting.pop()
        needed = Requirement(line)
        name = canonicalize_name(needed.name)
        if name not in LATER and (not needed.marker or needed.marker.evaluate({"extra": extra})):
            for each in {(name, extra) for extra in ("", *needed.extras)} - seen:
                seen.add(each)
                waiting += [(line, each[1]) for line in distribution(name).requires or ()]
    return {name for name, _ in seen}


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    environment = Environment(tmp_path_factory.mktemp("first-stage"))
    venv.create(environment.folder, symlinks=True)
    tops = {file.parts[0] for name in first_stage() for file in distribution(name).files}
    for top in tops - {".."}:
        (environment.libraries / top).symlink_to(Path(sysconfig.get_path("purelib"), top))
    # Whatever would wait for the rest now fails.
    environment.record(InstallStatus("unavailable", "Only the first stage is here."))

    def run(*arguments, cwd):
        variables = os.environ | {"PYTHONPATH": str(ROOT), "MPLBACKEND": "Agg"}
        done = subprocess.run(
            [environment.python, *arguments], cwd=cwd, env=variables, capture_output=True, text=True
        )
        return done.returncode, done.stdout + done.stderr

    return run


@pytest.fixture(scope="module")
def work(python, tmp_path_factory):
    folder = tmp_path_factory.mktemp("work")
    shutil.unpack_archive(ROOT / "tests/student/work-of-0.1.0.tar.xz", folder)
    (progress,) = folder.rglob(".course-progress.json")
    code, said = python("-m", "course", "start", "--copy-only", cwd=progress.parent)
    assert code == 0 and "Updated 01-neuron" in said, said
    for assignment in ASSIGNMENTS[:2]:
        shutil.copy(assignment.notebook(SOURCE), assignment.notebook(progress.parent))
    return progress.parent


def test_the_rest_is_not_there(python, work):
    assert "No module named 'pandas'" in python("-c", "import pandas", cwd=work)[1]
    assert python("-m", "course", "check", "3", cwd=work) == (
        2,
        "course: Only the first stage is here.\n",
    )


def test_every_cell_and_lab_of_modules_1_and_2_runs(python, work):
    notebooks = [assignment.notebook(work) for assignment in ASSIGNMENTS[:2]]
    code, said = python("-c", RUN_EVERY_CELL, *notebooks, cwd=work)
    assert code == 0 and "No module named" not in said, said[-3000:]


@pytest.mark.parametrize("command", ["check 1", "check 2", "progress"])
def test_the_students_commands_work(python, work, command):
    code, said = python("-m", "course", *command.split(), cwd=work)
    assert code == 0, said


def test_the_home_page_works_and_shows_the_install(python, work):
    script = (
        "from pathlib import Path; from course.student.home.server import _respond\n"
        "for page in ('home', 'manage', 'practice'): print(*_respond(Path.cwd(), page, {}))"
    )
    code, said = python("-c", script, cwd=work)
    assert code == 0 and said.startswith("200 ") and "Only the first stage is here." in said, said


def test_our_checksum_is_nbgraders():
    cells = nbformat.read(ASSIGNMENTS[2].notebook(RELEASE), as_version=4).cells
    for cell in filter(role_of, cells):
        assert compute_checksum(cell) == role_of(cell)["checksum"] and has_released_text(cell)
        assert not has_released_text(cell | {"source": f"{cell.source} "})
