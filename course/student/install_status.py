"""How far the background install has got, for the home page."""

import sys
from pathlib import Path

from course.installing.environment import Environment, InstallStatus

__all__ = ["InstallStatus", "install_status", "retry_install"]


def install_status() -> InstallStatus:
    """Done, running, failed or unavailable on this computer. It is cheap enough to poll."""
    return Environment(Path(sys.prefix)).status()


def retry_install() -> None:
    """Start a failed install again, in the background. In any other state, do nothing."""
    Environment(Path(sys.prefix)).resume()
