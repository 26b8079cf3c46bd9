"""Widgets that practice, review and the Feynman labs share."""

from collections.abc import Callable

import ipywidgets as widgets

from course.errors import CourseError
from course.labs.kit.controls import button
from course.labs.kit.keyboard import keep_keys
from course.labs.kit.live import show_live
from course.student.study.schedule import record_review
from course.student.work_folder.progress_file import enclosing_work_folder
from course.support import markup


def show_tool(widget: widgets.Widget, advice: str) -> None:
    """Keep its keys from the notebook, and put `advice` in its place once its kernel is gone."""
    show_live(keep_keys(widget), advice)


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


def note_review(key: str, right: bool) -> str:
    """Record it, and say when it comes back. An error in a widget's callback would go unseen."""
    try:
        return record_review(enclosing_work_folder(), key, right)
    except (CourseError, OSError) as error:
        return f"This was not saved. {error}"
