"""`course check`: the marks that a saved notebook earns from a clean kernel."""

from pathlib import Path

from rich.console import Console

from course.assignments import ASSIGNMENTS, Assignment, find_assignment
from course.checking.card import card_text
from course.errors import CourseError
from course.exercises import exercises_of
from course.grading.pipeline import rehearse
from course.workspace import existing_work_folder


def check_notebook(notebook: str) -> int:
    path = Path(notebook)
    if not path.suffix:
        path = find_assignment(notebook).notebook(existing_work_folder(None))
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    with Console().status(f"Running {path.name}, as last saved, from a clean kernel"):
        results, repairs = rehearse(path, _assignment_in(path).id)
    for repair in repairs:
        print(f"Repaired for this run: {repair}")
    for result in results:
        card = card_text(result)
        print(card.splitlines()[0] if result.status in ("right", "not attempted") else card)
    passed = sum(result.status == "right" for result in results)
    score, points = sum(r.score for r in results), sum(r.points for r in results)
    print(f"\n{score} of {points} points; {passed} of {len(results)} checks pass.")
    if passed < len(results):
        print(
            "If one of the others passes in your notebook, it relies on a cell that is unsaved, "
            "deleted or further down. Save, then use Kernel > Restart Kernel and Run All Cells."
        )
    return int(passed < len(results))


def _assignment_in(path: Path) -> Assignment:
    """Go by the checks that the notebook calls, since students rename their files."""
    content = path.read_bytes()

    def evidence(assignment: Assignment) -> int:
        calls = sum(f'check(\\"{e.id}\\")'.encode() in content for e in exercises_of(assignment))
        return calls + (assignment.id in path.name)

    assignment = max(ASSIGNMENTS, key=evidence)
    if not evidence(assignment):
        raise CourseError(f"{path} is not one of the course's notebooks: it holds no check.")
    return assignment
