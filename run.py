#!/usr/bin/env python3
"""Set up the course and run it. It uses Python 3.11 to 3.13, and looks for one if this is not.

python3 run.py               open the course; Keras and TensorFlow arrive in the background
python3 run.py setup         install everything now
python3 run.py --version     show the version
python3 run.py COMMAND ...   install it, then run `course COMMAND ...` (try: progress, check 1)
python3 run.py test [ARGS]   add the test tools, then run pytest (not in a class edition)
"""

from __future__ import print_function

import sys

# This file keeps to syntax that old Pythons can read, so that they can find a newer one.
if sys.version_info < (3, 6):
    sys.exit("This Python is too old. Run: python3 run.py, with Python 3.11, 3.12 or 3.13.")

import hashlib
import json
import os
import runpy
import signal
import subprocess
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
CONTENTS = "contents.json"
IS_EDITION = (ROOT / CONTENTS).exists()
# A class edition is installed away from its download, so that the next one, wherever it is
# unzipped, finds the libraries there.
HOME = Path(os.environ.get("COURSE_HOME") or Path.home() / ".keras-course").expanduser().resolve()
VENV = (HOME if IS_EDITION else ROOT) / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# PyYAML, which JupyterLab needs, has no wheel for Python 3.11 on Windows on Arm.
OLDEST, NEWEST = 12 if sysconfig.get_platform() == "win-arm64" else 11, 13
# These need only the first stage. One that comes to need Keras waits for it then.
STUDENTS_COMMANDS = ("start", "check", "progress", "reset")
# Seconds that JupyterLab gets the disk and the cores to itself, before the background install.
HEAD_START = 8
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


def suitable_python():
    """The one that the course is installed with, or else one that uv finds or downloads."""
    if PYTHON.exists() and (VENV / "course-install" / "installed.json").exists():
        asking = "import sys; sys.stdout.buffer.write(sys._base_executable.encode())"
        return subprocess.check_output([str(PYTHON), "-Ic", asking]).decode()
    needs = "This course needs Python 3.{} to 3.{}, and this is {}.{}."
    print(needs.format(OLDEST, NEWEST, *sys.version_info) + " Looking for one.", flush=True)
    tool = runpy.run_path(str(ROOT / "course" / "installing" / "uv_tool.py"))
    try:
        uv = tool["Uv"](VENV / "course-install")
        return uv.find_python(">=3.{},<3.{}".format(OLDEST, NEWEST + 1))
    except tool["InstallError"] as error:
        sys.exit(
            str(error) + "\nInstall Python 3.13 from python.org and name it: python3.13 run.py "
            "(on Windows: py -3.13 run.py)"
        )


def install(project, stages):
    """Install these stages now, and leave any more to the background."""
    sys.path.insert(0, str(project))
    from course.installing.computer import without_tensorflow
    from course.installing.environment import Environment
    from course.installing.stages import Installer
    from course.installing.uv_tool import InstallError

    environment = Environment(VENV)
    installer = Installer(project, environment)
    if without_tensorflow():
        print(without_tensorflow(), flush=True)
        if "tests" in stages:
            sys.exit("The tests need TensorFlow.")
    lacked_more = not all(map(installer.has, stages[1:]))
    try:
        for stage in stages:
            installer.install(stage)
    except InstallError as error:
        sys.exit(str(error))
    if lacked_more:
        print("Compiling the libraries, so that they load quickly.", flush=True)
        installer.compile(workers=0)
    environment.resume(delay=HEAD_START)
    if environment.status().state == "running":
        print("Keras and TensorFlow are arriving in the background. Modules 1 and 2 work now.")
        sys.stdout.flush()


def hand_over(command, folder=None):
    # Ctrl+C is for the program that now has the terminal, which shuts down in its own way.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command, cwd=folder)


def run_module(arguments, folder=None):
    # Without -P, a download's own course/ would be imported in place of the installed one.
    return hand_over([PYTHON, "-Pm"] + arguments, folder)


def main(arguments):
    command = arguments[0] if arguments else "start"
    if command in ("-h", "--help"):
        print(__doc__)
        return 0
    if not (IS_EDITION or (ROOT / "requirements-dev.txt").exists()):
        sys.exit("Some of the course's files are not beside run.py. " + UNZIP_AGAIN)
    if not (3, OLDEST) <= sys.version_info[:2] <= (3, NEWEST):
        return hand_over([suitable_python(), str(ROOT / "run.py")] + arguments)
    if command == "test":
        if IS_EDITION:
            sys.exit("A class edition has no tests. To try your work, run: python3 run.py check 1")
        install(ROOT, ["first", "rest", "tests"])
        return run_module(["pytest", "-n", "2", "--dist", "loadgroup"] + arguments[1:], ROOT)
    project = newest_edition() if IS_EDITION else ROOT
    if command == "--version":
        import tomllib

        settings = tomllib.loads((project / "pyproject.toml").read_text(encoding="utf-8"))
        edition = ", edition {edition} for class {class}" if IS_EDITION else ""
        print(
            "course "
            + settings["project"]["version"]
            + edition.format(**contents_of(project) or {})
        )
        return 0
    if not arguments or command.startswith("-"):
        arguments = ["start"] + arguments
    install(project, ["first"] if arguments[0] in STUDENTS_COMMANDS else ["first", "rest"])
    if command == "setup":
        print("The course is installed. Open it with: python3 run.py")
        return 0
    return run_module(["course"] + arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run the same command again to finish the install.")
    except OSError as error:
        sys.exit(str(error) + "\nStop JupyterLab if it is running, check the disk, and try again.")
