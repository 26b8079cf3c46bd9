"""`lab`, as a notebook calls it."""

from typing import Any

from course.catalogue import find_lab
from course.labs.kit.panel import open_panel


def lab(name: str, **inputs: Any) -> None:
    """Open a lab. `inputs` hand it anything of the notebook's that it works on."""
    open_panel(name, find_lab(name)(**inputs))
