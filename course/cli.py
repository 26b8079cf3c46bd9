"""The `course` command: argument parsing only.

Each command names the function that does its work as "module:function". That function gets the
parsed arguments as keywords and may return an exit code. It is imported only when it is chosen.
"""

import argparse
import pkgutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from course.errors import CourseError


def main(argv: Sequence[str] | None = None) -> int:
    arguments = vars(_parser().parse_args(argv))
    work = pkgutil.resolve_name(arguments.pop("work"))
    try:
        return int(work(**arguments) or 0)
    except (CourseError, OSError) as error:
        print(f"course: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("course: stopped. Run the same command again to go on.", file=sys.stderr)
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="course", description="Deep learning with Keras 3.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _add_student_commands(commands)
    return parser


def _command(commands: Any, name: str, work: str, summary: str) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(work=work)
    return parser


def _add_student_commands(commands: Any) -> None:
    folder: dict[str, Any] = {
        "nargs": "?",
        "type": Path,
        "metavar": "FOLDER",
        "help": "your work folder (default: the one you are in, or else ~/keras-course-work)",
    }

    start = _command(commands, "start", "course.workspace:start", "open the course in JupyterLab")
    start.add_argument("folder", **folder)
    start.add_argument("--no-browser", action="store_true", help="print the address instead")
    start.add_argument("--copy-only", action="store_true", help="stop after copying the notebooks")

    progress = _command(
        commands, "progress", "course.study.overview:print_progress", "show what is passed and due"
    )
    progress.add_argument("folder", **folder)

    check = _command(
        commands,
        "check",
        "course.study.rehearsal:check_notebook",
        "run a notebook from a clean kernel and show its marks",
    )
    check.add_argument("notebook", metavar="NOTEBOOK", help="a notebook file, or a module's number")

    reset = _command(
        commands, "reset", "course.workspace:reset", "get a fresh notebook, and keep the old one"
    )
    reset.add_argument("module", metavar="MODULE", help="for example 2, or 02-gradient-descent")
    reset.add_argument("folder", **folder)

    data = _command(commands, "data", "course.data.prefetch:prefetch", "download ahead of time")
    data.add_argument(
        "name",
        nargs="?",
        default="weights",
        choices=["weights", "aerial", "heart-sites"],
        help="what to download (default: weights)",
    )
