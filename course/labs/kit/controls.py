"""Labelled controls that fit a laptop's width and work from the keyboard."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as widgets


def slider(label: str, low: float, high: float, value: float, step: float = 1) -> widgets.Widget:
    """Whole numbers if every argument is an `int`."""
    whole = all(isinstance(number, int) for number in (low, high, value, step))
    kind = widgets.IntSlider if whole else widgets.FloatSlider
    return kind(min=low, max=high, value=value, step=step, **_look(label))


def log_slider(label: str, low: float, high: float, value: float) -> widgets.Widget:
    return widgets.FloatLogSlider(
        min=math.log10(low),
        max=math.log10(high),
        value=value,
        step=0.05,
        readout_format=".3g",
        **_look(label),
    )


def steps(label: str, options: Iterable[Any], value: Any) -> widgets.Widget:
    """A slider over a few ordered values."""
    return widgets.SelectionSlider(options=list(options), value=value, **_look(label))


def menu(label: str, options: Iterable[Any], value: Any) -> widgets.Widget:
    return widgets.Dropdown(options=list(options), value=value, **_look(label))


def switch(label: str, value: bool = False) -> widgets.Widget:
    return widgets.Checkbox(value=value, indent=False, **_look(label))


def button(label: str, action: Callable[[], None]) -> widgets.Button:
    made = widgets.Button(description=label, layout={"width": "max-content"})
    made.on_click(lambda _button: action())
    return made


def _look(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "initial"},
        "layout": widgets.Layout(width="340px", max_width="100%", margin="2px 24px 2px 0"),
    }
