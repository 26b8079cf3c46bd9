"""`nbgrader validate` and Jupyter's Validate button, through the engine."""

import glob
import html
from pathlib import Path

from nbgrader.apps import ValidateApp
from nbgrader.coursedir import CourseDirectory
from nbgrader.validator import Validator

from course.assignments import assignments_in
from course.cells import is_check, is_test, name_of, role_of
from course.checking.card import card_text
from course.errors import CourseError
from course.execution.notebooks.recognition import original_of
from course.execution.notebooks.saved_notebook import read_notebook
from course.execution.notebooks.template import Template
from course.execution.preparing.preparation import prepare
from course.execution.workers import local_workers
from course.grading.folder.layout import source_folder
from course.grading.folder.settings import grading_setting
from course.grading.folder.submission import Submission
from course.grading.marks.scheme import Scheme
from course.grading.nbgrader.wrapping import Stock, instead_of


@instead_of(Validator, "validate")
def _validate(validator: Validator, _: Stock, filename: str) -> dict[str, list[dict[str, str]]]:
    """Mark one notebook as grading would, and report in the form that nbgrader expects."""
    path, coursedir = Path(filename), CourseDirectory(config=validator.config)
    saved = read_notebook(path.read_bytes())
    if source := original_of(saved, path, assignments_in(source_folder(coursedir))):
        scheme = Scheme(coursedir, source.parent.name)
        template, secret = scheme.templates[source.stem], scheme.secret
    else:
        template, secret = (
            Template.released(original_of(saved, path, assignments_in()) or path),
            None,
        )
    # Only a folder of the assignment's own is the notebook's to read.
    folder, files = path.absolute().parent, {}
    if folder.name == template.path.parent.name:
        files = Submission.read(folder, [path.stem], coursedir.ignore).files
    prepared = prepare(saved, files, template, secret)
    with local_workers(grading_setting(coursedir, [template]), jobs=1) as workers:
        run = workers.submit(prepared.job).result()
    for note in (*prepared.repairs, *run.notes, *prepared.flags, *run.flags):
        validator.log.warning("%s", note)

    tests = filter(is_test, template.cells)
    results = [(c, run.results[name_of(c)].out_of(role_of(c)["points"])) for c in tests]
    cells_to_report = [
        {"source": cell["source"], "raw_error": text, "error": html.escape(text)}
        for cell, result in results
        if result.is_done == validator.invert
        if (text := card_text(result if is_check(cell) else result.for_feedback()))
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
