"""`course new`: a copy of the example assignment, under a name of the instructor's own."""

import re
import tempfile
from pathlib import Path

from course.assignments import assignments_in
from course.errors import CourseError
from course.grading.folder.layout import CONFIG_FILE, load_course, source_folder
from course.student.work_folder.course_folders import enclosing_course_folder
from course.student.work_folder.handouts import NOT_ASSIGNMENTS, files_of
from course.student.work_folder.progress_file import enclosing_work_folder
from course.support.files import write_atomically

EXAMPLE = Path(__file__).with_name("my-assignment")
"""Its name stands for the new one, in its files and in theirs."""
COURSE_FILES = Path(__file__).with_name("course_folder")
# Cell ids are made from the name, and nbformat allows them 64 of these characters.
USABLE_NAME = re.compile(r"(?=.*[A-Za-z])[A-Za-z0-9][A-Za-z0-9_-]{0,39}")
WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")

NEXT_STEPS = """\
Made {folder}. Edit its notebook in `jupyter lab`, and its checks in lesson.py. Then:

  course verify {name}
  nbgrader generate_assignment {name} --force

Hand out {release}/{name}/. Students take it with `course start --from FOLDER`."""


def new(name: str) -> None:
    root = Path.cwd()
    _require_usable(name)
    if work_folder := enclosing_work_folder():
        raise CourseError(f"{work_folder} is a student's work folder. Keep solutions out of it.")
    if (above := enclosing_course_folder(root)) not in (None, root):
        raise CourseError(f"Run this from the course folder: {above}")
    if not (root / CONFIG_FILE).exists():
        _make_course_folder(root)
    coursedir = load_course(root)
    source = source_folder(coursedir)
    source.mkdir(parents=True, exist_ok=True)
    # Windows and macOS would take two spellings for one folder.
    if taken := [each for each in source.iterdir() if each.name.lower() == name.lower()]:
        raise CourseError(f"{taken[0]} already exists. Choose another name.")
    with tempfile.TemporaryDirectory(prefix=".new-", dir=source) as scratch:
        for file, path in files_of(EXAMPLE).items():
            content = path.read_bytes().replace(EXAMPLE.name.encode(), name.encode())
            write_atomically(Path(scratch, name, file.replace(EXAMPLE.name, name)), content)
        Path(scratch, name).rename(source / name)
    shown = source.relative_to(root) if source.is_relative_to(root) else source
    print(NEXT_STEPS.format(folder=shown / name, name=name, release=coursedir.release_directory))
    if not coursedir.config.Grading.get("enabled"):
        print(
            f"\nFirst add these lines to the end of {CONFIG_FILE}:\n\n"
            "  from course.grading.config import configure\n  configure(c)"
        )


def _require_usable(name: str) -> None:
    if not USABLE_NAME.fullmatch(name):
        raise CourseError(
            f"{name!r} cannot name an assignment. Use up to 40 of a-z, A-Z, 0-9, - and _, as in "
            "07-dropout. Include a letter, and start with a letter or a digit."
        )
    if WINDOWS_DEVICE.fullmatch(name.lower()):
        raise CourseError(f"Windows allows no folder called {name}. Choose another name.")
    if name.lower() in {*NOT_ASSIGNMENTS, *(each.id.lower() for each in assignments_in())}:
        raise CourseError(f"{name} already exists in students' work folders. Choose another name.")


def _make_course_folder(root: Path) -> None:
    """Any .gitignore that is there keeps its lines, and gains those that it lacks."""
    ignore = root / ".gitignore"
    theirs = ignore.read_bytes() if ignore.exists() else b""
    ours = (COURSE_FILES / "gitignore").read_bytes().splitlines()
    if lacking := [line for line in ours if line not in theirs.splitlines()]:
        with ignore.open("ab") as file:
            file.write(b"\n" * bool(theirs) + b"\n".join(lacking) + b"\n")
    write_atomically(root / CONFIG_FILE, (COURSE_FILES / CONFIG_FILE).read_bytes())
    print(f"Made {CONFIG_FILE}, and had .gitignore keep students' work out of git.")
