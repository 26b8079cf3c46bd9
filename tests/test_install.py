"""The course installed outside the checkout, from a wheel and from a git URL."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from course.assignments import RELEASE
from tests.notebooks import ASSIGNMENTS, ROOT, SOURCE


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture
def git_url():
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("this copy of the course is not a git checkout")
    return f"git+{ROOT.as_uri()}"


def test_the_wheel_holds_the_release_and_the_data_and_no_modules_solution(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        for assignment in ASSIGNMENTS:
            packed = archive.read(assignment.notebook(Path("course/release")).as_posix())
            assert packed == assignment.notebook(RELEASE).read_bytes()
        assert {"course/data/files/mnist.npz", "course/data/files/CREDITS.md"} <= set(names)
        solved = [name for name in names if b"### BEGIN SOLUTION\\n" in archive.read(name)]
        assert solved == ["course/authoring/my-assignment/my-assignment.ipynb"]
    assert all(name.startswith(("course/", "keras_course-")) for name in names)


@pytest.mark.parametrize("origin", ["wheel", "git_url"])
def test_an_installed_course_starts_and_a_solved_notebook_passes(origin, request, tmp_path):
    home = tmp_path / "environment"
    venv.create(home, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    python = shutil.which("python", path=paths["scripts"])
    # Borrow the dependencies, to spare a gigabyte. The checkout's own path entry is not followed.
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    install = ["install", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(python, "-m", "pip", *install, request.getfixturevalue(origin), cwd=tmp_path)
    assert str(home) in run(python, "-c", "import course; print(course.__file__)", cwd=tmp_path)

    command, work = shutil.which("course", path=paths["scripts"]), tmp_path / "work"
    run(command, "start", work, "--copy-only", cwd=tmp_path)
    assert all(assignment.notebook(work).exists() for assignment in ASSIGNMENTS)
    assert (work / "start-here.ipynb").exists()
    shutil.copy(ASSIGNMENTS[0].notebook(SOURCE), ASSIGNMENTS[0].notebook(work))
    assert "checks pass" in run(command, "check", "1", cwd=work)

    if origin == "wheel":
        (own := tmp_path / "own").mkdir()
        run(command, "new", "week-1", cwd=own)
        assert {path.name for path in own.rglob("*") if path.is_file()} == {
            *(".gitignore", "nbgrader_config.py"),
            *("week-1.ipynb", "lesson.py", "lesson_answers.py"),
        }
        run(command, "publish", "--out", "class.zip", cwd=own)
        with zipfile.ZipFile(own / "class.zip") as archive:
            files = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
        assert all(files[n] == (ROOT / n).read_bytes() for n in ("run.py", "requirements.txt"))
        assert [name for name in files if name.startswith("course/release/")] == [
            f"course/release/week-1/{name}" for name in ("lesson.py", "week-1.ipynb")
        ]
