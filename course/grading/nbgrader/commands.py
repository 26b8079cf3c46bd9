"""Sending `nbgrader autograde`, `nbgrader validate` and Formgrader's button through the engine.

nbgrader has no setting for the classes behind these, and its preprocessors see a notebook too late
to mend a wrong name or a broken file. So three methods are wrapped. Each keeps nbgrader's own
behaviour unless the configuration that it was given is ours.
"""

import fnmatch
import glob
import html
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any

from nbgrader.apps import ValidateApp
from nbgrader.converters import Autograde, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.validator import Validator
from traitlets.config import Config

from course.assignments import ASSIGNMENTS, RELEASE
from course.checking.card import card_text
from course.errors import CourseError
from course.execution.preparation import prepare
from course.execution.saved_notebook import read_notebook
from course.execution.template import Template
from course.execution.trial import assignment_in
from course.execution.workers import local_workers
from course.grading import course_folder
from course.grading.pipeline import grade
from course.grading.submission import Submission


def route_through_engine(c: Config) -> None:
    c.Grading.enabled = True
    _wrap_once()


@cache
def _wrap_once() -> None:
    _wrap(Autograde, "start", _autograde)
    _wrap(Validator, "validate", _validate)
    _wrap(ValidateApp, "start", _validate_and_exit)


def _wrap(owner: type, name: str, ours: Callable[..., Any]) -> None:
    theirs = getattr(owner, name)

    @wraps(theirs)
    def method(self: Any, *arguments: Any) -> Any:
        return (ours if self.config.Grading.get("enabled") else theirs)(self, *arguments)

    setattr(owner, name, method)


def _autograde(converter: Autograde) -> None:
    # The application's own course directory holds a configuration from before ours was loaded.
    settings = converter.coursedir.trait_values(config=True)
    coursedir, log = CourseDirectory(config=converter.config, **settings), converter.log
    names = fnmatch.filter([each.id for each in ASSIGNMENTS], coursedir.assignment_id)
    try:
        if converter.config.Execute.get("enabled") is False:
            raise CourseError("--no-execute would take marks from outputs that students can edit.")
        outcomes = [
            outcome
            for name in names or [coursedir.assignment_id]
            if len(names) < 2 or course_folder.source_notebook(coursedir, name).exists()
            for outcome in grade(
                coursedir, name, force=converter.force, create_students=converter.create_student
            )
        ]
        if not outcomes:
            raise CourseError(f"Nothing has been submitted for {coursedir.assignment_id}.")
    except CourseError as error:
        log.error("%s", error)
        raise NbGraderException(str(error)) from None
    for outcome in outcomes:
        log.info("%s, %s: %s", outcome.student, outcome.assignment, outcome.status)
        for note in outcome.repairs:
            log.info("%s: %s", outcome.student, note)
        for flag in outcome.flags:
            log.warning("%s: %s", outcome.student, flag)


def _validate(validator: Validator, filename: str) -> dict[str, list[dict[str, str]]]:
    """Mark one notebook as grading would, and report in the form that nbgrader expects."""
    path, coursedir = Path(filename), CourseDirectory(config=validator.config)
    saved = read_notebook(path.read_bytes())
    assignment = assignment_in(path)
    if course_folder.source_notebook(coursedir, assignment.id).exists():
        template, secret = (
            course_folder.read_template(coursedir, assignment),
            course_folder.course_secret(coursedir),
        )
    else:
        template, secret = Template.released(assignment, RELEASE), None
    # Only a folder of the assignment's own is the notebook's to read.
    own_folder = path.absolute().parent.name == assignment.id
    files = (
        Submission.read(path.parent, assignment.id, coursedir.ignore).files if own_folder else {}
    )
    prepared = prepare(saved, files, template, secret)
    setting = course_folder.setting_for(coursedir, template)
    with local_workers(setting, jobs=1) as workers:
        run = workers.submit(prepared.job).result()
    for note in (*prepared.repairs, *prepared.flags, *run.flags):
        validator.log.warning("%s", note)

    cells_to_report = [
        {"source": f'course.check("{name}")', "raw_error": text, "error": html.escape(text)}
        for name in setting.exercises
        if (run.results[name].status == "right") == validator.invert
        if (text := card_text(run.results[name]))
    ]
    validator.complaints = getattr(validator, "complaints", 0) + len(cells_to_report)
    return {"passed" if validator.invert else "failed": cells_to_report} if cells_to_report else {}


def _validate_and_exit(app: ValidateApp) -> None:
    """nbgrader's own command exits with 0 even when tests fail."""
    if not app.extra_args:
        app.fail("Must provide path to notebook:\nnbgrader validate NOTEBOOK")
    validator = Validator(parent=app)
    for pattern in app.extra_args:
        for filename in sorted(glob.glob(pattern)) or [pattern]:  # noqa: PTH207
            try:
                validator.validate_and_print(filename)
            except (CourseError, OSError) as error:
                app.fail("%s: %s", filename, error)
    if validator.complaints:
        raise SystemExit(1)
