from tests.grading.intake.conftest import desk  # noqa: F401
from tests.instructor.conftest import empty_gradebook, graded_once, room  # noqa: F401
