"""`course check`: the marks that a saved notebook earns alone, from a clean kernel."""

import os
from pathlib import Path

from rich.console import Console

from course.assignments import assignments_in, find_assignment
from course.checking.card import card_text
from course.checking.result import Result
from course.errors import CourseError
from course.execution.recognition import original_of
from course.execution.saved_notebook import read_notebook
from course.execution.template import Template
from course.execution.trial import Trial, try_notebook
from course.student.workspace import existing_work_folder


def check_notebook(notebook: str) -> int:
    path = Path(notebook)
    if not path.suffix:
        path = find_assignment(notebook).notebook(existing_work_folder(None))
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    with Console().status(f"Running {path.name}, as last saved, from a clean kernel"):
        trial = try_notebook(path, template_for(path))
    for note in trial.notes:
        print(f"Note: {note}")
    for result in trial.results:
        card = card_text(result)
        is_plain = result.status in ("right", "not attempted") and not result.note
        print(card.splitlines()[0] if is_plain else card)
    for answer in trial.written:
        state = "still blank" if answer.blank else "written"
        print(f"- {answer.id}: {state}; marked by hand, out of {answer.points:g}")
    print(f"\n{_summary(trial)}")
    if trial.not_in_copy:
        print(
            f"Not counted, since your copy is older than they are: {', '.join(trial.not_in_copy)}. "
            "Run `course start` to add them; it keeps your work."
        )
    left_behind = [*_left_behind(trial.results, path.parent), *trial.own_paths]
    for name in left_behind:
        print(
            f"Your notebook uses {name}, which uploading the notebook would leave behind. Copy "
            "what you need from it into a cell, and delete the line that imports or opens it."
        )
    failing = any(result.status != "right" for result in trial.results)
    if failing and not left_behind:
        print(
            "If one of the others passes in your notebook, it relies on a cell that is unsaved or "
            "deleted. Save, then use Kernel > Restart Kernel and Run All Cells."
        )
    return int(failing)


def template_for(notebook: Path) -> Template:
    """The released notebook that this one is a copy of."""
    original = original_of(read_notebook(notebook.read_bytes()), notebook, assignments_in())
    if original is None:
        raise CourseError(f"{notebook} is not one of the course's notebooks: it holds no check.")
    return Template.released(original)


def _summary(trial: Trial) -> str:
    results = trial.results
    passed = sum(result.status == "right" for result in results)
    score, points = sum(r.score for r in results), sum(r.points for r in results)
    checks = f"{passed} of {len(results)} checks pass."
    if not trial.written:
        return f"{round(score, 2):g} of {points:g} points; {checks}"
    by_hand = sum(answer.points for answer in trial.written)
    blank = sum(answer.blank for answer in trial.written)
    return (
        f"{round(score, 2):g} of the {points:g} points that checks give; {checks} "
        f"The other {by_hand:g} of the {points + by_hand:g} are marked by hand"
        + (f", and {blank} of {len(trial.written)} written answers are blank." if blank else ".")
    )


def _left_behind(results: list[Result], folder: Path) -> list[str]:
    """The files beside the notebook that an answer looked for, and did not find."""
    paths = []
    for result in results:
        if result.missing:
            module = result.missing.replace(".", "/")
            paths += [f"{module}.py", result.missing]
    return [path for path in dict.fromkeys(paths) if os.path.lexists(folder / path)]
