"""run.py decides when to build. The commands that it would run are recorded, not run."""

import io
import runpy
import shutil
import subprocess
import sys
import zipfile

import pytest

from course.edition import Edition
from course.publishing.archive import TOP_FOLDER, with_project, zipped
from tests.notebooks import ROOT


class Download:
    """A folder that holds run.py."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.pip_fails, self._monkeypatch = folder, False, monkeypatch
        monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(self, *arguments):
        self.commands, self._script = [], runpy.run_path(str(self.folder / "run.py"))
        with self._monkeypatch.context() as patch:
            patch.setattr(subprocess, "call", self._call)
            return self._script["main"](list(arguments))

    def _call(self, command, cwd=None):
        self.commands.append([str(word) for word in command[2:]])
        if "venv" in command:
            self._script["PYTHON"].parent.mkdir(parents=True, exist_ok=True)
            self._script["PYTHON"].touch()
        return int(self.pip_fails and "pip" in command)

    @property
    def modules(self):
        return [command[0] for command in self.commands]


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name in ("run.py", "pyproject.toml", "requirements.txt", "requirements-dev.txt"):
        shutil.copy(ROOT / name, tmp_path)
    return Download(tmp_path, monkeypatch)


@pytest.fixture
def unzip(tmp_path, monkeypatch):
    """Unzips a class edition, of which the package is a few given files, into a folder."""
    monkeypatch.setenv("COURSE_HOME", str(tmp_path / "home"))

    def unzip(into, number, package, class_id="K7Q2", **other):
        content = zipped(with_project(package) | other, Edition(class_id, number=number))
        zipfile.ZipFile(io.BytesIO(content)).extractall(tmp_path / into)
        return Download(tmp_path / into / TOP_FOLDER, monkeypatch)

    return unzip


def installed(tmp_path, class_id="K7Q2"):
    return {p.name: p.read_bytes() for p in (tmp_path / "home" / class_id).glob("course/*.py")}


def test_first_run_builds_then_starts_and_the_second_only_starts(project):
    project.run()
    assert project.modules == ["venv", "pip", "pip", "course"]
    project.run("--no-browser")
    assert project.commands == [["course", "start", "--no-browser"]]


def test_an_unfinished_install_is_started_afresh(project):
    project.pip_fails = True
    with pytest.raises(SystemExit, match="did not finish"):
        project.run("setup")
    project.pip_fails = False
    project.run("setup")
    assert project.modules == ["venv", "pip", "pip"]
    assert "--clear" in project.commands[0]


def test_test_tools_are_added_once_and_new_pins_are_installed_in_place(project):
    project.run("setup")
    project.run("test")
    assert project.modules == ["pip", "pytest"]
    project.run("progress")
    assert project.modules == ["course"]
    (project.folder / "requirements.txt").write_text("numpy==2.0.0\n")
    project.pip_fails = True
    with pytest.raises(SystemExit, match="did not finish"):
        project.run("setup")
    project.pip_fails = False
    project.run("setup")
    assert project.modules == ["pip", "pip"]


def test_a_folder_that_has_moved_is_built_afresh(project, tmp_path_factory):
    project.run("setup")
    project.folder = shutil.copytree(project.folder, tmp_path_factory.mktemp("moved") / "course")
    project.run("setup")
    assert project.modules == ["venv", "pip", "pip"]


@pytest.mark.parametrize("second", ["x", "x (1)"])
def test_a_later_edition_installs_only_its_own_files_and_no_library(unzip, tmp_path, second):
    first = unzip("x", 1, {"kept.py": b"1", "stale.py": b"1"})
    first.run()
    assert first.modules == ["venv", "pip", "pip", "course"]
    later = unzip(second, 2, {"kept.py": b"2"})
    later.run()
    assert later.commands == [["course", "start"]]
    assert installed(tmp_path) == {"kept.py": b"2"}


def test_an_older_edition_opens_the_newer_one(unzip, tmp_path, capsys):
    unzip("x", 2, {"a.py": b"2"}).run()
    older = unzip("x", 1, {"a.py": b"1"}, **{"requirements.txt": b"numpy==1.0"})
    older.run()
    assert older.modules == ["course"]
    assert installed(tmp_path) == {"a.py": b"2"}
    assert "Opening edition 2" in capsys.readouterr().out
    older.run("--version")
    assert "edition 2 for class K7Q2" in capsys.readouterr().out


def test_another_class_shares_the_libraries(unzip, tmp_path):
    unzip("x", 5, {"a.py": b"autumn"}).run()
    spring = unzip("y", 1, {"a.py": b"spring"}, class_id="M4XD")
    spring.run("setup")
    assert [command[-2:] for command in spring.commands] == [["--editable", "."]]
    assert installed(tmp_path, "M4XD") == {"a.py": b"spring"}


@pytest.mark.parametrize("name", ["course/a.py", "contents.json"])
@pytest.mark.parametrize("content", [None, b"{"])
def test_a_download_that_is_not_whole_changes_nothing(unzip, tmp_path, name, content):
    unzip("x", 1, {"a.py": b"1"}).run()
    later = unzip("y", 2, {"a.py": b"2"})
    (later.folder / name).write_bytes(content) if content else (later.folder / name).unlink()
    with pytest.raises(SystemExit, match="Unzip the whole download again"):
        later.run()
    assert installed(tmp_path) == {"a.py": b"1"}


def test_an_edition_says_that_it_has_no_tests(unzip):
    with pytest.raises(SystemExit, match="has no tests"):
        unzip("x", 1, {}).run("test")


@pytest.mark.parametrize("version", [(3, 10, 4), (3, 14, 0)])
def test_an_unsupported_python_is_told_so(monkeypatch, version):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="needs Python 3.11"):
        patch.setattr(sys, "version_info", version)
        runpy.run_path(str(ROOT / "run.py"))
