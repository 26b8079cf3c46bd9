"""What this lesson's checks run in the notebook's process."""

import contextlib
from collections.abc import Callable, Iterator
from functools import wraps
from pathlib import PurePath
from types import ModuleType
from typing import Any


def watch_epochs(model: Any, tell: Callable[[Any, Any, Any], bool]) -> None:
    """Make `fit` tell of each epoch's weights, logs and settings, and stop if it is told to."""
    import keras

    def end_epoch(_epoch: int, logs: dict[str, float]) -> None:
        if tell(model.get_weights(), logs, watcher.params):
            model.stop_training = True

    @wraps(model.fit)  # So that a wrong argument is explained as one of Keras's.
    def watched_fit(*args: Any, callbacks: Any = None, **options: Any) -> Any:
        return fit(*args, callbacks=[watcher, *keras.tree.flatten(callbacks or [])], **options)

    watcher = keras.callbacks.LambdaCallback(on_epoch_end=end_epoch)
    fit, model.fit = model.fit, watched_fit


@contextlib.contextmanager
def without_variables(namespace: dict[str, Any]) -> Iterator[None]:
    """Hide the notebook's models, transformers and tables for the while.

    Imports, functions and plain constants stay, since they would be copied along with the code.
    """
    import keras

    hidden = {
        name: value
        for name, value in namespace.items()
        if not name.startswith("_") and (isinstance(value, keras.Layer) or not _is_code(value))
    }
    for name in hidden:
        del namespace[name]
    try:
        yield
    finally:
        namespace.update(hidden)


def _is_code(value: Any) -> bool:
    return callable(value) or isinstance(value, ModuleType) or _is_constant(value)


def _is_constant(value: Any) -> bool:
    if isinstance(value, dict):
        return all(map(_is_constant, value.values()))
    if isinstance(value, list | tuple | set):
        return all(map(_is_constant, value))
    return value is None or isinstance(value, str | int | float | PurePath)
