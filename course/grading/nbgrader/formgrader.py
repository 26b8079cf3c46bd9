"""Formgrader's marking page and its saving, put in place of nbgrader's own.

These run on the server's one thread, as Formgrader's do, so none waits long for the gradebook.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from nbgrader.server_extensions.formgrader import apihandlers, handlers
from nbgrader.server_extensions.formgrader.base import BaseHandler, check_notebook_dir, check_xsrf
from nbgrader.server_extensions.formgrader.formgrader import FormgradeExtension
from nbgrader.utils import temp_attrs
from tornado import web
from tornado.escape import url_escape
from traitlets.config import Application, Config

from course.errors import CourseError
from course.grading.folder.gradebook import open_gradebook
from course.grading.folder.layout import CONFIG_FILE, course_of
from course.grading.marks.hand_marking import Change, Refusal, save
from course.grading.marks.marking_order import Place, destination, find_place
from course.grading.marks.marksheet import Marksheet
from course.grading.marks.scheme import Scheme
from course.grading.nbgrader.wrapping import Stock, instead_of
from course.grading.pages.marking import MarkingView
from course.grading.pages.rendering import render

WAIT_SECONDS = 1


def formgraders_config(handler: BaseHandler) -> Config:
    """That of the course which is open now. `formgrader?path=` changes it."""
    config: Config = handler.settings["nbgrader_formgrader"].config
    return config


def _route(owner: type, method: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Answer these requests in nbgrader's place, behind the same checks."""
    install = instead_of(owner, method, formgraders_config)
    return lambda ours: install(web.authenticated(check_xsrf(check_notebook_dir(ours))))


@instead_of(FormgradeExtension, "load_config_file")
def _reload_settings(formgrader: FormgradeExtension, stock: Stock, **options: Any) -> None:
    """nbgrader only merges, so a late penalty that is taken out of the file would stay in force."""
    for section in ("AssignLatePenalties", "LateSubmissionPlugin", "Grading"):
        formgrader.config.pop(section, None)
    formgrader.config.Grading.enabled = True
    try:
        with temp_attrs(formgrader, raise_config_file_errors=True):
            stock(**options)
            Application.load_config_file(formgrader, CONFIG_FILE, formgrader.coursedir.root)
    except Exception as error:  # The file is a program, and may raise anything.
        raise CourseError(f"{CONFIG_FILE} could not be loaded: {error!r}") from error


@_route(handlers.SubmissionHandler, "get")
def _show(handler: BaseHandler, _: Stock, submission_id: str) -> None:
    """The page or, given `go`, a redirect to another submission's."""
    base, way = f"{handler.base_url}/formgrader", handler.get_argument("go", "")
    handler.set_header("Cache-Control", "no-store")
    try:
        with _opened(handler, submission_id) as (sheet, place):
            if not way:
                handler.write(MarkingView(sheet, place).page(base))
            elif found := destination(sheet, place, way, handler.get_argument("key", "")):
                handler.redirect(f"{base}/submissions/{found.id}/")
            else:
                names = (url_escape(name, False) for name in (place.assignment, place.notebook))
                handler.redirect("/".join([base, "gradebook", *names]))
    except (CourseError, OSError) as error:
        handler.set_status(503)
        handler.write(render("unavailable.html", cause=str(error)))


@_route(handlers.SubmissionHandler, "post")
def _save(handler: BaseHandler, _: Stock, submission_id: str) -> None:
    """Save the one change in the body, if there is one, and say where the submission stands."""
    change, refusal = _change_in(handler.get_json_body()), None
    try:
        with _opened(handler, submission_id) as (sheet, place):
            try:
                if change:
                    save(sheet, place.student, change)
            except Refusal as why:
                refusal = {"kind": why.kind, "message": str(why)}
            handler.write({"refusal": refusal, "state": MarkingView(sheet, place).state()})
    except (CourseError, OSError) as error:
        handler.set_status(503)
        handler.write({"message": str(error)})


@_route(apihandlers.GradeHandler, "put")
@_route(apihandlers.CommentHandler, "put")
@_route(apihandlers.FlagSubmissionHandler, "post")
def _refuse_blind_write(*_: Any) -> None:
    raise web.HTTPError(409, "This would overwrite other markers unseen. Reload the marking page.")


@contextmanager
def _opened(handler: BaseHandler, submission_id: str) -> Iterator[tuple[Marksheet, Place]]:
    formgrader = handler.settings["nbgrader_formgrader"]
    formgrader.load_config_file()
    coursedir = course_of(formgrader)
    with open_gradebook(coursedir, WAIT_SECONDS) as gradebook:
        if place := find_place(gradebook, submission_id):
            sheet = Marksheet(coursedir, gradebook, Scheme(coursedir, place.assignment))
        if not place or place.notebook not in sheet.scheme.templates:
            raise web.HTTPError(404, "This course has no such submission.")
        yield sheet, place


def _change_in(body: Any) -> Change | None:
    match body:
        case None:
            return None
        case {
            "field": "mark" | "extra" | "comment" | "flag" as field,
            "key": str(key),
            "value": str(value),
            "seen": list(seen),
            "work": str(work),
            "out_of": int() | float() | None as out_of,
        }:
            return Change(field, key, value, [*map(str, seen)], work, out_of)
    raise web.HTTPError(400, "The request is not a change to one field.")
