import course  # noqa: F401 - sets TensorFlow's environment before any test imports it
from course.checking.result import RECORD_MIME_TYPE


def pytest_collectstart(collector):
    """nbval compares a card's plain text, which holds its verdict and its score."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html", RECORD_MIME_TYPE)
