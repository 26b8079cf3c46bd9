"""`course check`: the marks that a saved notebook earns from a clean kernel."""

from pathlib import Path

from rich.console import Console

from course.assignments import find_assignment
from course.checking.card import card_text
from course.errors import CourseError
from course.execution.trial import assignment_in, rehearse
from course.student.workspace import existing_work_folder


def check_notebook(notebook: str) -> int:
    path = Path(notebook)
    if not path.suffix:
        path = find_assignment(notebook).notebook(existing_work_folder(None))
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    with Console().status(f"Running {path.name}, as last saved, from a clean kernel"):
        results, notes = rehearse(path, assignment_in(path).id)
    for note in notes:
        print(f"Note: {note}")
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
