#!/usr/bin/env python3
"""Set up the course and run it. Needs only Python 3.11 to 3.13.

python3 run.py               build .venv if need be, then open the course
python3 run.py setup         only build .venv
python3 run.py --version     show the version
python3 run.py test [ARGS]   build it with the test tools, then run pytest
python3 run.py COMMAND ...   build it, then run `course COMMAND ...` (try: progress, check, grade)
"""

import sys

# This file keeps to syntax that old Pythons can read, so that they get this message.
if not (3, 11) <= sys.version_info[:2] <= (3, 13):
    sys.exit(
        "This course needs Python 3.11, 3.12 or 3.13, and this is Python "
        + ".".join(map(str, sys.version_info[:2]))
        + ".\nInstall one from python.org and name it, for example: python3.13 run.py"
        + " (on Windows: py -3.13 run.py)"
    )

import hashlib
import os
import signal
import subprocess
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Written last, so an install that was cut short leaves none and is never trusted.
STAMP = VENV / "installed.txt"


def fingerprint(requirements):
    """Changes when the pins do, and when the folder moves, which breaks a virtual environment."""
    content = (ROOT / requirements).read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    return hashlib.sha256(content + os.fsencode(ROOT)).hexdigest()


def build(requirement_files):
    wanted = [fingerprint(name) for name in requirement_files]
    installed = STAMP.read_text().split() if STAMP.exists() and PYTHON.exists() else []
    if set(wanted) <= set(installed):
        return
    print("Installing the course into .venv. This takes a few minutes, once.")
    STAMP.unlink(missing_ok=True)
    if wanted[0] not in installed:
        # The base interpreter, because the one running now may be the one about to be cleared.
        step(
            [sys._base_executable, "-m", "venv", "--clear", VENV],
            "Could not create .venv. On Debian or Ubuntu, run: sudo apt install python3-venv",
        )
    pip = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
    advice = (
        "The install did not finish; pip's reason is above. It needs the internet, 4 GB of disk "
        "and a platform that TensorFlow supports. Run the same command again to retry."
    )
    step(pip + ["--requirement=" + name for name in requirement_files], advice)
    step(pip + ["--no-deps", "--editable", "."], advice)
    STAMP.write_text("\n".join(wanted))


def step(command, advice):
    if subprocess.call(command, cwd=ROOT) != 0:
        sys.exit(advice)


def hand_over(arguments, folder=None):
    # Ctrl+C is for the program that now has the terminal, which shuts down in its own way.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([PYTHON, "-m"] + arguments, cwd=folder)


def main(arguments):
    command = arguments[0] if arguments else "start"
    if command in ("-h", "--help"):
        print(__doc__)
        return 0
    if command == "--version":
        project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        print("course " + project["version"])
        return 0
    if command == "test":
        build(["requirements.txt", "requirements-dev.txt"])
        return hand_over(["pytest", "-n", "2", "--dist", "loadgroup"] + arguments[1:], ROOT)
    build(["requirements.txt"])
    if command == "setup":
        print("The course is installed. Open it with: python3 run.py")
        return 0
    if not arguments or command.startswith("-"):
        arguments = ["start"] + arguments
    return hand_over(["course"] + arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run the same command again to finish the install.")
