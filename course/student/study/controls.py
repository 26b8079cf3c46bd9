"""Widgets that practice, review and the Feynman labs share."""

from collections.abc import Callable

import ipywidgets as widgets

from course.labs.kit.controls import button
from course.support import markup


def text(message: str) -> widgets.HTML:
    return widgets.HTML(
        f'<div style="line-height:1.5;max-width:56em">{markup.to_html(message)}</div>'
    )


def say(view: widgets.HTML, message: str, colour: str = markup.BLUE) -> None:
    view.value = markup.panel(f'<div role="status">{markup.to_html(message)}</div>', colour)


def writing_box(label: str, value: str = "") -> widgets.Textarea:
    layout = {"width": "98%", "max_width": "56em"}
    return widgets.Textarea(value, placeholder=label, tooltip=label, rows=2, layout=layout)


def reveal_after(
    attempt: widgets.Widget, label: str, answer: Callable[[], str]
) -> list[widgets.Widget]:
    """A button that shows the answer, but only once something has been written in `attempt`."""
    view = widgets.HTML()

    def reveal() -> None:
        if attempt.value.strip():
            say(view, answer())
        else:
            say(view, "Write your own attempt first. A guess is enough.", markup.ORANGE)

    return [button(label, reveal), view]
