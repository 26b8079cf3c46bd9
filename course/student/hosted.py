"""Finishing the install on Colab and the like, once a notebook's first cell has put the package in.

python -m course.student.hosted ASSIGNMENT
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping
from importlib.metadata import distributions, requires
from pathlib import Path

from course.edition import current_edition
from course.errors import CourseError

PACKAGE = "keras-course"
OUR_VERSIONS = ("keras", "keras-hub")
"""Marks are made with these. They are small, and the host's kernel does not rest on them."""
NEVER_REPLACED = ("ipykernel", "ipython", "ipywidgets", "matplotlib", "numpy", "pandas")
"""Not even for another library's sake: the kernel that is running has them loaded."""
UNUSED = ("alembic", "jupyterlab", "lxml", "nbgrader", "sqlalchemy")
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


def finish_install(assignment: str) -> None:
    try:
        _add_libraries()
        news = _own_copy(assignment) if current_edition() else ""
        _bring_side_files(assignment)
    except BaseException:
        # The cell does nothing where the course is, so it must not be there by half.
        subprocess.run([*PIP, "uninstall", "--yes", PACKAGE])
        raise
    print(f"The course is installed, and needs no restart.{news}")


def to_install(requirements: Iterable[str], host: Mapping[str, str]) -> list[str]:
    """What the host lacks. Its own version of anything else will do, though it may be older."""
    named = {_normal(re.split(r"[^\w.-]", line)[0]): line for line in requirements}
    return [
        line
        for name, line in named.items()
        if "extra ==" not in line and name not in UNUSED
        if name in OUR_VERSIONS or name not in host
    ]


def _add_libraries() -> None:
    # Of two copies of a library, the first on the path is the one that is imported.
    host = {_normal(each.name or ""): each.version for each in reversed([*distributions()])}
    with tempfile.TemporaryDirectory() as folder:
        kept = Path(folder, "kept.txt")
        kept.write_text("".join(f"{n}=={host[n]}\n" for n in NEVER_REPLACED if n in host))
        # pip would warn of each older library of the host's, as if the install had failed.
        install = [*PIP, "install", "--no-warn-conflicts", f"--constraint={kept}"]
        if subprocess.run([*install, *to_install(requires(PACKAGE) or (), host)]).returncode:
            raise CourseError("pip's reason is above. Run this cell again to retry.")


def _bring_side_files(assignment: str) -> None:
    """Only the notebook was uploaded. Its lesson and data must lie where its kernel works."""
    from course.assignments import RELEASE
    from course.student.work_folder.handouts import files_of
    from course.support.files import write_atomically

    for name, path in files_of(RELEASE / assignment).items():
        if path.suffix != ".ipynb" and not Path(name).exists():
            write_atomically(Path(name), path.read_bytes())


def _own_copy(assignment: str) -> str:
    """Write a numbered copy for a student who has no work folder, and say what to do with it."""
    from course.assignments import RELEASE
    from course.student.work_folder.update import fresh_copy

    if not (originals := sorted((RELEASE / assignment).glob("*.ipynb"))):
        raise CourseError(f"That edition does not have {assignment}. Use your class's newest.")
    paths = {Path(f"my-{original.name}"): original for original in originals}
    for path, original in paths.items():
        if not path.exists():
            path.write_bytes(fresh_copy(original, Path.cwd()))
    return (
        "\n\nIf there is a copy number under this notebook's title, it is yours: go on.\n"
        f"If there is none, do not work here. Your own copy is {', '.join(map(str, paths))}, among "
        "this session's files.\nOn Colab, download it from the Files pane, and open it with "
        "File > Upload notebook."
    )


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


if __name__ == "__main__":
    try:
        finish_install(*sys.argv[1:])
    except (CourseError, OSError) as error:
        sys.exit(f"The course is not installed. {error}")
