"""Loads TensorFlow and Keras with the settings that suit small models on a laptop.

oneDNN's kernels train a CNN several times as fast. It has two faults for a learner, and neither has
a setting. It announces itself on stderr, which a notebook paints red. And a layer fused with its
ReLU turns `nan` into 0, so a gap in the data hides behind a normal-looking loss.
"""

import gc
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

SWITCH = "TF_ENABLE_ONEDNN_OPTS"
OBJECTS_BETWEEN_COLLECTIONS = 20_000
"""Importing, and tracing each model, make a great many objects that are not garbage."""


class _TensorFlowLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        import platform

        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        is_ours = SWITCH not in os.environ and platform.machine() in ("x86_64", "AMD64")
        if is_ours:
            os.environ[SWITCH] = "1"
        stderr, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, 2)
        try:
            super().exec_module(module)
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
            os.close(nowhere)
            if is_ours:  # A child process that does not import the course would get both faults.
                del os.environ[SWITCH]
        _fuse_nothing()


class _KerasLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _quicken_keras()


_LOADERS = {"tensorflow": _TensorFlowLoader, "keras": _KerasLoader}


class _Finder:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name) if name in _LOADERS else None
        if spec and spec.origin:
            spec.loader = _LOADERS[name](name, spec.origin)
        return spec


def _fuse_nothing() -> None:
    sys.modules["tensorflow"].config.optimizer.set_experimental_options({"remapping": False})


def _quicken_keras() -> None:
    from course.support.keras_shortcuts import take_shortcuts

    take_shortcuts()


def use_when_loaded() -> None:
    if hasattr(sys.modules.get("tensorflow"), "config"):
        _fuse_nothing()
    if hasattr(sys.modules.get("keras"), "Model"):
        _quicken_keras()
    # After the install's gate, which waits until the library is whole.
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder())
