"""The record of each class's id, and of the editions that were published for it.

It names no student, and belongs in version control: whoever publishes without it starts another
class. A new term adds a class, and the earlier ones stay.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from course.copy_number import new_class_id
from course.errors import CourseError
from course.support.files import write_atomically

RECORD_FILE = "classes.json"
VERSION = 1


@dataclass(frozen=True)
class Published:
    """One edition."""

    assignments: list[str]
    instant_replies: bool = False
    digest: str = ""
    """Of what it holds, so that publishing the same again is not a new edition."""


@dataclass(frozen=True)
class Class:
    id: str = field(default_factory=new_class_id)
    editions: list[Published] = field(default_factory=list)
    """Oldest first."""

    @property
    def assignments(self) -> set[str]:
        """The ids of those that this class was given in any edition."""
        return {name for edition in self.editions for name in edition.assignments}


def current_class(coursedir: CourseDirectory) -> Class | None:
    """The class that was last published for, or None if nothing has been published."""
    return next(reversed(read_classes(coursedir)), None)


def read_classes(coursedir: CourseDirectory) -> list[Class]:
    """Oldest first."""
    path = Path(coursedir.root, RECORD_FILE)
    if not path.exists():
        return []
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise CourseError(f"{path} was written by a newer version of the course. Update it.")
        return [
            Class(each["id"], [Published(**edition) for edition in each["editions"]])
            for each in stored["classes"]
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(
            f"{path} is damaged ({error}). Restore it. Without it, the next edition would be "
            "for another class than the one that your students' copies name."
        ) from error


def save_class(coursedir: CourseDirectory, saved: Class) -> None:
    """Store it as the current class, in place of any earlier record of it."""
    classes = [*(c for c in read_classes(coursedir) if c.id != saved.id), saved]
    stored = {"version": VERSION, "classes": [*map(asdict, classes)]}
    write_atomically(Path(coursedir.root, RECORD_FILE), json.dumps(stored, indent=1).encode())
