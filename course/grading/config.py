"""What nbgrader_config.py switches on."""

from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions
from traitlets.config import Config

from course.grading.marks.gradebook import put_alembic_on_path
from course.grading.nbgrader import (  # noqa: F401 - they wrap nbgrader
    formgrader,
    formgrader_lists,
    marking_commands,
    release,
    validate,
)
from course.grading.nbgrader.current_imports import UpdateImports
from course.grading.nbgrader.exchange import configure_exchange
from course.grading.nbgrader.starters import WriteStarters


def configure(c: Config) -> None:
    c.GenerateAssignment.preprocessors = [
        WriteStarters if step is ClearSolutions else step
        for step in GenerateAssignment.preprocessors.default()
    ]
    c.GenerateAssignment.preprocessors.insert(0, UpdateImports)
    put_alembic_on_path()
    c.Grading.enabled = True
    configure_exchange(c)
