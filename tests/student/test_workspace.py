import subprocess
import sys
import tomllib

import pytest

from course.assignments import RELEASE
from course.cli import main
from tests.notebooks import ASSIGNMENTS, ROOT

FIRST = ASSIGNMENTS[0]


def test_start_copies_the_release_and_never_overwrites(tmp_path):
    folder = tmp_path / "my wörk"
    assert main(["start", str(folder), "--copy-only"]) == 0
    for assignment in ASSIGNMENTS:
        assert assignment.notebook(folder).read_bytes() == assignment.notebook(RELEASE).read_bytes()
    FIRST.notebook(folder).write_text("mine")
    (folder / "start-here.ipynb").unlink()
    main(["start", str(folder), "--copy-only"])
    assert FIRST.notebook(folder).read_text() == "mine"
    assert (folder / "start-here.ipynb").exists()


def test_a_start_with_nothing_to_do_writes_nothing_and_loads_nothing_heavy(work_folder):
    def written():
        files = (path for path in work_folder.rglob("*") if path.suffix != ".lock")
        return {path: path.stat().st_mtime_ns for path in files}

    before = written()
    heavy = {"numpy", "nbformat", "nbgrader", "IPython", "jupyter_server", "requests", "traitlets"}
    code = (
        "import sys; from course.cli import main; main(['start', '--copy-only']);"
        f"print(*{heavy} & set(sys.modules), end='')"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed == f"Your work is in {work_folder}\n"
    assert written() == before


def test_the_command_and_the_script_print_the_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    for program in (["-m", "course"], [ROOT / "run.py"]):
        printed = subprocess.check_output([sys.executable, *program, "--version"], text=True)
        assert printed == f"course {version}\n"


@pytest.mark.parametrize("folder", [ROOT, ROOT.parent, ROOT / "source", RELEASE / "01-neuron"])
def test_start_refuses_a_folder_that_overlaps_the_course(folder, capsys):
    assert main(["start", str(folder), "--copy-only"]) == 2
    assert "separate folder" in capsys.readouterr().err


def test_reset_keeps_every_old_copy(work_folder):
    notebook = FIRST.notebook(work_folder)
    for attempt in ("first", "second"):
        notebook.write_text(attempt)
        assert main(["reset", "1"]) == 0
    assert notebook.read_bytes() == FIRST.notebook(RELEASE).read_bytes()
    kept = (work_folder / "earlier-copies").iterdir()
    assert {old.read_text() for old in kept} == {"first", "second"}
    assert list(notebook.parent.iterdir()) == [notebook], "a hand-in would carry the others along"


def test_an_unknown_module_lists_the_real_ones(work_folder, capsys):
    assert main(["reset", "9"]) == 2
    assert "01-neuron" in capsys.readouterr().err


def test_importing_the_course_and_its_exercises_loads_nothing_heavy():
    code = (
        "import sys, course.cli, course.catalogue; list(course.catalogue.all_exercises());"
        "print(*{'tensorflow', 'keras', 'nbgrader', 'pandas', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
