"""What nbgrader_config.py switches on."""

from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions, IncludeHeaderFooter
from traitlets.config import Config

from course.grading.folder.gradebook import put_alembic_on_path
from course.grading.nbgrader import (  # noqa: F401 - they wrap nbgrader
    cell_schema,
    formgrader,
    formgrader_lists,
    marking_commands,
    release,
    validate,
)
from course.grading.nbgrader.current_imports import UpdateImports
from course.grading.nbgrader.dropped import StandInForDropped
from course.grading.nbgrader.exchange import configure_exchange
from course.grading.nbgrader.numbering import NumberExercises
from course.grading.nbgrader.starters import WriteStarters


def configure(c: Config) -> None:
    steps = list(GenerateAssignment.preprocessors.default())
    steps[steps.index(ClearSolutions)] = WriteStarters
    # After the header has been added, and while the solutions are still there.
    place = steps.index(IncludeHeaderFooter) + 1
    steps[place:place] = [NumberExercises, StandInForDropped]
    c.GenerateAssignment.preprocessors = [UpdateImports, *steps]
    put_alembic_on_path()
    c.Grading.enabled = True
    configure_exchange(c)
