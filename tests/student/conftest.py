import pytest

from course.execution.python import moved_names
from tests.student.editions import Course


@pytest.fixture(autouse=True)
def own_jupyter_folders(tmp_path, monkeypatch):
    """An update asks the user's Jupyter servers what is open, and signs with the user's key."""
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "jupyter" / "runtime"))


@pytest.fixture
def course(tmp_path):
    """A small course, released once and started."""
    return Course(tmp_path)


@pytest.fixture
def moved(monkeypatch):
    """`course.drawing` has become `course.support.markup`."""
    table = {"course.drawing": "course.support.markup"}
    monkeypatch.setattr(moved_names, "moved_names", lambda: table)
