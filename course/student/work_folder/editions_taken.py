"""Which class editions a work folder has taken, so that an older one undoes nothing."""

import json
from pathlib import Path

from course.edition import Edition
from course.support.files import write_atomically

EDITIONS_FILE = ".course-editions.json"


def is_superseded(edition: Edition, folder: Path) -> bool:
    """Whether the folder has had a later edition of this class, or another class's since."""
    taken = _taken(folder)
    number = taken.get(edition.class_id, 0)
    return number > edition.number or (
        number == edition.number and [*taken][-1] != edition.class_id
    )


def record_taken(edition: Edition, folder: Path) -> None:
    taken = {name: number for name, number in _taken(folder).items() if name != edition.class_id}
    taken[edition.class_id] = edition.number
    write_atomically(folder / EDITIONS_FILE, json.dumps(taken).encode())


def _taken(folder: Path) -> dict[str, int]:
    """Each class's highest edition, with the latest class last."""
    try:
        stored = json.loads((folder / EDITIONS_FILE).read_bytes())
        return {name: int(number) for name, number in stored.items()}
    except (FileNotFoundError, ValueError, TypeError, AttributeError):
        return {}  # The notebooks' own stamps still keep them from going back.
