"""Deep learning with Keras 3: what the notebooks call.

Each name loads on first use, so that `import course` and the command line start at once.
"""

import logging
import os
import sys
from importlib import import_module
from typing import Any

from course.support import tensorflow_settings

tensorflow_settings.use_when_loaded()
# TensorFlow reads this as it loads.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# It also mistakes a notebook's fifth model for one function that is being traced over and over.
logging.getLogger("tensorflow").addFilter(lambda record: "retracing" not in record.getMessage())
# Echoing each move of a control back to the browser delays the picture that follows it.
os.environ.setdefault("JUPYTER_WIDGETS_ECHO", "0")

_HOMES = {
    "check": "course.student.checks",
    "hint": "course.student.unstuck",
    "solution": "course.student.unstuck",
    "passed": "course.student.checks",
    "stand_in": "course.student.checks",
    "reviewing": "course.student.study.schedule",
    "lab": "course.student.open_lab",
    "show": "course.figures",
    "feynman": "course.student.study.feynman",
    "practice": "course.student.study.practice",
    "review": "course.student.study.review",
    "progress": "course.student.study.overview",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'course' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)


def load_ipython_extension(shell: Any) -> None:
    """Have each cell first run the earlier cells that it needs, if this kernel has not."""
    import_module("course.student.coming_back.catching_up").watch(shell)


# The course's own JupyterLab loads it as a kernel starts. Elsewhere, this is the first chance.
_shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
if hasattr(_shell, "kernel"):
    load_ipython_extension(_shell)
