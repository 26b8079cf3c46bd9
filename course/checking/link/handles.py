"""An object that stays in the notebook's process, such as a function or a model."""

import operator
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from itertools import islice
from numbers import Number
from pathlib import PurePath
from typing import Any

import numpy as np

MOST_ITEMS = 100_000
PLAIN_DATA = (Sequence, Mapping, Set, Number, PurePath, np.ndarray, np.generic)


class Handle:
    """Attributes, calls, items and conversions are passed on to the object.

    Comparisons and arithmetic never are, since the object would learn what it is compared with and
    could say anything. Convert it first, with `to_array` or `float`.
    """

    _number: int
    _ancestors: list[tuple[str, str]]
    _run: Callable[..., Any]

    def __getattr__(self, name: str) -> Any:
        # NumPy would follow an `__array_interface__` to any address in this process.
        if name.startswith("_") and name != "__name__":
            raise AttributeError(name)
        return self._run(getattr, self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._run(setattr, self, name, value)

    def __bool__(self) -> bool:
        return True

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """What `isinstance` goes by. It is never plain data, whose methods a check would trust."""
        for module, name in self._ancestors:
            found = vars(sys.modules[module]).get(name) if sys.modules.get(module) else None
            if isinstance(found, type) and not _is_plain(found):
                return found
        return object


def describe(value: Any) -> list[Any]:
    """In the notebook's process: what `make_handle` needs to know of an object."""
    kind = type(value)
    abilities = [
        name
        for name in _ABILITIES
        if any(vars(each).get(name) is not None for each in kind.__mro__[:-1])
    ]
    return [kind.__name__, abilities, [[str(c.__module__), c.__name__] for c in kind.__mro__]]


def make_handle(
    run: Callable[..., Any], number: int, name: str, abilities: list[str], ancestors: Any
) -> Handle:
    handle = _handle_class(str(name), frozenset(abilities))()
    known = [(str(module), str(each)) for module, each in ancestors]
    vars(handle).update(_run=run, _number=int(number), _ancestors=known)
    return handle


def run_beside(handle: Any, function: Callable[..., Any], /, *arguments: Any) -> Any:
    """Run `function(handle, *arguments)` in the process where the object is."""
    return handle._run(function, handle, *arguments)


def first_items(items: Iterable[Any]) -> list[Any]:
    return list(islice(items, MOST_ITEMS))


def _call(handle: Handle, /, *arguments: Any, **options: Any) -> Any:
    return handle._run(operator.call, handle, *arguments, **options)


def _array(handle: Handle, dtype: Any = None, copy: Any = None) -> Any:
    return np.asarray(run_beside(handle, np.asarray), dtype)


def _iterate(handle: Handle) -> Iterator[Any]:
    """Lazily, since merely asking for an iterator must not use a generator up."""
    yield from run_beside(handle, first_items)


def _passed_on(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda handle, *arguments: run_beside(handle, function, *arguments)


_ABILITIES: dict[str, Callable[..., Any]] = {
    "__call__": _call,
    "__array__": _array,
    "__iter__": _iterate,
    "__getitem__": _passed_on(operator.getitem),
    "__len__": _passed_on(len),
    "__int__": _passed_on(int),
    "__float__": _passed_on(float),
    "__repr__": _passed_on(repr),
}


@lru_cache(maxsize=1024)
def _handle_class(name: str, abilities: frozenset[str]) -> type[Handle]:
    """It has the name of the object's class, and can do only what that can."""
    return type(name, (Handle,), {each: _ABILITIES[each] for each in abilities})


def _is_plain(kind: type) -> bool:
    of_pandas = any(each.__module__.startswith("pandas") for each in kind.__mro__)
    return of_pandas or issubclass(kind, PLAIN_DATA)
