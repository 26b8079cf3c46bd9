"""`nbgrader validate` and Jupyter's Validate button, through the engine."""

import glob
import html
from pathlib import Path

from nbgrader.apps import ValidateApp
from nbgrader.coursedir import CourseDirectory
from nbgrader.validator import Validator

from course.assignments import RELEASE
from course.checking.card import card_text
from course.errors import CourseError
from course.execution.preparation import prepare
from course.execution.saved_notebook import read_notebook
from course.execution.template import Template
from course.execution.trial import assignment_in
from course.execution.workers import local_workers
from course.grading.course_folder import source_notebook
from course.grading.nbgrader.wrapping import Stock, instead_of
from course.grading.private_state import course_secret
from course.grading.settings import setting_for
from course.grading.source import read_template
from course.grading.submission import Submission


@instead_of(Validator, "validate")
def _validate(validator: Validator, _: Stock, filename: str) -> dict[str, list[dict[str, str]]]:
    """Mark one notebook as grading would, and report in the form that nbgrader expects."""
    path, coursedir = Path(filename), CourseDirectory(config=validator.config)
    saved = read_notebook(path.read_bytes())
    assignment = assignment_in(path)
    if source_notebook(coursedir, assignment.id).exists():
        template, secret = read_template(coursedir, assignment), course_secret(coursedir)
    else:
        template, secret = Template.released(assignment, RELEASE), None
    # Only a folder of the assignment's own is the notebook's to read.
    own_folder = path.absolute().parent.name == assignment.id
    files = (
        Submission.read(path.parent, assignment.id, coursedir.ignore).files if own_folder else {}
    )
    prepared = prepare(saved, files, template, secret)
    setting = setting_for(coursedir, template)
    with local_workers(setting, jobs=1) as workers:
        run = workers.submit(prepared.job).result()
    for note in (*prepared.repairs, *run.notes, *prepared.flags, *run.flags):
        validator.log.warning("%s", note)

    cells_to_report = [
        {"source": f'course.check("{name}")', "raw_error": text, "error": html.escape(text)}
        for name in setting.exercises
        if (run.results[name].status == "right") == validator.invert
        if (text := card_text(run.results[name]))
    ]
    validator.complaints = getattr(validator, "complaints", 0) + len(cells_to_report)
    return {"passed" if validator.invert else "failed": cells_to_report} if cells_to_report else {}


@instead_of(ValidateApp, "start")
def _validate_and_exit(app: ValidateApp, _: Stock) -> None:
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
