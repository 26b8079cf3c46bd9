import pytest

from tests.authoring.desks import NAME, course_command
from tests.grading.classroom import Classroom, empty_gradebook
from tests.student.conftest import own_jupyter_folders  # noqa: F401


@pytest.fixture
def room(tmp_path):
    """A folder that was empty until `course new` was run in it."""
    (tmp_path / "course").mkdir()
    assert course_command(tmp_path / "course", "new", NAME)[0] == 0
    (tmp_path / "course" / "gradebook.db").write_bytes(empty_gradebook())
    return Classroom(tmp_path / "course", NAME)
