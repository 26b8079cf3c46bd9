"""`course demo`: a small synthetic class, from a Canvas download to the exported marks."""

import contextlib
import csv
import shutil
import tempfile
import zipfile
from pathlib import Path

import nbformat

from course.assignments import RELEASE, assignments_in
from course.errors import CourseError
from course.grading import commands
from course.grading.demo.synthetic import Effort, SyntheticClass
from course.grading.exporting import export
from course.grading.folder.layout import CONFIG_FILE
from course.grading.terminal import say

ASSIGNMENT = assignments_in()[0]
CLASS_SIZE = 16
LATE, CUT_SHORT, COPIED_A_CELL, ABSENT = "student-04", "student-05", "student-06", "student-07"
LENDER, BORROWER = "student-01", "student-08"
EXAMPLE_STUDENT = f"student-{CLASS_SIZE}"
EXAMPLE_EFFORTS: tuple[Effort, ...] = ("right", "wrong", "right")
"""The example is published, so it attempts only the first few exercises."""
EXAMPLE_README = """# A graded example

One submission from the synthetic class that `course demo` makes. No real person wrote it.
It attempts only the first three exercises, so that it gives away no other solution.

| File | What it is |
|---|---|
| `{name}.ipynb` | The notebook as grading ran it |
| `outcome.json` | Each check's result, with any repairs and flags |
| `feedback.html` | The page that the student gets |

`course demo --example` writes this folder again.
"""


def demo(folder: Path | None = None, example: bool = False) -> None:
    home = _course_with_solutions()
    if folder and folder.exists() and any(folder.iterdir()):
        raise CourseError(f"{folder} is not empty. Name a new folder for the demonstration.")
    scratch = (folder or Path(tempfile.mkdtemp(prefix="course-demo-"))).resolve()
    for step in ("source", "release"):
        shutil.copytree(home / step / ASSIGNMENT.id, scratch / step / ASSIGNMENT.id)
    shutil.copy(home / CONFIG_FILE, scratch)

    with contextlib.chdir(scratch):
        coursedir = commands.open_course()
        if Path(coursedir.root).resolve() != scratch or coursedir.root not in coursedir.db_url:
            raise CourseError(
                "Your nbgrader configuration names a course folder or a database, so the synthetic "
                "class would land in your real gradebook. Run the demo from an unchanged checkout."
            )
        _write_download(Path("submissions.zip"), Path("roster.csv"))
        say(f"A synthetic class of {CLASS_SIZE} students is in {scratch}")
        say("\n$ course grade 1 --from submissions.zip --roster roster.csv")
        commands.grade(ASSIGNMENT.id, Path("submissions.zip"), Path("roster.csv"))
        say("\n$ course export 1")
        export(ASSIGNMENT.id)
        say("\n$ course export 1 --to canvas")
        export(ASSIGNMENT.id, "canvas")
        say("\n$ course report 1")
        commands.report(ASSIGNMENT.id)

    page = Path("feedback", LATE, ASSIGNMENT.id, f"{ASSIGNMENT.id}.html")
    say(f"\nOpen these in a browser:\n  {(scratch / page).as_uri()}")
    say(f"  {(scratch / commands.MARKS_FOLDER / f'{ASSIGNMENT.id}-report.html').as_uri()}")
    say(f"To try Formgrader, run `jupyter lab` in {scratch}")
    if example:
        _publish_example(scratch, home / "autograded" / "example")


def _course_with_solutions() -> Path:
    for home in (Path.cwd(), RELEASE.parent):
        notebooks = (ASSIGNMENT.notebook(home / step) for step in ("source", "release"))
        if all(path.exists() for path in (*notebooks, home / CONFIG_FILE)):
            return home
    raise CourseError(
        f"The demo needs the solutions in source/, with release/ and {CONFIG_FILE} beside them. "
        "An installed package has no solutions. Run it from a checkout of the course's repository."
    )


def _write_download(archive: Path, roster: Path) -> None:
    """Laid out as Canvas gives them, with the accidents that every real class has."""
    made_up = SyntheticClass(*(ASSIGNMENT.notebook(Path(step)) for step in ("source", "release")))
    rows = [["Student", "ID", "SIS Login ID", "Section"]]
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as download:
        notebooks = dict(made_up.students(CLASS_SIZE))
        notebooks[BORROWER] = notebooks[LENDER]
        for number, (student, notebook) in enumerate(notebooks.items(), start=1):
            rows.append([f"Synthetic, Student {number:02}", str(100 + number), student, "Demo"])
            if student == EXAMPLE_STUDENT:
                efforts = dict(zip(made_up.code_answers, EXAMPLE_EFFORTS, strict=False))
                notebook = made_up.submission(student, efforts)
            if student == COPIED_A_CELL:
                cells = notebook.cells
                first = next(c for c in cells if c.metadata.get("nbgrader", {}).get("solution"))
                cells.insert(cells.index(first), nbformat.from_dict({**first, "id": "copied"}))
            text = nbformat.writes(notebook)
            late = "LATE_" if student == LATE else ""
            name = f"syntheticstudent{number:02}_{late}{100 + number}_{9000 + number}"
            if student != ABSENT:
                content = text[: len(text) // 2] if student == CUT_SHORT else text
                download.writestr(f"{name}_{ASSIGNMENT.id}.ipynb", content)
        download.write(ASSIGNMENT.notebook(Path("release")), "Untitled.ipynb")
    with roster.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def _publish_example(scratch: Path, target: Path) -> None:
    """No folder is named for the assignment, so nbgrader never takes `example` for a student."""
    graded = scratch / "autograded" / EXAMPLE_STUDENT
    notebook = nbformat.read(ASSIGNMENT.notebook(graded), as_version=4)
    released = nbformat.read(ASSIGNMENT.notebook(scratch / "release"), as_version=4)
    public = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell for cell in released.cells}
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        role = cell.metadata.get("nbgrader", {})
        if role.get("grade_id") and not role.get("solution"):
            cell.source = public[role["grade_id"]].source  # No mark scheme, and no hidden test.
    page = scratch / "feedback" / EXAMPLE_STUDENT / ASSIGNMENT.id / f"{ASSIGNMENT.id}.html"

    target.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, target / f"{ASSIGNMENT.id}.ipynb")
    shutil.copyfile(graded / ASSIGNMENT.id / "outcome.json", target / "outcome.json")
    shutil.copyfile(page, target / "feedback.html")
    (target / "README.md").write_text(EXAMPLE_README.format(name=ASSIGNMENT.id), encoding="utf-8")
    say(f"Rewrote {target}")
