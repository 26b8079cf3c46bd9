"""Keeps JupyterLab from announcing a busy kernel at each move of a lab's control.

At that message it swaps the tab's icon and lays out its toolbar again, and it undoes both a moment
later. That takes the browser longer than showing the new picture, which has to wait behind it.
The closing "idle" is still sent: it is what lets the browser send the control's next value.
"""

from collections.abc import Iterable
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython

from course.labs.kit.controls import parts_of

_controls: set[str] = set()


def skip_busy_sign(controls: Iterable[widgets.Widget]) -> None:
    # ipykernel has no setting for this. Any other kernel is left as it is.
    kernel: Any = getattr(get_ipython(), "kernel", None)
    if not (hasattr(kernel, "_publish_status") and hasattr(kernel, "get_parent")):
        return
    if not _controls:
        publish = kernel._publish_status

        def publish_status(status: str, channel: str, *args: Any, **options: Any) -> None:
            request = kernel.get_parent(channel).get("content", {})
            if status != "busy" or request.get("comm_id") not in _controls:
                publish(status, channel, *args, **options)

        kernel._publish_status = publish_status
    for control in controls:
        _controls.update(part.model_id for part in parts_of(control))
