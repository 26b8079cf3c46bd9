"""What nbgrader_config.py switches on."""

from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions
from traitlets.config import Config

from course.grading.gradebook import put_alembic_on_path
from course.grading.pages import configure_pages
from course.grading.starters import WriteStarters
from course.grading.stock import route_through_engine


def configure(c: Config) -> None:
    c.GenerateAssignment.preprocessors = [
        WriteStarters if step is ClearSolutions else step
        for step in GenerateAssignment.preprocessors.default()
    ]
    put_alembic_on_path()
    route_through_engine(c)
    configure_pages(c)
