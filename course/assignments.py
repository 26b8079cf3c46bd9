"""The six assignments, in the order they are taken."""

from dataclasses import dataclass
from pathlib import Path

from course.errors import CourseError

_PACKAGE = Path(__file__).parent
# A wheel carries the released notebooks inside the package; a checkout keeps them beside it.
RELEASE = _PACKAGE / "release" if (_PACKAGE / "release").is_dir() else _PACKAGE.parent / "release"


@dataclass(frozen=True)
class Assignment:
    id: str
    title: str

    def notebook(self, folder: Path) -> Path:
        """Its notebook under `folder`, which may be `source/`, `release/` or a work folder."""
        return folder / self.id / f"{self.id}.ipynb"


ASSIGNMENTS = (
    Assignment("01-neuron", "The neuron"),
    Assignment("02-gradient-descent", "Gradient descent"),
    Assignment("03-keras", "Keras"),
    Assignment("04-architectures", "Architectures"),
    Assignment("05-heart-disease", "The heart-disease pipeline"),
    Assignment("final-project", "Classification and captioning"),
)


def find_assignment(name: str) -> Assignment:
    """Look one up by its id, or by its number: "03-keras", "03" and "3" are the same."""
    name = Path(name).stem
    for number, assignment in enumerate(ASSIGNMENTS, start=1):
        if name in (assignment.id, str(number), f"{number:02}"):
            return assignment
    known = ", ".join(assignment.id for assignment in ASSIGNMENTS)
    raise CourseError(f"There is no assignment called {name!r}. Choose from: {known}.")
