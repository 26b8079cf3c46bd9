"""Makes an import of a library that is still being installed wait for it.

Until the install is whole, a copy of this file is in site-packages, and a .pth file runs it in
every Python there. So it works in any notebook and any editor, and afterwards costs nothing.
"""

import os
import sys


class NotInstalled(ModuleNotFoundError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [str(self)]


class Gate:
    def __init__(self, held: list[str]) -> None:
        self._held = held

    def find_spec(self, name: str, *_: object) -> None:
        """Return, to let the usual finders go on, only once the library is whole."""
        if name not in self._held:
            return
        from pathlib import Path

        from course.installing.environment import Environment

        environment = Environment(Path(sys.prefix))
        # A library that only tries for another must neither wait nor get half of it.
        status = environment.status() if _is_asked_by_a_library() else environment.wait()
        if status.state != "done":
            raise NotInstalled(status.sentence, name=name)


def _is_asked_by_a_library() -> bool:
    frame = sys._getframe(2)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(
        ("importlib", "_frozen_importlib")
    ):
        frame = frame.f_back
    return frame.f_code.co_filename.startswith(os.path.dirname(__file__))  # noqa: PTH120


def hold(names: list[str]) -> None:
    sys.meta_path.insert(0, Gate(names))
