"""The copy number that a work folder gives to each new notebook of a class's."""

import json
from pathlib import Path

from course.copy_number import class_of, copy_in, is_copy_number, new_copy
from course.edition import current_edition
from course.support.files import write_atomically

NUMBERS_FILE = ".course-copies.json"


def copy_carried_by(notebook: bytes) -> str:
    """Every start asks, so this does without `read_notebook`, which is slow to import."""
    try:
        cells = json.loads(notebook)["cells"]
        return copy_in("".join(cell.get("source") or "") for cell in cells).number
    except (ValueError, RecursionError, KeyError, TypeError, AttributeError):
        return ""


def copy_for(work_folder: Path, in_place_of: bytes = b"") -> str:
    """The number for a fresh notebook: that of the one it replaces, or else the folder's own."""
    carried, edition = copy_carried_by(in_place_of), current_edition()
    if edition is None or class_of(carried) == edition.class_id:
        return carried
    numbers = _numbers_in(work_folder)
    if edition.class_id not in numbers:
        # The hidden file is left behind when only the notebooks are moved to another computer.
        notebooks = sorted(work_folder.glob("[!.]*/*.ipynb"))
        found = (copy_carried_by(path.read_bytes()) for path in notebooks if path.is_file())
        own = next((each for each in found if class_of(each) == edition.class_id), None)
        numbers[edition.class_id] = own or new_copy(edition.class_id)
        write_atomically(work_folder / NUMBERS_FILE, json.dumps([*numbers.values()]).encode())
    return numbers[edition.class_id]


def _numbers_in(work_folder: Path) -> dict[str, str]:
    """By class."""
    try:
        stored = json.loads((work_folder / NUMBERS_FILE).read_bytes())
        return {class_of(each): each for each in stored if is_copy_number(each)}
    except (FileNotFoundError, ValueError, TypeError, AttributeError):
        return {}
