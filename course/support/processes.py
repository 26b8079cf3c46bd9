"""Ending a process along with all that it has started."""

from contextlib import suppress

import psutil


def kill_with_children(process: psutil.Process) -> None:
    """Any of them may have ended already."""
    with suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):
                member.kill()
