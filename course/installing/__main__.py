"""The background install, which `Environment.resume` starts with the log as its output."""

import os
import sys
import time
from pathlib import Path

from course.installing.environment import Environment, InstallStatus
from course.installing.locks import lock_if_free
from course.installing.stages import DownloadError, Installer
from course.installing.uv_tool import InstallError

PAUSES = (5, 10, 20, *[30] * 20)
"""Seconds between tries: enough for a walk to another room, or for the network after a sleep."""
INTERRUPTED = (
    "The download of Keras and TensorFlow was interrupted, and will be tried again in a moment. "
    "Check the internet connection."
)


def main() -> None:
    environment = Environment(Path(sys.prefix))
    installer = Installer(Path(__file__).parents[2], environment)
    # A lock that seems taken may only be being looked at, for the status.
    for _ in range(20):
        with lock_if_free(environment.background_lock) as lock:
            if lock is not None:
                time.sleep(float(sys.argv[1]))
                return _finish(installer, environment)
        time.sleep(0.05)


def _finish(installer: Installer, environment: Environment) -> None:
    if sys.platform != "win32":
        os.nice(10)  # The student's kernel comes first.
    try:
        _keep_trying(installer, environment)
    except (InstallError, OSError) as error:
        sentence = f"{error} The details are in {environment.log}"
        environment.record(InstallStatus("failed", sentence))
        raise
    installer.open_gate()  # Also if `run.py setup` finished during a pause.
    installer.compile(workers=1)


def _keep_trying(installer: Installer, environment: Environment) -> None:
    for pause in PAUSES:
        try:
            return installer.install("rest")
        except DownloadError:
            environment.record(InstallStatus("running", INTERRUPTED, environment.status().fraction))
            time.sleep(pause)
    installer.install("rest")


if __name__ == "__main__":
    main()
