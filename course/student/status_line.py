"""A place in a cell's output that says what the student is waiting for, and is then rewritten."""

import contextlib
import sys
import threading
import uuid
from collections.abc import Callable, Iterator
from typing import Any

from IPython import get_ipython

from course.checking.card import show
from course.support import markup

SECONDS_BEFORE_A_SIGN = 0.15


class StatusLine:
    """It keeps the publisher that it began with, so a later capture of output does not hide it."""

    def __init__(self, shell: Any) -> None:
        self._publisher, self._id, self.is_shown = shell.display_pub, uuid.uuid4().hex, False

    def say(self, text: str, colour: str = markup.GREY) -> None:
        self.show(markup.note_bundle(text, colour))

    def show(self, bundle: dict[str, Any]) -> None:
        self._publisher.publish(bundle, transient={"display_id": self._id}, update=self.is_shown)
        self.is_shown = True


@contextlib.contextmanager
def sign_if_slow(text: str) -> Iterator[Callable[[dict[str, Any]], None]]:
    """Show `text` if the work inside is slow. Gives a `show`, for the outcome to replace it with.

    Only editors send a cell's id. A test runner sends none, and would keep the sign as the outcome.
    """
    shell = get_ipython()
    if not getattr(shell, "parent_header", {}).get("metadata", {}).get("cellId"):
        yield show
        return
    line = StatusLine(shell)
    timer = threading.Timer(SECONDS_BEFORE_A_SIGN, line.say, [text])
    timer.start()
    try:
        yield line.show
    finally:
        timer.cancel()
        timer.join()
        if line.is_shown and sys.exception():
            line.say("Stopped before it had finished.")
