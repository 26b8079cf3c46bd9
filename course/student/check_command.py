"""`course check`: the marks that a saved notebook earns alone, from a clean kernel."""

import os
from pathlib import Path

from rich.console import Console

from course.assignments import choose_assignment
from course.cells import is_check, is_test, name_of
from course.checking.card import card_text
from course.checking.result import Result
from course.checking.withheld import with_withheld_note
from course.errors import CourseError
from course.execution.python.statements import statements_in
from course.execution.trial import Trial, try_notebook
from course.student.work_folder.contents import Work, work_in
from course.student.work_folder.editions import template_for
from course.student.work_folder.workspace import existing_work_folder


def check_notebook(notebook: str) -> int:
    paths = _notebooks_meant_by(notebook)
    if len(paths) == 1:
        return int(_is_failing(_check(paths[0])))
    trials = []
    for path in paths:
        print(f"{path.name}\n{'=' * len(path.name)}")
        try:
            trials.append(_check(path))
        except CourseError as error:
            print(error)
        print()
    results = [result for trial in trials for result in trial.results]
    whole = Trial(results, [answer for trial in trials for answer in trial.written], [], [], [])
    print(f"In {len(trials)} of {len(paths)} notebooks: {_summary(whole)}")
    return int(_is_failing(whole) or len(trials) < len(paths))


def _notebooks_meant_by(name: str) -> list[Path]:
    path = Path(name)
    if path.is_file():
        return [path]
    if path.suffix == ".ipynb":
        raise CourseError(f"There is no file {path}.")
    if name != path.name and (notebooks := Work(path.resolve()).notebooks):
        return notebooks
    folder = existing_work_folder(None)
    return choose_assignment(name, work_in(folder), folder).notebooks


def _is_failing(trial: Trial) -> bool:
    return any(not result.is_done for result in trial.results)


def _check(path: Path) -> Trial:
    with Console().status(f"Running {path.name}, as last saved, from a clean kernel"):
        template = template_for(path)
        trial = try_notebook(path, template)
    tests = [cell for cell in template.cells if is_test(cell) and not is_check(cell)]
    # With its hidden part gone such a test is empty, and anything would pass it.
    unseen = [name_of(cell) for cell in tests if not statements_in(cell["source"])]
    trial.results = [result for result in trial.results if result.exercise not in unseen]
    for note in trial.notes:
        print(f"Note: {note}")
    for result in trial.results:
        if exercise := template.exercises.get(result.exercise):
            result = with_withheld_note(result, exercise)
        card = card_text(result)
        is_plain = result.status in ("right", "not attempted") and not (
            result.note or result.recorded
        )
        print(card.splitlines()[0] if is_plain else card)
    for answer in trial.written:
        state = "still blank" if answer.blank else "written"
        print(f"- {answer.id}: {state}; marked by hand, out of {answer.points:g}")
    print(f"\n{_summary(trial)}")
    if unseen:
        print(f"Not counted, since all of their tests are hidden: {', '.join(unseen)}.")
    if tests:
        print("Only the tests that you can see were run. Marking may have hidden ones too.")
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
    if _is_failing(trial) and not left_behind:
        print(
            "If one of the others passes in your notebook, it relies on a cell that is unsaved or "
            "deleted. Save, then use Kernel > Restart Kernel and Run All Cells."
        )
    return trial


def _summary(trial: Trial) -> str:
    results = trial.results
    passed = sum(result.status == "right" for result in results)
    score, points = sum(r.score for r in results), sum(r.points for r in results)
    checks = f"{passed} of {len(results)} checks pass."
    if recorded := sum(result.recorded for result in results):
        done = sum(result.is_done for result in results)
        checks = (
            f"{round(recorded, 2):g} more depend on your recorded letters, which are marked after "
            f"you hand in. {done} of {len(results)} checks pass or are recorded."
        )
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
