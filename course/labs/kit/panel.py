"""A lab on the page: its prediction, controls, picture and sentence."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython import get_ipython

from course.errors import CourseError
from course.figures import image_tag, picture_bundle
from course.labs.kit.busy_sign import skip_busy_sign
from course.labs.kit.canvas import MIME_TYPE, Canvas
from course.labs.kit.controls import button, parts_of, switch
from course.labs.kit.keyboard import keep_keys
from course.labs.kit.lab import KEPT_RUNS, Lab, Prediction
from course.labs.kit.live import show_live
from course.support import markup

# A run that stayed up this long was looked at, and was not just passed on the way to another.
SECONDS_TO_KEEP = 0.8
SECONDS_BETWEEN_FRAMES = 0.08
# A picture is late if it shares two cores with other work, so that work waits this long for it.
SECONDS_TO_SEND = 0.02

# A menu's stock arrow is black, and so is lost on a dark theme.
STYLE = """<style>
.course-lab .widget-dropdown>select {appearance:auto; background-image:none; width:0}
.course-lab .widget-readout {min-width:56px; max-width:56px}
.course-bench .widget-html {margin:0}
.course-bench .course-note {max-width:840px!important; box-sizing:border-box}
</style>"""

open_panels: dict[str, "Panel"] = {}


def open_panel(name: str, lab: Lab[Any]) -> None:
    if name in open_panels:
        open_panels[name].stop()
    shell = get_ipython()
    panel = open_panels[name] = Panel(lab, shell.user_ns if shell else {})
    skip_busy_sign(panel.controls.values())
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
        self._first_values = {name: control.value for name, control in self.controls.items()}
        self._resetting = False
        self._kept: dict[str, Any] = {}  # Runs by their lines, oldest first.
        self.view = widgets.HTML()
        self._namespace = namespace
        self._canvas = Canvas(lab)
        self._run: Any = None
        self._whose = ""
        self._shown_at = 0.0
        self._request = 0
        self._busy = threading.Lock()
        self._worker: threading.Thread | None = None
        self._use_own = switch(f"Use my {lab.own_function}")
        self._progress = widgets.FloatProgress(
            max=1.0, style={"description_width": "60px"}, layout={"width": "170px"}
        )
        self._stop = button("Stop", self.stop)
        self.widget = self._lay_out()
        self._play(self._request)
        for control in (*self.controls.values(), self._use_own):
            control.observe(self._on_move, "value")

    def _on_move(self, change: Any) -> None:
        if self._resetting:
            return
        moved = next((name for name, each in self.controls.items() if each is change.owner), "")
        # The picture goes to the browser first, and the controls that start again after it.
        with contextlib.ExitStack() as held:
            self._resetting = True
            for name in self.lab.resets.get(moved, ()):
                for part in parts_of(self.controls[name]):
                    held.enter_context(part.hold_sync())
                self.controls[name].value = self._first_values[name]
            self._resetting = False
            self.refresh()

    def refresh(self) -> None:
        self._request += 1
        if self.lab.trains:
            self._worker = threading.Thread(target=self._play, args=[self._request], daemon=True)
            self._worker.start()
            self._worker.join(SECONDS_TO_SEND)
        else:
            self._play(self._request)
            self._look_ahead(self._request)

    def _look_ahead(self, request: int) -> None:
        settings = {name: control.value for name, control in self.controls.items()}

        def simulate_unseen() -> None:
            for change in changes:
                # A fault is reported if the student does make that move.
                with self._busy, np.errstate(all="ignore"), contextlib.suppress(Exception):
                    if request == self._request:
                        self.lab.simulate(**settings | change)

        if not self.error and (changes := self.lab.likely_next(**settings)):
            self._worker = threading.Timer(2 * SECONDS_TO_SEND, simulate_unseen)
            self._worker.daemon = True
            self._worker.start()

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
                self._keep(self._run)
            self._run, self._shown_at, self.error = None, 0.0, ""
            try:
                with self._training_sign():
                    finished = self._follow(self.lab.stages(**self._settings()), request)
                self._set_state("Finished" if finished else "Stopped")
            except Exception as error:
                self._report(error)
                self._set_state("Failed")

    @contextlib.contextmanager
    def _training_sign(self) -> Iterator[None]:
        sign = threading.Timer(SECONDS_TO_SEND, self._set_state, ["Training"])
        if self.lab.trains:
            sign.start()
        try:
            yield
        finally:
            sign.cancel()
            if sign.is_alive():
                sign.join()

    def _set_state(self, state: str) -> None:
        if self.lab.trains:
            self._stop.disabled = state != "Training"
            self._progress.description = state

    def _follow(self, stages: Iterator[tuple[float, Any]], request: int) -> bool:
        """Show a run as it goes, and say whether it got to its end."""
        for done, run in stages:
            stopped = request != self._request
            if done >= 1 or stopped or time.monotonic() - self._shown_at > SECONDS_BETWEEN_FRAMES:
                self._show(run)
                if done < 1 and not stopped:
                    time.sleep(SECONDS_TO_SEND)
                self._progress.value = done
            if stopped:
                return done >= 1
        return True

    def _settings(self) -> dict[str, Any]:
        settings = {name: control.value for name, control in self.controls.items()}
        self._whose = ""
        if self._use_own.value:
            settings["own"] = _own_function(self.lab.own_function, self._namespace)
            self._whose = f" (This used your `{self.lab.own_function}`.)"
        return settings

    def _line(self, run: Any) -> str:
        return self.lab.recall(run) + self._whose

    def _keep(self, run: Any) -> None:
        if self.lab.keeps_runs:
            line = self._line(run)
            others = [(text, old) for text, old in self._kept.items() if text != line]
            # One more than is shown, since one of them may be the run that is on the screen.
            self._kept = dict([*others[-KEPT_RUNS:], (line, run)])

    def _show(self, run: Any) -> None:
        sentence = self.lab.describe(run) + self._whose
        current = self._line(run) if self._kept else None
        lines = [line for line in reversed(self._kept) if line != current][:KEPT_RUNS]
        self.picture = self._canvas.picture(run, [self._kept[line] for line in lines])
        self.alt = f"{self.lab.alt} {sentence}"
        earlier = "".join(
            f'<div style="opacity:.75">Earlier: {markup.to_html(line)}</div>' for line in lines
        )
        self.view.value = self._picture_tag() + markup.panel(
            f'<div role="status">{markup.to_html(sentence)}</div>{earlier}'
        )
        self._run, self._shown_at = run, time.monotonic()

    def _picture_tag(self) -> str:
        return image_tag(self.picture, self.alt, "course-lab-picture", MIME_TYPE)

    def _report(self, error: Exception) -> None:
        self.error = f"This run stopped with {type(error).__name__}: {error}"
        if isinstance(error, CourseError):
            self.error = str(error)
        if self._use_own.value:
            name = self.lab.own_function
            blank = isinstance(error, NotImplementedError)
            cause = f"Your `{name}` is not written yet." if blank else self.error
            self.error = f'{cause}\nPass its check first, or untick "Use my {name}".'
        last, note = "", self.error
        if self.picture:
            last, note = self._picture_tag(), f"{note} The picture is of the last run that worked."
        self.view.value = last + markup.panel(
            f'<div role="alert">{markup.to_html(note)}</div>', markup.RED
        )

    def _forget(self) -> None:
        self.stop()
        with self._busy:
            self._kept.clear()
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
        row.append(widgets.HBox(actions))
        bench = widgets.VBox([widgets.Box(row, layout={"flex_flow": "row wrap"}), self.view])
        bench.add_class("course-bench")
        box = widgets.VBox([title, _ask(self.lab.prediction), bench])
        box.add_class("course-lab")
        return keep_keys(box)


def _own_function(name: str, namespace: dict[str, Any]) -> Callable[..., Any]:
    """The student's function, made to say so plainly if it is missing or returns nothing."""
    if name not in namespace:
        raise CourseError(f"There is no `{name}` yet. Write it, and run its cell.")

    def call(*args: Any, **options: Any) -> Any:
        result = namespace[name](*args, **options)
        if result is None:
            raise CourseError(f"Your `{name}` returned nothing. It needs a `return`.")
        return result

    return call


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
