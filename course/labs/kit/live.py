"""Showing a widget, with a still copy that takes its place whenever its kernel is gone.

A saved notebook keeps only a widget's number, which means nothing to the next kernel. The swap is
a style sheet in the still copy, so it needs no kernel, no script and no setting of Jupyter's.
"""

from typing import Any

import ipywidgets as widgets
from IPython.display import display

from course.support import markup

# ipywidgets marks the views whose kernel has restarted. They look alive, and drop what is typed.
ALIVE = ":not(.jupyter-widgets-disconnected)"
# JupyterLab writes "Loading widget..." or "model not found" in the output above the still copy.
HIDE_THE_DEAD = (
    ".jp-OutputArea-child:has(+ .jp-OutputArea-child .course-still)"
    f":not(:has(.course-live{ALIVE})){{display:none}}"
)


def show_live(
    widget: widgets.DOMWidget, advice: str, picture: dict[str, Any] | None = None
) -> None:
    """Display a widget. Without its kernel, a reader sees `advice`, below any `picture` bundle."""
    live, still = f"course-live-{widget.model_id}", f"course-still-{widget.model_id}"
    widget.add_class("course-live").add_class(live)
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    # Where widgets are not drawn at all, the usual text would be a page of constructor calls.
    display({markup.WIDGET_MIME_TYPE: view, "text/plain": ""}, raw=True)

    picture = picture or {}
    # A rule that looks through the whole page slows every change to it, so JupyterLab is spared.
    hide_the_still = (
        f".jp-OutputArea-child:has(.{live}{ALIVE})+.jp-OutputArea-child,"
        f"body:not([data-jp-theme-name]):has(.{live}{ALIVE}) .{still}{{display:none}}"
    )
    note = markup.note_bundle(advice, markup.GREY)
    page = (
        f'<div class="course-still {still}"><style>{HIDE_THE_DEAD}{hide_the_still}</style>'
        f"{picture.get('text/html', '')}{note['text/html']}</div>"
    )
    text = f"{picture.get('text/plain', '')}\n{note['text/plain']}".strip()
    display({**picture, "text/html": page, "text/plain": text}, raw=True)
