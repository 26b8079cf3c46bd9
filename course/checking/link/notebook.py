"""The check's end of the link. Nothing that arrives here is trusted."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from course.checking.link import errors, parcels, plain
from course.checking.link.bench import Bench
from course.checking.link.handles import Handle, make_handle
from course.checking.verdicts import NotAttempted, Wrong

BENCH, NAMESPACE = object(), object()
"""As arguments, these stand for the bench at the other end and for the notebook's variables."""


class GarbledError(BaseException):
    """The other end did not keep to the protocol. No check can catch this and carry on."""


@dataclass(frozen=True)
class Lent:
    """A function that the notebook may call, wherever it is defined. It runs at this end."""

    function: Callable[..., Any]
    lasting: bool = False
    """Whether it may still be called when the check that lent it has ended."""


def lend(value: Any, lasting: bool = False) -> Any:
    return Lent(value, lasting) if callable(value) else value


class Notebook:
    def __init__(self, ask: Callable[[bytes], bytes], given: Mapping[str, Any] = {}) -> None:
        """`ask` takes a request to the bench. The notebook may ask for `given` at any time."""
        self._ask, self._given = ask, given
        self.passed: set[str] = set()
        """The names that have passed a check through this link, with no help."""
        self._handles: dict[int, Handle] = {}
        self._lent: dict[int, Lent] = {}
        self._numbers = count()
        self._verdicts: list[Exception] = []

    @classmethod
    def here(cls, namespace: dict[str, Any]) -> "Notebook":
        """A link to variables in this very process."""
        bench = Bench(namespace, lambda request: notebook.answer(request))
        notebook: Notebook = cls(bench.answer)
        return notebook

    def run(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        """Call a library's function, or a prop, in the notebook's process."""
        reply = self._ask(parcels.pack((function, arguments, options), self._refer))
        try:
            outcome, content = plain.read(reply, self._handle)
            if outcome == "value":
                return content
            error = errors.rebuild(**content)
            if content["verdict"] is not None:
                error = self._verdicts[content["verdict"]]
        except Exception as fault:
            raise GarbledError from fault
        raise error

    @contextlib.contextmanager
    def within(self, context: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
        """Enter a context manager in the notebook's process."""
        entered = self.run(Bench.enter, BENCH, context, *arguments)
        try:
            yield entered
        finally:
            self.run(Bench.leave, BENCH)

    @contextlib.contextmanager
    def visit(self, seed: int, stand_ins: Mapping[str, Any]) -> Iterator[None]:
        """Ready the notebook for a check. Handles, and what was lent, last until this ends."""
        try:
            self.run(Bench.begin, BENCH, seed, stand_ins)
            yield
        finally:
            self._lent = {number: each for number, each in self._lent.items() if each.lasting}
            self._handles.clear()
            self._verdicts.clear()
            self.run(Bench.tidy_up, BENCH)

    def answer(self, request: bytes) -> bytes:
        """Run a lent function for the notebook. It can ask for nothing else."""
        try:
            what, arguments, options = plain.read(request, self._handle)
        except Exception as fault:
            raise GarbledError from fault
        try:
            if what in self._given:
                return parcels.pack(("value", lend(self._given[what], True)), self._refer)
            if what not in self._lent:
                raise LookupError("That is not on loan to this notebook.")
            value = self._lent[what].function(*arguments, **options)
            return parcels.pack(("value", value), self._refer)
        except (Wrong, NotAttempted) as verdict:
            # What it says may give the answer away, so the notebook gets only its number.
            self._verdicts.append(verdict)
            report = errors.report(RuntimeError()) | {"verdict": len(self._verdicts) - 1}
        except Exception as error:
            report = errors.report(error)
        return parcels.pack(("error", report), self._refer)

    def _handle(self, number: int, *description: Any) -> Handle:
        if number not in self._handles:
            self._handles[number] = make_handle(self.run, number, *description)
        return self._handles[number]

    def _refer(self, value: Any) -> tuple[Any, ...] | None:
        if value is BENCH or value is NAMESPACE:
            return ("bench" if value is BENCH else "namespace",)
        if issubclass(type(value), Handle):
            return ("kept", value._number)
        if type(value) is Lent or parcels.must_be_lent(value):
            self._lent[number := next(self._numbers)] = lent = (
                value if type(value) is Lent else Lent(value)
            )
            return ("lent", number, getattr(lent.function, "__name__", "function"))
        return None
