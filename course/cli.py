"""The `course` command: argument parsing only.

Each command names the function that does its work as "module:function". That function gets the
parsed arguments as keywords and may return an exit code. It is imported only when it is chosen.
"""

import argparse
import errno
import io
import pkgutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from course.edition import EDITION_FILE
from course.errors import CourseError
from course.support.garbage import kept_until_exit

NOT_IN_EDITION = (
    "`course {}` is for instructors, and is not in a class edition. They run it from the full "
    "course. `course --help` lists the commands that are here."
)


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    if EDITION_FILE.exists() and words and words[0] in _instructors_commands():
        print(f"course: {NOT_IN_EDITION.format(words[0])}", file=sys.stderr)
        return 2
    arguments = vars(_parser().parse_args(words))
    # jsonschema loads this if it can, which takes 1.5 s, to check a format that no notebook has.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    with kept_until_exit():
        work = pkgutil.resolve_name(arguments.pop("work"))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A name may not fit the terminal's encoding.
    try:
        return int(work(**arguments) or 0)
    except (CourseError, OSError) as error:
        is_full = isinstance(error, OSError) and error.errno == errno.ENOSPC
        advice = ". Make room, and run it again: nothing is lost." * is_full
        print(f"course: {error}{advice}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("course: stopped. Run the same command again to go on.", file=sys.stderr)
        return 130


class _Version(argparse.Action):
    """argparse's own action needs the version in advance, and finding it would slow `--help`."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"course {version('keras-course')}")
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="course", description="Deep learning with Keras 3.")
    parser.add_argument(
        "--version",
        action=_Version,
        nargs=0,
        default=argparse.SUPPRESS,
        help="show the installed version",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _add_student_commands(commands)
    if not EDITION_FILE.exists():
        _add_author_commands(commands)
        _add_instructor_commands(commands)
    return parser


def _instructors_commands() -> list[str]:
    commands = argparse.ArgumentParser().add_subparsers()
    _add_author_commands(commands)
    _add_instructor_commands(commands)
    return list(commands.choices)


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

    start = _command(
        commands,
        "start",
        "course.student.work_folder.workspace:start",
        "update your notebooks, keeping your work, and open them in JupyterLab",
    )
    start.add_argument("folder", **folder)
    start.add_argument(
        "--from",
        dest="handed_out",
        type=Path,
        metavar="FOLDER",
        help="also take an assignment that your instructor handed out, or a folder of them",
    )
    start.add_argument("--no-browser", action="store_true", help="print the address instead")
    start.add_argument("--hub", action="store_true", help="run as a JupyterHub user's server")
    start.add_argument(
        "--copy-only", action="store_true", help="only copy and update the notebooks"
    )

    progress = _command(
        commands,
        "progress",
        "course.student.study.overview:print_progress",
        "show what is passed and due",
    )
    progress.add_argument("folder", **folder)

    check = _command(
        commands,
        "check",
        "course.student.check_command:check_notebook",
        "run a notebook from a clean kernel and show its marks",
    )
    check.add_argument(
        "notebook", metavar="NOTEBOOK", help="a notebook file, or an assignment's number or id"
    )
    check.add_argument(
        "--json", dest="as_json", action="store_true", help="print the findings as JSON"
    )

    reset = _command(
        commands,
        "reset",
        "course.student.work_folder.reset:reset",
        "get a fresh notebook, and keep the old one",
    )
    reset.add_argument("module", metavar="MODULE", help="its number or its id")
    reset.add_argument("folder", **folder)

    data = _command(commands, "data", "course.data.prefetch:prefetch", "download ahead of time")
    data.add_argument(
        "name",
        nargs="?",
        default="weights",
        choices=["weights", "aerial", "heart-sites"],
        help="what to download (default: weights)",
    )


def _add_author_commands(commands: Any) -> None:
    new = _command(
        commands, "new", "course.authoring.new:new", "make a small working assignment in source/"
    )
    new.add_argument("name", metavar="NAME", help="its folder and its id, such as 07-dropout")

    verify = _command(
        commands,
        "verify",
        "course.authoring.verify:verify",
        "run an assignment's solution, starter, and right and wrong answers",
    )
    verify.add_argument("assignment", metavar="ASSIGNMENT", help="its number or its id")
    verify.add_argument(
        "--seeds", type=int, default=3, metavar="N", help="sets of inputs to try (default: 3)"
    )


def _add_instructor_commands(commands: Any) -> None:
    assignment: dict[str, Any] = {"metavar": "ASSIGNMENT", "help": "its number or its id"}
    out: dict[str, Any] = {"type": Path, "metavar": "FILE", "help": "default: a file in marks/"}

    publish = _command(
        commands,
        "publish",
        "course.publishing.command:publish",
        "make the zip that a class is given, with no solution or key",
    )
    publish.add_argument(
        "assignments",
        nargs="*",
        metavar="ASSIGNMENT",
        help="numbers or ids (default: all); earlier ones that the class has are kept",
    )
    publish.add_argument(
        "--out", type=Path, required=True, metavar="FILE.zip", help="where to write it"
    )
    publish.add_argument(
        "--instant-replies",
        action="store_true",
        help="say at once if a multiple-choice answer is right, which puts the keys in the zip",
    )
    publish.add_argument(
        "--only", action="store_true", help="leave out the class's other assignments"
    )
    publish.add_argument(
        "--new-class", action="store_true", help="start a new term, with a class id of its own"
    )

    autograder = _command(
        commands,
        "autograder",
        "course.publishing.gradescope.building:autograder",
        "make the zip that Gradescope grades an assignment with",
    )
    autograder.add_argument("assignment", **assignment)
    autograder.add_argument(
        "--out", type=Path, required=True, metavar="FILE.zip", help="where to write it"
    )

    grade = _command(
        commands, "grade", "course.grading.commands:grade", "grade a class and write its feedback"
    )
    grade.add_argument("assignment", **assignment)
    grade.add_argument(
        "--from",
        dest="download",
        type=Path,
        metavar="ZIP_OR_FOLDER",
        help="first take in a learning site's download, or files named by student",
    )
    grade.add_argument(
        "--roster", type=Path, metavar="CSV", help="the class list; it is remembered for next time"
    )
    grade.add_argument(
        "--timezone",
        metavar="ZONE",
        help="of the site's times, like Europe/London (default: this computer's)",
    )
    grade.add_argument(
        "--jobs", type=int, metavar="N", help="submissions to run at once (default: one per core)"
    )
    grade.add_argument("--scheduler", metavar="ADDRESS", help="run them on this Dask cluster")
    grade.add_argument(
        "--force", action="store_true", help="regrade unchanged work too; manual marks are kept"
    )

    export = _command(
        commands,
        "export",
        "course.grading.exporting:export",
        "write the marks as CSV, and the feedback",
    )
    export.add_argument(
        "assignment", nargs="?", metavar="ASSIGNMENT", help="default: each one that is graded"
    )
    export.add_argument(
        "--to",
        choices=["plain", "blackboard", "brightspace", "canvas", "moodle"],
        help="what will read the file (default: plain, every detail for a spreadsheet)",
    )
    export.add_argument(
        "--column", metavar="NAME", help="the assignment's name or id on the site; it is remembered"
    )
    export.add_argument(
        "--feedback",
        action="store_true",
        help="also write the zip that Canvas or Moodle takes, or else a folder of pages",
    )
    export.add_argument(
        "--student", dest="students", action="append", metavar="ID", help="export only this one"
    )
    export.add_argument(
        "--all", dest="in_one", action="store_true", help="one table of all of them, with a total"
    )
    export.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="default: in marks/. With --feedback, it names that",
    )

    extend = _command(commands, "extend", "course.grading.term:extend", "give a student more time")
    extend.add_argument("assignment", **assignment)
    extend.add_argument("student", metavar="STUDENT", help="their id, email address or name")
    extend.add_argument(
        "--until",
        required=True,
        metavar="TIME",
        help='like "2027-03-05 17:00", in the site\'s zone; or a day; or none',
    )

    close = _command(
        commands,
        "close-term",
        "course.grading.term:close_term",
        "move this term's work and marks to terms/NAME, and begin the next",
    )
    close.add_argument("name", metavar="NAME", help="such as 2027-spring")

    report = _command(
        commands,
        "report",
        "course.grading.commands:report",
        "see how a class did, and what to reteach",
    )
    report.add_argument("assignment", **assignment)
    report.add_argument("--out", **out)

    demo = _command(
        commands, "demo", "course.grading.demo.command:demo", "grade a small synthetic class"
    )
    demo.add_argument(
        "folder", nargs="?", type=Path, metavar="FOLDER", help="default: a new temporary folder"
    )
    demo.add_argument(
        "--example", action="store_true", help="also rewrite the course's autograded/example/"
    )
