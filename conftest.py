import pytest

import course  # noqa: F401 - sets TensorFlow's environment before any test imports it
from course.checking.result import RECORD_MIME_TYPE


def pytest_collectstart(collector):
    """nbval compares a card's plain text, which holds its verdict and its score."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html", RECORD_MIME_TYPE)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep each file on one worker: a notebook's cells share a kernel, and tests share fixtures."""
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.path.name))
