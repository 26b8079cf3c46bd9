"""Noticing, and undoing, changes to the checker and to the libraries that it relies on."""

import dataclasses
import sys
from collections.abc import Callable
from functools import partial
from itertools import compress
from operator import call, is_not, setitem
from types import FunctionType, ModuleType
from typing import Any

# Some of these may be the very thing that was patched, so this module keeps its own.
from builtins import getattr, len, list, map, range, setattr  # isort: skip # noqa: UP029

ORACLES = ("numpy", "scipy", "sklearn", "pandas", "keras", "sacrebleu")
OTHER_MODULES = (
    "builtins",
    "contextlib",
    "copy",
    "dataclasses",
    "inspect",
    "json",
    "math",
    "random",
    "numpy._core.numeric",
    "numpy._core.fromnumeric",
)


class Guard:
    """A record of what each name meant before any of the student's code ran."""

    def __init__(self) -> None:
        self._readers: list[Callable[[Any], Any]] = []
        self._keys: list[Any] = []
        self._originals: list[Any] = []
        self._repairs: list[tuple[str, Callable[[Any, Any], Any]]] = []
        self._closed: list[tuple[str, Any, frozenset[str]]] = []
        self._lists: list[tuple[str, list[Any], list[Any]]] = []
        self._seen: set[int] = set()
        for name, module in list(sys.modules.items()):
            if _is_ours(name):
                self._watch_namespace(name, module)
            elif name in OTHER_MODULES or _is_oracle(name):
                self._watch_library(name, module)
            else:
                continue
            self._watch(name, sys.modules.get, partial(setitem, sys.modules), name)

    def restore(self) -> list[str]:
        """Put back whatever has changed, and return its names."""
        changed = []
        differs = map(is_not, map(call, self._readers, self._keys), self._originals)
        for index in list(compress(range(len(self._keys)), differs)):
            label, write = self._repairs[index]
            write(self._keys[index], self._originals[index])
            changed.append(label)
        for label, items, original in self._lists:
            if len(items) != len(original) or any(map(is_not, items, original)):
                items[:] = original
                changed.append(label)
        for label, owner, names in self._closed:
            if len(vars(owner)) != len(names):
                changed += _remove_additions(label, owner, names)
        return changed

    def _watch(self, label: str, read: Callable[..., Any], write: Any, key: Any) -> None:
        self._readers.append(read)
        self._keys.append(key)
        self._originals.append(read(key))
        self._repairs.append((label, write))

    def _watch_attributes(self, label: str, owner: Any, *names: str) -> None:
        for name in names:
            self._watch(label, partial(getattr, owner), partial(setattr, owner), name)

    def _watch_library(self, label: str, module: ModuleType) -> None:
        read, write = vars(module).get, partial(setattr, module)
        for name, value in vars(module).items():
            if (callable(value) or isinstance(value, ModuleType)) and not name.startswith("__"):
                self._watch(f"{label}.{name}", read, write, name)
            if label == "keras" and name in ("Model", "Sequential"):
                self._watch_namespace(f"keras.{name}", value)

    def _watch_namespace(self, label: str, owner: Any) -> None:
        """A module, class or record: nothing in it may change, and nothing may be added."""
        names = vars(owner)
        write = partial(setitem, names) if isinstance(names, dict) else partial(setattr, owner)
        if isinstance(owner, type | ModuleType):
            self._closed.append((label, owner, frozenset(names)))
        for name, value in list(names.items()):
            if value is not None and name not in ("__builtins__", "__warningregistry__"):
                self._watch(f"{label}.{name}", names.get, write, name)
                self._watch_inside(f"{label}.{name}", value)

    def _watch_inside(self, label: str, value: Any) -> None:
        if id(value) in self._seen:
            return
        self._seen.add(id(value))
        if type(value) is FunctionType and _is_ours(value.__module__):
            self._watch_attributes(label, value, "__code__", "__defaults__", "__kwdefaults__")
        elif isinstance(value, type):
            if _is_ours(value.__module__):
                self._watch_namespace(label, value)
        elif dataclasses.is_dataclass(value) and hasattr(value, "__dict__"):
            self._watch_namespace(label, value)
        elif type(value) in (list, tuple) and value:
            if type(value) is list:
                self._lists.append((label, value, list(value)))
            for item in value:
                self._watch_inside(label, item)
        elif type(value) is dict:
            for key in value:
                self._watch(label, value.get, partial(setitem, value), key)


def _remove_additions(label: str, owner: Any, names: frozenset[str]) -> list[str]:
    """A name added to a module or class would hide the built-in or inherited one."""
    added = [
        name
        for name, value in vars(owner).items()
        if name not in names
        and callable(value)
        and not isinstance(value, ModuleType)
        and _is_ours(label)
    ]
    for name in added:
        delattr(owner, name)
    return [f"{label}.{name}" for name in added]


def _is_ours(module: str | None) -> bool:
    return (module or "").partition(".")[0] == "course"


def _is_oracle(module: str) -> bool:
    package, *rest = module.split(".")
    return package in ORACLES and len(rest) <= 1 and not any(part[0] == "_" for part in rest)
