"""A result as the student sees it."""

from typing import Any

from IPython import get_ipython
from IPython.display import display

from course.checking.result import RECORD_MIME_TYPE, Result, Status
from course.support import markup

LOOKS: dict[Status, tuple[str, str]] = {
    "not attempted": ("○", markup.GREY),
    "crashed": ("!", markup.RED),
    "wrong": ("✗", markup.RED),
    "partly right": ("◐", markup.ORANGE),
    "recorded": ("◇", markup.BLUE),
    "right": ("✓", markup.GREEN),
}


def card_text(result: Result) -> str:
    rows = [f"  {label:<9} {text}".replace("\n", "\n" + " " * 12) for label, text in _rows(result)]
    return "\n".join([_headline(result), *rows]).replace("`", "")


def card_html(result: Result) -> str:
    rows = "".join(
        '<div style="display:flex;margin-top:3px">'
        f'<b style="flex:0 0 6em;opacity:.75">{label}</b>'
        f'<div style="min-width:0">{markup.to_html(text)}</div></div>'
        for label, text in _rows(result)
    )
    headline = f"<strong>{markup.to_html(_headline(result))}</strong>"
    return markup.panel(headline + rows, LOOKS[result.status][1], "course-card")


def card_bundle(result: Result) -> dict[str, Any]:
    return {
        "text/html": card_html(result),
        "text/plain": card_text(result),
        RECORD_MIME_TYPE: result.to_record(),
    }


def show(bundle: dict[str, Any]) -> None:
    """Display a card or a note in a notebook, and print it elsewhere."""
    if get_ipython() is None:
        print(bundle["text/plain"])
    else:
        display(bundle, raw=True)


def _headline(result: Result) -> str:
    points = f"{round(result.score, 2):g} of {_points(result.points)}"
    if result.recorded == result.points > 0:
        points = f"{_points(result.points)} to be marked"
    elif result.recorded:
        points += f", with {round(result.recorded, 2):g} to be marked"
    if result.status == "not attempted" and result.measured:
        return f"{LOOKS[result.status][0]} {result.title}: measured, but not marked"
    return f"{LOOKS[result.status][0]} {result.title}: {result.status}, {points}"


def _points(number: float) -> str:
    return f"{number:g} point{'s' * (number != 1)}"


def _recorded(result: Result) -> str:
    letters = ", ".join(f'`{name} = "{letter}"`' for name, letter in result.letters.items())
    return f"{letters}. Your feedback will say what is right." if result.recorded else ""


def _rows(result: Result) -> list[tuple[str, str]]:
    parts = ""
    if result.status in ("partly right", "recorded"):
        parts = " · ".join(f"{'✓' if passed else '✗'} {name}" for name, passed in result.parts)
    rows = [
        ("Parts", parts),
        ("Measured", result.measured),
        ("Tried", result.tried),
        ("Got", result.got),
        ("Likely", result.likely),
        ("Next", result.next_step),
        ("Recorded", _recorded(result)),
        ("Note", result.note),
    ]
    return [(label, text) for label, text in rows if text]
