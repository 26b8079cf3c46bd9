import pytest

from course.student.work_folder.workspace import start


@pytest.fixture
def work_folder(tmp_path, monkeypatch):
    """A student's fresh work folder, as the current directory."""
    folder = tmp_path / "work"
    start(folder, copy_only=True)
    monkeypatch.chdir(folder)
    return folder
