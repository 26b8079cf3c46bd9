"""run.py decides when to build. The commands that it would run are recorded, not run."""

import runpy
import shutil
import subprocess
import sys

import pytest

from tests.notebooks import ROOT


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name in ("run.py", "pyproject.toml", "requirements.txt", "requirements-dev.txt"):
        shutil.copy(ROOT / name, tmp_path)
    script = runpy.run_path(str(tmp_path / "run.py"))

    class Project:
        folder = tmp_path
        pip_fails = False

        def run(self, *arguments):
            self.commands = []
            return script["main"](list(arguments))

        def call(self, command, cwd=None):
            self.commands.append([str(word) for word in command[2:]])
            if "venv" in command:
                script["PYTHON"].parent.mkdir(parents=True, exist_ok=True)
                script["PYTHON"].touch()
            return int(self.pip_fails and "pip" in command)

        @property
        def modules(self):
            return [command[0] for command in self.commands]

    made = Project()
    monkeypatch.setattr(subprocess, "call", made.call)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    return made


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


def test_test_tools_are_added_once_and_new_pins_rebuild(project):
    project.run("setup")
    project.run("test")
    assert project.modules == ["pip", "pip", "pytest"]
    project.run("progress")
    assert project.modules == ["course"]
    (project.folder / "requirements.txt").write_text("numpy==2.0.0\n")
    project.run("setup")
    assert project.modules == ["venv", "pip", "pip"]


@pytest.mark.parametrize("version", [(3, 10, 4), (3, 14, 0)])
def test_an_unsupported_python_is_told_so(monkeypatch, version):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="needs Python 3.11"):
        patch.setattr(sys, "version_info", version)
        runpy.run_path(str(ROOT / "run.py"))
