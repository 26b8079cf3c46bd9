"""Wiring our feedback page and a safe Formgrader view into nbgrader."""

from traitlets.config import Config


def configure_pages(c: Config) -> None:
    """Called from the course's nbgrader configuration."""
