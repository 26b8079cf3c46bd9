"""What a running package knows of being a class edition.

`course publish` writes `Edition(...).to_json()` to `course/edition.json`. A checkout and a wheel
have no such file.
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from course.errors import CourseError

EDITION_FILE = Path(__file__).with_name("edition.json")


@dataclass(frozen=True)
class Edition:
    class_id: str
    """From `copy_number.new_class_id`. Every edition for one class has the same one."""
    instant_replies: bool = False
    """Whether a multiple-choice answer is told right or wrong at once, and not only recorded."""
    number: int = 1
    """It counts the class's editions."""

    def to_json(self) -> str:
        return json.dumps({"version": 1, **asdict(self)}, indent=1) + "\n"


def current_edition() -> Edition | None:
    """The class edition that this package is, if it is one."""
    try:
        stored = json.loads(EDITION_FILE.read_bytes())
        return Edition(stored["class_id"], stored["instant_replies"], stored["number"])
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{EDITION_FILE} is damaged. Unzip the course again.") from error
