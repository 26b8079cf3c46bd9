"""Putting back a library's function that has been given a value, as by `np.random.seed = 42`.

Left so, it would break every later cell, check and lab that calls it, until a restart.
"""

import sys
from typing import Any

WATCHED = {
    "numpy": "np",
    "numpy.random": "np.random",
    "random": "random",
    "math": "math",
    "matplotlib.pyplot": "plt",
    "keras.utils": "keras.utils",
    "tensorflow.random": "tf.random",
}
"""Each module, and how a notebook writes it."""

_functions: dict[str, dict[str, Any]] = {}


def put_back() -> list[str]:
    """Restore what has been overwritten since the last call, and name it."""
    restored = []
    for module, written in WATCHED.items():
        if loaded := sys.modules.get(module):
            now, before = vars(loaded), _functions.get(module, {})
            for name in [name for name in before if not callable(now.get(name))]:
                now[name] = before[name]
                restored.append(f"{written}.{name}")
            if not before:
                public = (name for name in list(now) if not name.startswith("_"))
                _functions[module] = {name: now[name] for name in public if callable(now[name])}
    return restored
