#!/usr/bin/env python3
"""Set up the course and run it. Needs only Python 3.11 to 3.13.

python3 run.py               install the course if need be, then open it
python3 run.py setup         only install it
python3 run.py --version     show the version
python3 run.py COMMAND ...   install it, then run `course COMMAND ...` (try: progress, check 1)
python3 run.py test [ARGS]   add the test tools, then run pytest (not in a class edition)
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
import json
import os
import signal
import subprocess
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent
CONTENTS = "contents.json"
IS_EDITION = (ROOT / CONTENTS).exists()
# A class edition is installed away from its download, so that the next one, wherever it is
# unzipped, finds the libraries there.
HOME = Path(os.environ.get("COURSE_HOME") or Path.home() / ".keras-course").expanduser().resolve()
VENV = (HOME if IS_EDITION else ROOT) / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# It lists a thing only once that is whole, so an install that was cut short is never trusted.
STAMP = VENV / "installed.txt"
UNZIP_AGAIN = "Unzip the whole download again, into a new folder, and run run.py there."


def digest(content):
    return hashlib.sha256(content).hexdigest()


def contents_of(folder):
    """An edition's class, number and files. None if that list is missing or damaged."""
    try:
        contents = json.loads((folder / CONTENTS).read_bytes())
        return {key: contents[key] for key in ("class", "edition", "files")}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def newest_edition():
    """The folder of the class's newest edition, which this one is copied to unless it is older."""
    ours = contents_of(ROOT) or sys.exit(CONTENTS + " is damaged. " + UNZIP_AGAIN)
    folder = HOME / ours["class"]
    kept = contents_of(folder)
    if kept and kept["edition"] > ours["edition"]:
        news = "This download is edition {}. Opening edition {}, which you already have."
        print(news.format(ours["edition"], kept["edition"]), flush=True)
    elif kept != ours:
        copy_edition(ours["files"], folder)
        print("Installed edition {} of your class's course.".format(ours["edition"]), flush=True)
    return folder


def copy_edition(files, folder):
    """Only the files that it lists, since an older edition may have left others among them."""
    HOME.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=HOME, ignore_cleanup_errors=True) as scratch:
        new = Path(scratch, "new")
        for name in list(files) + [CONTENTS]:
            content = (ROOT / name).read_bytes() if (ROOT / name).is_file() else None
            if name in files and (content is None or digest(content) != files[name]):
                sys.exit(name + " is missing, or is not as it was handed out. " + UNZIP_AGAIN)
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            (new / name).write_bytes(content)
        if folder.exists():
            folder.rename(Path(scratch, "old"))
        new.rename(folder)


def build(project, requirement_files):
    """Install what has changed. A virtual environment that has moved is broken, so it is remade."""
    place = digest(os.fsencode(VENV))
    pins = [digest((project / name).read_bytes()) for name in requirement_files]
    package = digest((project / "pyproject.toml").read_bytes() + os.fsencode(project))
    wanted = [place, package] + pins
    installed = STAMP.read_text().split() if STAMP.exists() and PYTHON.exists() else []
    if set(wanted) <= set(installed):
        return
    if place in installed:
        print("Bringing " + str(VENV) + " up to date.", flush=True)
        STAMP.write_text(place)
    else:
        print("Installing into " + str(VENV) + ". This takes a few minutes, once.", flush=True)
        STAMP.unlink(missing_ok=True)
        installed = []
        # The base interpreter, because the one running now may be the one about to be cleared.
        step(
            [sys._base_executable, "-m", "venv", "--clear", VENV],
            project,
            "Could not create .venv. On Debian or Ubuntu, run: sudo apt install python3-venv",
        )
    pip = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
    advice = (
        "The install did not finish; pip's reason is above. It needs the internet, 4 GB of disk "
        "and a platform that TensorFlow supports. Run the same command again to retry."
    )
    if not set(pins) <= set(installed):
        step(pip + ["--requirement=" + name for name in requirement_files], project, advice)
    if package not in installed:
        step(pip + ["--no-deps", "--editable", "."], project, advice)
    STAMP.write_text("\n".join(wanted))


def step(command, folder, advice):
    if subprocess.call(command, cwd=folder) != 0:
        sys.exit(advice)


def hand_over(arguments, folder=None):
    # Ctrl+C is for the program that now has the terminal, which shuts down in its own way.
    signal.signal(signal.SIGINT, lambda *_: None)
    # Without -P, a download's own course/ would be imported in place of the installed one.
    return subprocess.call([PYTHON, "-Pm"] + arguments, cwd=folder)


def main(arguments):
    command = arguments[0] if arguments else "start"
    if command in ("-h", "--help"):
        print(__doc__)
        return 0
    if not (IS_EDITION or (ROOT / "requirements-dev.txt").exists()):
        sys.exit("Some of the course's files are not beside run.py. " + UNZIP_AGAIN)
    if command == "test":
        if IS_EDITION:
            sys.exit("A class edition has no tests. To try your work, run: python3 run.py check 1")
        build(ROOT, ["requirements.txt", "requirements-dev.txt"])
        return hand_over(["pytest", "-n", "2", "--dist", "loadgroup"] + arguments[1:], ROOT)
    project = newest_edition() if IS_EDITION else ROOT
    if command == "--version":
        settings = tomllib.loads((project / "pyproject.toml").read_text(encoding="utf-8"))
        edition = ", edition {edition} for class {class}" if IS_EDITION else ""
        print(
            "course "
            + settings["project"]["version"]
            + edition.format(**contents_of(project) or {})
        )
        return 0
    build(project, ["requirements.txt"])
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
    except OSError as error:
        sys.exit(str(error) + "\nStop JupyterLab if it is running, check the disk, and try again.")
