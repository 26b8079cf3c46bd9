import shutil

import pytest

from tests.grading.intake.desk import Desk
from tests.instructor.conftest import empty_gradebook  # noqa: F401


@pytest.fixture
def desk(tmp_path, empty_gradebook):  # noqa: F811
    desk = Desk(tmp_path)
    shutil.copy(empty_gradebook, desk.root)
    return desk
