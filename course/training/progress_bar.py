"""One self-updating line in place of the line that `fit` prints for every epoch."""

import html
import time
from typing import Any

import keras
from IPython import get_ipython
from IPython.display import display

SECONDS_BETWEEN_UPDATES = 0.2


class EpochProgress(keras.callbacks.Callback):
    """Use as `model.fit(..., verbose=0, callbacks=[EpochProgress()])`. Silent outside a kernel."""

    def __init__(self, label: str = "") -> None:
        super().__init__()
        self.label = label

    def on_train_begin(self, logs: Any = None) -> None:
        self._epochs_done = 0
        self._figures = ""
        self._started = self._shown_at = time.monotonic()
        in_kernel = hasattr(get_ipython(), "kernel")
        self._line = display(self._bundle(), raw=True, display_id=True) if in_kernel else None

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self._epochs_done = epoch + 1
        self._figures = "".join(
            f" · {name} {float(value):.4g}"
            for name, value in (logs or {}).items()
            if not getattr(value, "shape", ())
        )
        if time.monotonic() - self._shown_at >= SECONDS_BETWEEN_UPDATES:
            self._update()

    def on_train_end(self, logs: Any = None) -> None:
        self._update(" (stopped early)" if self._epochs_done < self.params["epochs"] else "")

    def _update(self, ending: str = "") -> None:
        self._shown_at = time.monotonic()
        if self._line is not None:
            self._line.update(self._bundle(ending), raw=True)

    def _bundle(self, ending: str = "") -> dict[str, str]:
        done, limit = self._epochs_done, self.params["epochs"]
        start = f"{self.label}: epoch" if self.label else "Epoch"
        seconds = self._shown_at - self._started
        text = f"{start} {done} of {limit}{ending} · {seconds:.1f} s{self._figures}"
        bar = f'<progress aria-label="Epochs done" value="{done}" max="{limit}"></progress>'
        return {
            "text/html": f'<div class="mathjax_ignore">{bar} {html.escape(text)}</div>',
            "text/plain": text,
        }
