"""Labelled controls that fit a laptop's width and work from the keyboard."""

import contextlib
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import ipywidgets as widgets

# Round numbers, about evenly spaced on a log scale.
LOG_NOTCHES = (1, 1.2, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 7, 8)


class NumberSlider(widgets.HBox, widgets.ValueWidget):
    """A slider over round numbers, and a box that takes any number between its ends.

    A stock slider moves a typed number to its nearest step, and uses more digits than it shows.
    Here `value` is always exactly the number in the box.
    """

    def __init__(self, label: str, notches: Sequence[float], value: float) -> None:
        self.description, self.notches = label, [_as_shown(notch) for notch in notches]
        self.min, self.max = self.notches[0], self.notches[-1]
        look = _look(label)
        self.handle = widgets.IntSlider(
            max=len(notches) - 1,
            readout=False,
            description=label,
            style=look["style"],
            layout={"flex": "1 1 0", "width": "auto", "min_width": "0", "margin": "0"},
        )
        beside = {"width": "64px", "margin": "0 0 0 4px"}
        self.box = widgets.Text(continuous_update=False, layout=beside)
        super().__init__([self.handle, self.box], layout=look["layout"], value=_as_shown(value))
        self.add_class("course-number")
        self._show()
        self.observe(self._show, "value")
        self.handle.observe(self._on_slide, "value")
        self.box.observe(self._on_type, "value")

    def _nearest_notch(self) -> int:
        return min(range(len(self.notches)), key=lambda at: abs(self.notches[at] - self.value))

    def _show(self, _change: Any = None) -> None:
        self.handle.value, self.box.value = self._nearest_notch(), f"{self.value:g}"

    def _on_slide(self, change: Any) -> None:
        if change.new != self._nearest_notch():
            # The picture goes to the browser first, and the box's new text after it.
            with self.box.hold_sync():
                self.value: float = self.notches[change.new]

    def _on_type(self, change: Any) -> None:
        with contextlib.suppress(ValueError):
            typed = float(change.new.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
            if not math.isnan(typed):
                self.value = _as_shown(min(max(typed, self.min), self.max))
        self._show()


def parts_of(control: widgets.Widget) -> Sequence[widgets.Widget]:
    """The widgets in it that exchange values with the browser."""
    return getattr(control, "children", [control])


def _as_shown(number: float) -> float:
    """Without the noise of arithmetic, or the sign of a negative zero."""
    return float(f"{round(number, 12):g}") + 0.0


def slider(label: str, low: float, high: float, value: float, step: float = 1) -> widgets.Widget:
    """Whole numbers if every argument is an `int`."""
    if all(isinstance(number, int) for number in (low, high, value, step)):
        return widgets.IntSlider(min=low, max=high, value=value, step=step, **_look(label))
    below_high = range(math.ceil(round((high - low) / step, 6)))
    return NumberSlider(label, [*(low + notch * step for notch in below_high), high], value)


def log_slider(label: str, low: float, high: float, value: float) -> widgets.Widget:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    notches = (_as_shown(notch * 10.0**power) for power in powers for notch in LOG_NOTCHES)
    return NumberSlider(label, [low, *(n for n in notches if low < n < high), high], value)


def steps(label: str, options: Iterable[Any], value: Any) -> widgets.Widget:
    """A slider over a few ordered values."""
    return widgets.SelectionSlider(options=list(options), value=value, **_look(label))


def menu(label: str, options: Iterable[Any], value: Any) -> widgets.Widget:
    return widgets.Dropdown(options=list(options), value=value, **_look(label))


def switch(label: str, value: bool = False) -> widgets.Widget:
    return widgets.Checkbox(value=value, indent=False, **_look(label))


def text_box(label: str, value: str) -> widgets.Widget:
    """Free text, which takes the place of two controls. The lab follows each key."""
    box = widgets.Text(value=value, **_look(label))
    box.layout.width = "582px"
    return box


def button(label: str, action: Callable[[], None]) -> widgets.Button:
    made = widgets.Button(description=label, layout={"width": "max-content"})
    made.on_click(lambda _button: action())
    return made


def _look(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "initial"},
        # Three fit across a notebook on a screen 1366 pixels wide.
        "layout": widgets.Layout(width="284px", max_width="100%", margin="1px 14px 1px 0"),
    }
