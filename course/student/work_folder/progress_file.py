"""The progress file: small, versioned, and safe against crashes and two open notebooks."""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from course.errors import CourseError
from course.support.files import write_atomically

PROGRESS_FILE = ".course-progress.json"
REVIEW_FOLDER = "review"
VERSION = 1


class DamagedProgress(CourseError):
    """The file cannot be read, and no version of the course could read it."""


@dataclass
class Review:
    due: str
    """An ISO date."""
    successes: int = 0


@dataclass
class Progress:
    scores: dict[str, float] = field(default_factory=dict)
    """Each attempted exercise's latest score, with any points that wait on recorded letters.

    The one that was checked last is last.
    """
    reviews: dict[str, Review] = field(default_factory=dict)
    """Keyed by "exercise:ID", "drill:ID" or "recall:ASSIGNMENT"."""
    notes: dict[str, str] = field(default_factory=dict)
    """What the student wrote in the Feynman labs, keyed by "ASSIGNMENT:STEP"."""


def enclosing_work_folder(start: Path | None = None) -> Path | None:
    here = start or Path.cwd()
    return next((f for f in (here, *here.parents) if (f / PROGRESS_FILE).exists()), None)


def read_progress(folder: Path | None) -> Progress:
    if folder is None or not (folder / PROGRESS_FILE).exists():
        return Progress()
    path = folder / PROGRESS_FILE
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise CourseError(f"{path} was written by a newer version of the course. Update it.")
        scores = {k: v for k, v in stored["scores"].items() if isinstance(v, int | float)}
        reviews = {key: _review_from(review) for key, review in stored["reviews"].items()}
        notes = {key: str(note) for key, note in stored["notes"].items() if note is not None}
        return Progress(scores, reviews, notes)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise DamagedProgress(
            f"{path} is damaged ({error}). Your notebooks are not affected. The home page can "
            "set it aside; checks that you run again will be recorded again."
        ) from error


def _review_from(stored: Any) -> Review:
    """An entry that makes no sense is due at once, which mends it when it is next answered."""
    entry = stored if isinstance(stored, dict) else {}
    successes = entry.get("successes")
    try:
        due = date.fromisoformat(entry["due"])
    except (KeyError, TypeError, ValueError):
        due = date.today()
    return Review(str(due), max(successes, 0) if isinstance(successes, int) else 0)


def create_progress(folder: Path) -> None:
    if not (folder / PROGRESS_FILE).exists():
        with changing_progress(folder):
            pass


@contextlib.contextmanager
def changing_progress(folder: Path | None) -> Iterator[Progress]:
    """Read, change and save under a lock. Outside a work folder nothing is saved."""
    if folder is None:
        yield Progress()
        return
    from filelock import FileLock

    with FileLock(folder / f"{PROGRESS_FILE}.lock", timeout=10):
        progress = read_progress(folder)
        yield progress
        content = json.dumps({"version": VERSION, **asdict(progress)}, indent=1)
        write_atomically(folder / PROGRESS_FILE, content.encode())
