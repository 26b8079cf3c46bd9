"""Sparing a short command the search for garbage among objects that it keeps."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def kept_until_exit() -> Iterator[None]:
    """For making many objects that last, such as imports or a class's marks. Not for a server.

    Python would search them again and again as they grow, and once more as it exits.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
