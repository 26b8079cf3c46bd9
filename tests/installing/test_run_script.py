"""run.py and its background install, for real, but for pip, uv and the `course` command."""

import io
import json
import os
import shutil
import signal
import subprocess
import sys
import time
import venv
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from course.edition import Edition
from course.installing.environment import Environment
from course.installing.locks import is_locked
from course.publishing.archive import TOP_FOLDER, with_project, zipped
from tests.notebooks import ROOT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in for uv is a script")

PACKAGE = {
    **{f"installing/{p.name}": p.read_bytes() for p in ROOT.glob("course/installing/*.py")},
    **{name: (ROOT / "course" / name).read_bytes() for name in ("errors.py", "support/files.py")},
    "__init__.py": b"",
    "__main__.py": b"import sys; print('ran course', *sys.argv[1:])",
}
INTEL_MAC = (
    "import platform, runpy, subprocess, sys, sysconfig; sysconfig.get_config_vars();"
    "sys.platform = 'darwin'; platform.machine = lambda: 'x86_64';"
)


class Download:
    """A folder that holds run.py."""

    def __init__(self, folder, tools, home=None):
        self.folder, self.tools = folder, tools
        self.environment = Environment((home or folder) / ".venv")

    def start(self, *arguments, prelude=""):
        script = f"{prelude}import runpy; runpy.run_path('run.py', run_name='__main__')"
        return self._open([sys._base_executable, "-c", script, *arguments])

    def run(self, *arguments, prelude=""):
        return self.start(*arguments, prelude=prelude).communicate(timeout=60)[0]

    def python(self, code):
        return self._open([self.environment.python, "-Pc", code])

    def _open(self, command):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(command, cwd=self.folder, text=True, **pipes)

    def calls(self):
        """What uv was asked to install since this was last asked."""
        (calls := self.tools / "calls").touch()
        lines = calls.read_text().splitlines()
        calls.unlink()
        return [json.loads(line) for line in lines]

    def stages(self):
        return [stage for stage, *_ in self.calls()]

    def start_slowly(self):
        """Leave the background install in the middle of writing Keras."""
        (self.tools / "slow").touch()
        said = self.run()
        until(lambda: (self.tools / "group").exists() and (self.tools / "group").read_text())
        return said

    def kill_background(self):
        os.killpg(int((self.tools / "group").read_text()), signal.SIGKILL)
        until(lambda: self.environment.status().state != "running")


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def tools(tmp_path, monkeypatch):
    (tools := tmp_path / "tools").mkdir()
    shutil.copy(Path(__file__).with_name("stand_in_pip.py"), tools / "pip.py")
    monkeypatch.setenv("PYTHONPATH", str(tools))
    monkeypatch.setenv("STAND_IN", str(tools))
    monkeypatch.setenv("COURSE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("UV_INDEX_URL", raising=False)
    yield tools
    for lock in filter(is_locked, tmp_path.glob("*/.venv/*/background.lock")):
        with suppress(ProcessLookupError):
            if (group := int((tools / "group").read_text())) != os.getpgrp():
                os.killpg(group, signal.SIGKILL)
        until(lambda lock=lock: not is_locked(lock))


@pytest.fixture
def project(tmp_path, tools):
    for name, content in with_project(PACKAGE).items():
        (path := tmp_path / "my course" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.replace(b"HEAD_START = 8", b"HEAD_START = 0"))
    shutil.copy(ROOT / "requirements-dev.txt", tmp_path / "my course")
    return Download(tmp_path / "my course", tools)


@pytest.fixture
def unzip(tmp_path, tools):
    """Unzips a class edition, of which the package is the installer and a few given files."""

    def unzip(into, number, package, class_id="K7Q2", **other):
        content = zipped(with_project(PACKAGE | package) | other, Edition(class_id, number=number))
        zipfile.ZipFile(io.BytesIO(content)).extractall(tmp_path / into)
        return Download(tmp_path / into / TOP_FOLDER, tools, tmp_path / "home")

    return unzip


def installed(tmp_path, class_id="K7Q2"):
    files = (tmp_path / "home" / class_id).glob("course/*.py")
    return {path.name: path.read_bytes() for path in files if path.name not in PACKAGE}


def test_the_course_opens_first_and_only_an_import_of_keras_waits(project):
    assert "ran course start" in project.start_slowly()
    assert project.environment.status().state == "running"
    assert "ran course check 1" in project.run("check", "1")

    trying = "try:\n    import keras\nexcept ImportError:\n    print('does without')"
    (project.environment.libraries / "library.py").write_text(trying)
    notebook, grading = project.python("import library, keras"), project.start("grade", "1")
    assert notebook.stdout.readline() == "does without\n"
    assert "are being installed" in notebook.stdout.readline()
    assert "already under way" in grading.stdout.readline()

    (project.tools / "slow").unlink()
    assert notebook.communicate(timeout=60)[0].endswith("Ready.\nKeras is here\n")
    assert "ran course grade 1" in grading.communicate(timeout=60)[0]
    assert project.environment.status().state == "done"
    assert project.run("--no-browser") == "ran course start --no-browser\n"
    index = "http://index.invalid/simple"
    assert [call[:2] for call in project.calls()] == [["first", index], ["rest", index]]


def test_two_at_once_install_each_stage_once(project):
    for run in [project.start(), project.start()]:
        assert "ran course start" in run.communicate(timeout=60)[0]
    until(lambda: project.environment.status().state == "done")
    assert project.stages() == ["first", "rest"]


@pytest.mark.parametrize("by", ["run.py", "import"])
def test_a_killed_install_goes_on_and_redoes_what_is_half_there(project, by):
    project.start_slowly()
    project.kill_background()
    status = project.environment.status()
    assert (status.state, "was stopped" in status.sentence) == ("failed", True)
    libraries = project.environment.libraries
    for name, size in [("whole", 1), ("cut", 2)]:
        (record := libraries / f"{name}.dist-info").mkdir()
        (record / "INSTALLER").write_text("uv")
        (record / "RECORD").write_text(f"{record.name}/INSTALLER,,2\n{name}.py,,{size}\n")
        (libraries / f"{name}.py").write_text("1")
    (project.tools / "slow").unlink()
    project.run() if by == "run.py" else project.python("import keras").communicate(timeout=60)
    until(lambda: project.environment.status().state == "done")
    assert project.stages() == ["first", "rest", "rest"]
    assert [path.name for path in libraries.glob("*.dist-info")] == ["whole.dist-info"]


def test_a_lost_network_is_tried_again_and_at_last_reported(project):
    worker = project.folder / "course/installing/__main__.py"
    worker.write_text(worker.read_text().replace("(5, 10, 20, *[30] * 20)", "[0]"))
    (project.tools / "offline").touch()
    assert "ran course start" in project.run()
    until(lambda: not is_locked(project.environment.background_lock))
    assert project.stages() == ["first", "rest", "rest"]
    assert "Check the internet connection" in project.environment.status().sentence
    assert "no network" in project.environment.log.read_text()
    assert "did not finish" in project.run("setup")
    (project.tools / "offline").unlink()
    project.environment.resume()
    until(lambda: project.environment.status().state == "done")


def test_test_tools_are_added_once_and_new_pins_are_installed_in_place(project):
    project.run("setup")
    assert project.stages() == ["first", "rest"]
    assert project.run("test").endswith("ran the tests\n")
    assert project.run("test") == "ran the tests\n"
    assert project.stages() == ["tests"]
    (project.folder / "requirements.txt").write_text("numpy==2.0.0\n")
    project.run("setup")
    assert project.stages() == ["first", "rest"]


def test_the_first_versions_environment_is_kept_unless_it_has_moved(project, tmp_path):
    venv.create(project.environment.folder, symlinks=True, clear=True)
    (project.environment.folder / "installed.txt").write_text("0" * 64)
    (project.environment.libraries / "own.py").touch()
    project.run("setup")
    assert (project.environment.libraries / "own.py").exists()
    moved = Download(project.folder.rename(tmp_path / "moved"), project.tools)
    assert "The course is installed" in moved.run("setup")
    assert not (moved.environment.libraries / "own.py").exists()


def test_with_no_wheel_of_tensorflow_the_student_is_told_at_once(project):
    said = project.run(prelude=INTEL_MAC)
    assert said.startswith("TensorFlow is not made for Intel") and "ran course start" in said
    ((_, _, words),) = project.calls()
    assert "--only-binary=:all:" in words
    assert project.environment.status().state == "unavailable"
    assert "Google Colab" in project.python("import keras").communicate(timeout=60)[0]


@pytest.mark.parametrize("version", [(3, 10, 4), (3, 14, 0)])
def test_an_unsuitable_python_hands_over_to_one_that_uv_finds(project, version):
    prelude = f"import concurrent.futures.thread, sys; sys.version_info = {version};"
    said = project.run("setup", prelude=prelude)
    assert f"this is 3.{version[1]}" in said and "The course is installed" in said
    assert project.run("progress", prelude=prelude) == "ran course progress\n"


@pytest.mark.parametrize("second", ["x", "x (1)"])
def test_a_later_edition_installs_only_its_own_files_and_no_library(unzip, tmp_path, second):
    first = unzip("x", 1, {"kept.py": b"1", "stale.py": b"1"})
    first.run("setup")
    assert first.stages() == ["first", "rest"]
    later = unzip(second, 2, {"kept.py": b"2"})
    assert "ran course start" in later.run()
    assert later.stages() == []
    assert installed(tmp_path) == {"kept.py": b"2"}


def test_an_older_edition_opens_the_newer_one(unzip, tmp_path):
    unzip("x", 2, {"a.py": b"2"}).run("--version")
    older = unzip("x", 1, {"a.py": b"1"})
    said = older.run("--version")
    assert "Opening edition 2" in said and "edition 2 for class K7Q2" in said
    assert installed(tmp_path) == {"a.py": b"2"}


def test_another_class_shares_the_libraries(unzip, tmp_path):
    unzip("x", 5, {"a.py": b"autumn"}).run("setup")
    spring = unzip("y", 1, {"a.py": b"spring"}, class_id="M4XD")
    spring.run("setup")
    assert spring.stages() == ["first", "rest", "first"]
    assert installed(tmp_path, "M4XD") == {"a.py": b"spring"}


@pytest.mark.parametrize("name", ["course/a.py", "contents.json"])
@pytest.mark.parametrize("content", [None, b"{"])
def test_a_download_that_is_not_whole_changes_nothing(unzip, tmp_path, name, content):
    unzip("x", 1, {"a.py": b"1"}).run("--version")
    later = unzip("y", 2, {"a.py": b"2"})
    (later.folder / name).write_bytes(content) if content else (later.folder / name).unlink()
    assert "Unzip the whole download again" in later.run()
    assert installed(tmp_path) == {"a.py": b"1"}


def test_an_edition_says_that_it_has_no_tests(unzip):
    assert "has no tests" in unzip("x", 1, {}).run("test")
