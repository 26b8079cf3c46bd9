"""The notebook's end of the link. It gets, calls and substitutes, and it decides nothing."""

import contextlib
import inspect
import io
import random
import tempfile
import warnings
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from IPython.utils.capture import capture_output

from course.checking.crashes import students_line
from course.checking.link import errors, parcels, plain
from course.checking.link.handles import describe


class Bench:
    def __init__(self, namespace: dict[str, Any], ask: Callable[[bytes], bytes]) -> None:
        """`ask` takes a request to the check's end, and returns its reply."""
        self._namespace, self._ask = namespace, ask
        self._objects: dict[int, Any] = {}
        self._entered: list[Any] = []

    def answer(self, request: bytes) -> bytes:
        """Make the call that a check has asked for."""
        try:
            function, arguments, options = parcels.unpack(request, self._follow)
            return plain.write(["value", function(*arguments, **options)], self._keep)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            place = students_line(error, self._namespace)
            return plain.write(["error", errors.report(error, place)], self._keep)

    def borrow(self, what: Any, /, *arguments: Any, **options: Any) -> Any:
        """Call something that the check's end has lent."""
        request = plain.write([what, arguments, options], self._keep)
        outcome, content = parcels.unpack(self._ask(request), self._follow)
        if outcome == "error":
            raise errors.rebuild(**content)
        return content

    def look_up(self, name: str, by_handle: bool) -> list[Any]:
        """The name's value in a list, which is empty if the name is not defined."""
        if name not in self._namespace:
            return []
        value = self._namespace[name]
        return [_Kept(value) if by_handle and value is not Ellipsis else value]

    def begin(self, seed: int, stand_ins: Mapping[str, Any]) -> None:
        self.enter(quiet_and_repeatable, seed)
        self.enter(substituted, self._namespace, stand_ins)

    def enter(self, context: Callable[..., Any], *arguments: Any) -> Any:
        entered = (manager := context(*arguments)).__enter__()
        self._entered.append(manager)
        return entered

    def leave(self) -> None:
        self._entered.pop().__exit__(None, None, None)

    def tidy_up(self) -> None:
        """Undo whatever a check has left in place, even one that was interrupted."""
        while self._entered:
            self.leave()
        self._objects.clear()

    def _keep(self, value: Any) -> list[Any]:
        value = value.value if type(value) is _Kept else value
        self._objects[id(value)] = value
        return [id(value), *describe(value)]

    def _follow(self, reference: tuple[Any, ...]) -> Any:
        match reference:
            case ["bench"]:
                return self
            case ["namespace"]:
                return self._namespace
            case ["lent", number, name]:

                def lent(*arguments: Any, **options: Any) -> Any:
                    return self.borrow(number, *arguments, **options)

                lent.__name__ = lent.__qualname__ = name
                return lent
        return self._objects[reference[1]]


class _Kept:
    """Marks a value that is to stay here, although it could be sent."""

    def __init__(self, value: Any) -> None:
        self.value = value


def kept(value: Any) -> Any:
    return _Kept(value)


def itself(value: Any) -> Any:
    return value


def misfit(function: Callable[..., Any], count: int) -> str:
    """Why the function cannot be called with so many arguments, if it cannot."""
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError as error:
        return str(error)
    except ValueError:
        pass  # Some built-in functions publish no signature.
    return ""


@contextlib.contextmanager
def substituted(namespace: dict[str, Any], stand_ins: Mapping[str, Any]) -> Iterator[None]:
    own = {name: namespace[name] for name in stand_ins if name in namespace}
    namespace.update(stand_ins)
    try:
        yield
    finally:
        for name in stand_ins:
            namespace.pop(name, None)
        namespace.update(own)


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """Work elsewhere, so that what an answer writes does not land among the student's files."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        contextlib.chdir(folder),
    ):
        yield Path(folder)


@contextlib.contextmanager
def quiet_and_repeatable(seed: int) -> Iterator[None]:
    """Hide printing and warnings, and seed the global generators for the while.

    Keras draws its initial weights' seeds from `random`, so this covers new models too.
    """
    python_state, numpy_state = random.getstate(), np.random.get_state()
    # Not by `random.seed` and `np.random.seed`, which a notebook may have replaced with a number.
    random.setstate(random.Random(seed).getstate())
    np.random.mtrand.seed(seed)
    try:
        with (
            contextlib.redirect_stdout(_Discard()),
            contextlib.redirect_stderr(_Discard()),
            capture_output(stdout=False, stderr=False, display=True),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
        ):
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


class _Discard(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)
