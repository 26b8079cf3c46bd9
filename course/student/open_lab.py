"""`lab`, as a notebook calls it."""

import sys
from typing import Any

from course.catalogue import find_lab
from course.labs.kit.panel import open_panel
from course.student.coming_back.catching_up import serving
from course.student.interrupts import interruptible


def lab(name: str, **inputs: Any) -> None:
    """Open a lab. `inputs` hand it anything of the notebook's that it works on."""
    namespace = sys._getframe(1).f_globals
    with interruptible(namespace):
        kind = find_lab(name)
        if kind.own_function and (catch_up := serving(namespace)):
            catch_up.provide_if_written(kind.own_function)
        open_panel(name, kind(**inputs))
