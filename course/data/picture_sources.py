"""The final project's one line that chooses its pictures."""

import os
from pathlib import Path

from course.data.aerial import aerial
from course.data.own_pictures import own_pictures
from course.data.pictures import Pictures
from course.data.scenes import built_in_scenes
from course.errors import CourseError

SOURCE = "scenes"
"""The notebook imports this, so that a slip in the student's own `SOURCE` line costs no marks."""


def load_pictures(source: str | Path = SOURCE, seed: int = 0) -> Pictures:
    """Load "scenes", "aerial", or the path of a folder or zip of your own.

    Marking always gets the scenes, so a notebook handed in on another source loses nothing.
    """
    if source == "scenes" or os.environ.get("NBGRADER_EXECUTION"):
        return built_in_scenes(seed=seed)
    if source == "aerial":
        return aerial()
    if not str(source).strip() or not Path(source).expanduser().exists():
        raise CourseError(
            f'The source is "scenes", "aerial", or the path of a folder or zip. {str(source)!r} '
            f"is none of them. Paths start from {Path.cwd()}."
        )
    return own_pictures(source)
