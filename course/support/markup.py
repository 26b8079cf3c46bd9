"""Turning the course's messages, plain text with `backticks` around code, into safe HTML."""

import html
import re

BLUE, GREEN, ORANGE, RED, GREY = "#1f77b4", "#2e8b57", "#d98200", "#d1453b", "#808080"
WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"


def to_html(text: str) -> str:
    escaped = html.escape(text).replace("\n", "<br>")
    return re.sub(r"`([^`]+)`", r'<code style="white-space:pre-wrap">\1</code>', escaped)


def panel(body: str, colour: str = BLUE, kind: str = "course-note") -> str:
    """A tinted box. The tint is translucent and the text inherits, so it suits any theme."""
    return (
        f'<div class="{kind} mathjax_ignore" style="border-left:5px solid {colour};'
        f"background:{colour}1a;border-radius:4px;padding:8px 12px;max-width:56em;"
        f'line-height:1.5;overflow-wrap:anywhere">{body}</div>'
    )


def note_bundle(text: str, colour: str = BLUE) -> dict[str, str]:
    """A message as a MIME bundle: a box in a notebook, plain text elsewhere."""
    return {"text/html": panel(to_html(text), colour), "text/plain": text.replace("`", "")}
