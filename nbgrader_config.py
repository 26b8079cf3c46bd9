from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions

from course.grading.starters import WriteStarters

c = get_config()  # noqa: F821

c.GenerateAssignment.preprocessors = [
    WriteStarters if step is ClearSolutions else step
    for step in GenerateAssignment.preprocessors.default()
]
