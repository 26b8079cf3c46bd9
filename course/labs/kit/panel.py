"""A lab on the page: its prediction, controls, picture and sentence."""

import math
import threading
import time
from collections import deque
from collections.abc import Iterator
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython import get_ipython

from course.figures import image_tag, picture_bundle
from course.labs.kit.canvas import MIME_TYPE, Canvas
from course.labs.kit.controls import button, switch
from course.labs.kit.keyboard import keep_keys
from course.labs.kit.lab import KEPT_RUNS, Lab, Prediction
from course.labs.kit.live import show_live
from course.support import markup

# A run that stayed up this long was looked at, and was not just passed on the way to another.
SECONDS_TO_KEEP = 0.8
SECONDS_BETWEEN_FRAMES = 0.08

# A menu's stock arrow is black, and so is lost on a dark theme.
STYLE = "<style>.course-lab .widget-dropdown>select{appearance:auto;background-image:none}</style>"

open_panels: dict[str, "Panel"] = {}


def open_panel(name: str, lab: Lab[Any]) -> None:
    if name in open_panels:
        open_panels[name].stop()
    shell = get_ipython()
    panel = open_panels[name] = Panel(lab, shell.user_ns if shell else {})
    still = picture_bundle(panel.picture, panel.alt, "course-lab-still", MIME_TYPE)
    advice = f'The lab "{lab.title}" is not running. Run this cell to use it.'
    show_live(panel.widget, advice, still if panel.picture else None)


class Panel:
    """Runs a lab when a control moves.

    Redraws cannot queue up. The browser sends a control's next value only once the kernel has
    finished with the last, and a training run gives way to a newer one at its next stage.
    """

    def __init__(self, lab: Lab[Any], namespace: dict[str, Any]) -> None:
        self.lab = lab
        self.controls = dict(lab.controls())
        self.picture, self.alt, self.error = b"", "", ""
        self.earlier: deque[Any] = deque(maxlen=KEPT_RUNS if lab.keeps_runs else 0)
        self.view = widgets.HTML()
        self._namespace = namespace
        self._canvas = Canvas(lab)
        self._run: Any = None
        self._shown_at = 0.0
        self._request = 0
        self._busy = threading.Lock()
        self._worker: threading.Thread | None = None
        self._use_own = switch(f"Use my {lab.own_function}")
        self._progress = widgets.FloatProgress(max=1.0, description="Training")
        self._stop = button("Stop", self.stop)
        self.widget = self._lay_out()
        self._play(self._request)
        for control in (*self.controls.values(), self._use_own):
            control.observe(self._on_move, "value")

    def _on_move(self, change: Any) -> None:
        # As it first draws a slider, the browser sends the value back with rounding noise.
        if not (isinstance(change.new, float) and math.isclose(change.old, change.new)):
            self.refresh()

    def refresh(self) -> None:
        self._request += 1
        if self.lab.trains:
            self._worker = threading.Thread(target=self._play, args=[self._request], daemon=True)
            self._worker.start()
        else:
            self._play(self._request)

    def stop(self) -> None:
        self._request += 1

    def wait(self) -> None:
        """Return once the latest run has finished or stopped."""
        if self._worker:
            self._worker.join()

    def _play(self, request: int) -> None:
        # Students push controls until the numbers overflow; the sentence reports that, not NumPy.
        with self._busy, np.errstate(all="ignore"):
            if request != self._request:
                return
            if self._run is not None and time.monotonic() - self._shown_at >= SECONDS_TO_KEEP:
                self.earlier.appendleft(self._run)
            self._run, self._shown_at, self.error = None, 0.0, ""
            self._stop.disabled = not self.lab.trains
            try:
                self._follow(self.lab.stages(**self._settings()), request)
            except Exception as error:
                self._report(error)
            finally:
                self._stop.disabled = True

    def _follow(self, stages: Iterator[tuple[float, Any]], request: int) -> None:
        for done, run in stages:
            stopped = request != self._request
            if done >= 1 or stopped or time.monotonic() - self._shown_at > SECONDS_BETWEEN_FRAMES:
                self._show(run)
                self._progress.value = done
            if stopped:
                return

    def _settings(self) -> dict[str, Any]:
        settings = {name: control.value for name, control in self.controls.items()}
        if self._use_own.value:
            if self.lab.own_function not in self._namespace:
                raise NotImplementedError
            settings["own"] = self._namespace[self.lab.own_function]
        return settings

    def _show(self, run: Any) -> None:
        sentence = self.lab.describe(run)
        self.picture = self._canvas.picture(run, list(self.earlier))
        self.alt = f"{self.lab.alt} {sentence}"
        earlier = "".join(
            f'<div style="opacity:.75">Earlier: {markup.to_html(self.lab.describe(old))}</div>'
            for old in self.earlier
        )
        self.view.value = self._picture_tag() + markup.panel(
            f'<div role="status">{markup.to_html(sentence)}</div>{earlier}'
        )
        self._run, self._shown_at = run, time.monotonic()

    def _picture_tag(self) -> str:
        return image_tag(self.picture, self.alt, "course-lab-picture", MIME_TYPE)

    def _report(self, error: Exception) -> None:
        self.error = f"This run stopped with {type(error).__name__}: {error}"
        if self._use_own.value:
            name = self.lab.own_function
            blank = isinstance(error, NotImplementedError)
            cause = f"Your `{name}` is not written yet." if blank else self.error
            self.error = f'{cause}\nPass its check first, or untick "Use my {name}".'
        last = self._picture_tag() if self.picture else ""
        self.view.value = last + markup.panel(markup.to_html(self.error), markup.RED)

    def _forget(self) -> None:
        self.stop()
        with self._busy:
            self.earlier.clear()
            if self._run is not None:
                self._show(self._run)

    def _lay_out(self) -> widgets.Widget:
        row = list(self.controls.values())
        if self.lab.own_function:
            row.append(self._use_own)
        actions = []
        if self.lab.trains:
            actions += [self._progress, self._stop, button("Run again", self.refresh)]
        if self.lab.keeps_runs:
            actions.append(button("Clear earlier runs", self._forget))
        title = widgets.HTML(f"{STYLE}<strong>Lab: {markup.to_html(self.lab.title)}</strong>")
        rows = [widgets.Box(items, layout={"flex_flow": "row wrap"}) for items in (row, actions)]
        box = widgets.VBox([title, _ask(self.lab.prediction), *rows, self.view])
        box.add_class("course-lab")
        return keep_keys(box)


def _ask(prediction: Prediction) -> widgets.Widget:
    question = markup.panel(
        f"<b>Predict first.</b> {markup.to_html(prediction.question)}", markup.ORANGE
    )
    options = widgets.RadioButtons(options=prediction.options, value=None, layout={"width": "auto"})
    reply = widgets.HTML()

    def on_choice(_change: Any) -> None:
        reply.value = markup.panel(
            f"<b>Now test it.</b> {markup.to_html(prediction.test)}<details><summary>Then open "
            f"the explanation</summary>{markup.to_html(prediction.answer)}</details>",
            markup.ORANGE,
        )

    options.observe(on_choice, "value")
    return widgets.VBox([widgets.HTML(question), options, reply])
