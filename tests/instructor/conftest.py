import pytest
from nbgrader.coursedir import CourseDirectory

from course.grading.marks.gradebook import open_gradebook
from tests.instructor.classroom import Classroom


@pytest.fixture(scope="session")
def empty_gradebook(tmp_path_factory):
    """nbgrader takes a second to make a gradebook, so tests copy this one."""
    root = tmp_path_factory.mktemp("empty")
    with open_gradebook(CourseDirectory(root=str(root))):
        return root / "gradebook.db"


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory, empty_gradebook):
    return Classroom.graded(tmp_path_factory.mktemp("graded"), empty_gradebook)


@pytest.fixture
def room(graded_once, tmp_path, monkeypatch):
    """A copy of a freshly graded course folder, as the current directory."""
    room = graded_once.copy(tmp_path / "course")
    monkeypatch.chdir(room.root)
    return room
