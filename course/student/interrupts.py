"""Ending an interrupted check or lab with the student's line, in place of our own frames."""

import contextlib
from collections.abc import Iterator
from typing import Any

from course.checking.crashes import students_line


class Interrupted(KeyboardInterrupt):
    """Still an error, so that the cells that are queued behind it do not run."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return str(self).splitlines()


@contextlib.contextmanager
def interruptible(namespace: dict[str, Any]) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt as interrupt:
        if not (place := students_line(interrupt, namespace)):
            raise Interrupted("Interrupted. Run this cell again when you are ready.") from None
        raise Interrupted(
            f"Interrupted while your code was at line {place.line}, in {place.function}: "
            f"{place.text}\nIf it seemed never to end, look for a loop there whose condition stays "
            "true.\nMend it, run its cell, then run this one. Your progress is unchanged."
        ) from None
