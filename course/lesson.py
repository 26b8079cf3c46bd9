"""What a lesson gives the engine. A lesson is a `lesson.py` with `LESSON = Lesson(...)`."""

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any

from course.checking import Drill, Exercise

if TYPE_CHECKING:
    from course.labs.kit import Lab


@dataclass(frozen=True)
class Experiment:
    """A sentence that follows from one number, which the student changes."""

    label: str
    values: Sequence[float]
    """The first is worked for the student."""
    outcome: Callable[[float], str]


@dataclass(frozen=True)
class Reflection:
    """What a lesson's Feynman lab asks, with the answers that the student compares against."""

    idea: str
    sentence: str
    example: str
    limitation: str
    question: str
    answer: str
    experiment: Experiment


@dataclass(frozen=True, eq=False)
class Lesson:
    """The code behind one assignment.

    The home page loads every lesson, so import Keras, pandas and scikit-learn inside
    the functions that use them, and list them in `preload`.
    """

    exercises: Sequence[Exercise]
    """In notebook order."""
    drills: Sequence[Drill] = ()
    labs: "Mapping[str, type[Lab[Any]] | str]" = field(default_factory=dict)
    """By the name that `course.lab` takes: the class, or "module:name" to import it when opened."""
    reflection: Reflection | None = None
    assignment: str = ""
    """The id of the assignment that it was written for."""
    budget_seconds: int = 60
    """The longest that its solution may take, top to bottom, on two cores."""
    preload: Sequence[str] = ()
    """Modules that its checks and helpers import late. Grading imports them once for the class."""
    image_sets: Sequence[str] = ()
    """Those of `course.data` that it uses, by name. Grading unpacks them once for the class."""
    fetch_downloads: Callable[[], object] | None = None
    """Runs outside the sandbox before grading starts, because a kernel has no network."""


def labs_in(package: str) -> dict[str, str]:
    """Name a package's labs without importing them: `LAB` in `my_lab.py` is "my-lab"."""
    modules = pkgutil.iter_modules(import_module(package).__path__)
    return {each.name.replace("_", "-"): f"{package}.{each.name}:LAB" for each in modules}
