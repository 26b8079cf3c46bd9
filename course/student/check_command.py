"""`course check`: the marks that a saved notebook earns alone, from a clean kernel."""

import json
import os
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from rich.console import Console

from course.assignments import choose_assignment
from course.cells import is_check, is_test, name_of
from course.checking.card import card_text
from course.checking.result import Result
from course.checking.withheld import with_withheld_note
from course.errors import CourseError
from course.execution.python.statements import statements_in
from course.execution.trial import WrittenAnswer, try_notebook
from course.student.work_folder.contents import Work, work_in
from course.student.work_folder.editions import template_for
from course.student.work_folder.workspace import existing_work_folder


@dataclass
class Report:
    """What checking one notebook found."""

    notebook: str
    results: list[Result] = field(default_factory=list)
    written: list[WrittenAnswer] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was repaired, or had to be stopped."""
    advice: list[str] = field(default_factory=list)
    left_behind: list[str] = field(default_factory=list)
    """The student's own files that it needs, and that an upload would not bring."""
    error: str = ""
    """Why it could not be run."""

    @property
    def is_failing(self) -> bool:
        return bool(self.error) or any(not result.is_done for result in self.results)

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Report":
        results = [Result.from_record(each) for each in record["results"]]
        written = [WrittenAnswer(**each) for each in record["written"]]
        return replace(cls(**record), results=results, written=written)


def check_notebook(notebook: str, as_json: bool = False) -> int:
    paths, reports = _notebooks_meant_by(notebook), []
    if len(paths) == 1 and not as_json:
        _print(report := _check(paths[0]))
        return int(report.is_failing)
    for path in paths:
        try:
            reports.append(_check(path))
        except CourseError as error:
            reports.append(Report(path.name, error=str(error)))
        if not as_json:
            print(f"{path.name}\n{'=' * len(path.name)}")
            _print(reports[-1])
            print()
    if as_json:
        print(json.dumps([asdict(report) for report in reports]))
    else:
        ran = sum(not report.error for report in reports)
        print(f"In {ran} of {len(paths)} notebooks: {summary_of(reports)}")
    return int(any(report.is_failing for report in reports))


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


def _check(path: Path) -> Report:
    with Console(stderr=True).status(f"Running {path.name}, as last saved, from a clean kernel"):
        template = template_for(path)
        trial = try_notebook(path, template)
    tests = [cell for cell in template.cells if is_test(cell) and not is_check(cell)]
    # With its hidden part gone such a test is empty, and anything would pass it.
    unseen = [name_of(cell) for cell in tests if not statements_in(cell["source"])]
    report = Report(path.name, written=trial.written, notes=trial.notes)
    for result in trial.results:
        if exercise := template.exercises.get(result.exercise):
            result = with_withheld_note(result, exercise)
        if result.exercise not in unseen:
            report.results.append(result)
    say = report.advice.append
    if unseen:
        say(f"Not counted, since all of their tests are hidden: {', '.join(unseen)}.")
    if tests:
        say("Only the tests that you can see were run. Marking may have hidden ones too.")
    if trial.not_in_copy:
        say(
            f"Not counted, since your copy is older than they are: {', '.join(trial.not_in_copy)}. "
            "To add them, choose Update on the home page, or run `course start`. Your work is kept."
        )
    report.left_behind = [*_left_behind(report.results, path.parent), *trial.own_paths]
    for name in report.left_behind:
        say(
            f"Your notebook uses {name}, which uploading the notebook would leave behind. Copy "
            "what you need from it into a cell, and delete the line that imports or opens it."
        )
    if report.is_failing and not report.left_behind:
        say(
            "If a check passes in your notebook but not here, it relies on a cell that is unsaved "
            "or deleted. Save, then use Kernel > Restart Kernel and Run All Cells."
        )
    return report


def needs_no_card(result: Result) -> bool:
    """Whether its headline says all that there is to say."""
    return result.status in ("right", "not attempted") and not (result.note or result.recorded)


def _print(report: Report) -> None:
    if report.error:
        print(report.error)
        return
    for note in report.notes:
        print(f"Note: {note}")
    for result in report.results:
        card = card_text(result)
        print(card.splitlines()[0] if needs_no_card(result) else card)
    for answer in report.written:
        state = "still blank" if answer.blank else "written"
        print(f"- {answer.id}: {state}; marked by hand, out of {answer.points:g}")
    print("", summary_of([report]), *report.advice, sep="\n")


def summary_of(reports: list[Report]) -> str:
    """Blank written answers come first, or a full score from the checks would read as finished."""
    results = [result for report in reports for result in report.results]
    written = [answer for report in reports for answer in report.written]
    passed = sum(result.status == "right" for result in results)
    score, points = sum(r.score for r in results), sum(r.points for r in results)
    checks = f"{passed} of {len(results)} checks pass."
    if recorded := sum(result.recorded for result in results):
        done = sum(result.is_done for result in results)
        checks = (
            f"{round(recorded, 2):g} more depend on your recorded letters, which are marked after "
            f"you hand in. {done} of {len(results)} checks pass or are recorded."
        )
    if not written:
        return f"{round(score, 2):g} of {points:g} points; {checks}"
    by_hand = sum(answer.points for answer in written)
    blank = [answer.points for answer in written if answer.blank]
    unfinished = (
        f"Not finished: {len(blank)} of {len(written)} written answers are blank, which leaves "
        f"{sum(blank):g} points unearned. "
    )
    return (
        f"{unfinished if blank else ''}{round(score, 2):g} of the {points:g} points that checks "
        f"give; {checks} The other {by_hand:g} of the {points + by_hand:g} are marked by hand."
    )


def _left_behind(results: list[Result], folder: Path) -> list[str]:
    """The files beside the notebook that an answer looked for, and did not find."""
    paths = []
    for result in results:
        if result.missing:
            module = result.missing.replace(".", "/")
            paths += [f"{module}.py", result.missing]
    return [path for path in dict.fromkeys(paths) if os.path.lexists(folder / path)]
