"""A check's view of the student's work."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from course.checking.diagnoses.dropped import dropped_in
from course.checking.diagnoses.results import (
    ELSEWHERE,
    MOST_PLACES,
    is_among,
    is_rounded,
    near_misses,
)
from course.checking.link import bench
from course.checking.link.notebook import BENCH, NAMESPACE, Notebook
from course.checking.values import brief, close, to_array, to_number
from course.checking.verdicts import Mistake, NotAttempted, Wrong

T = TypeVar("T")


class Attempt:
    """Reads and calls the student's names, and remembers what was last tried.

    Draw every input from `rng`. Grading seeds it differently, which is what hides the tests.

    Numbers, text, arrays, tables and collections of them cross as copies. Anything else of the
    student's, such as a model, stays in the notebook, and the check gets a `Handle` on it.
    """

    namespace: Any = NAMESPACE
    """As an argument to `run` or `within`, the dictionary of the notebook's variables."""

    def __init__(self, notebook: Notebook, rng: np.random.Generator, copy: str = "") -> None:
        self._notebook = notebook
        self.rng = rng
        self.copy = copy
        """The notebook's copy number, which decides its by-hand numbers and order of options."""
        self.answers: dict[str, Any] = {}
        """The numbers and letters that were given, for `Result.answers`."""
        self.tried = ""
        self.measured: list[str] = []
        """Figures worth showing on the card whatever the verdict, such as an accuracy."""
        self.reads: list[str] = []
        self.dropped: dict[str, str] = {}
        """For each function called, its line that drops a result, if it has one."""
        self.called = ""
        """The function that was called last."""
        self._returned: Sequence[Any] = ()
        self._shared: dict[str, Any] = {}

    def value(self, name: str, *, by_handle: bool = False) -> Any:
        """The value of a variable. `by_handle` spares copying a large one."""
        self.reads.append(name)
        if not (found := self.run(bench.Bench.look_up, BENCH, name, by_handle)):
            raise NotAttempted(
                f"`{name}` is not defined. Run the answer cell above; "
                "if the kernel has restarted, use Run > Run All Above Selected Cell."
            )
        value = found[0]
        if _is_blank(value):
            raise NotAttempted(f"`{name}` is still blank. Replace its dots, and run that cell.")
        self.tried = f"`{name}`"
        return value

    def number(self, name: str) -> float:
        return to_number(self.value(name), f"`{name}`")

    def call(self, name: str, /, **arguments: Any) -> Any:
        """Call the student's function on copies of the arguments and return its result.

        The keywords label the card. The call is positional, so parameters may be renamed.
        """
        function = self.value(name)
        shown = ", ".join(f"{label}={brief(value)}" for label, value in arguments.items())
        self.tried = f"`{name}({shown})`"
        self._require_callable(name, function, arguments)
        # Asked before there is a verdict, so that the question tells the notebook nothing.
        if name not in self.dropped:
            self.dropped[name] = str(self.run(dropped_in, function))
        self.called = name
        result = function(*arguments.values())
        self._returned = result if isinstance(result, tuple | list) else ()
        if result is None:
            raise Wrong(
                "no-return",
                got="`None`",
                likely=f"`{name}` returns nothing. Printing a value or assigning it is not "
                "enough: end the function with `return`. If it has one, the call after it gives "
                "nothing back, as methods that change an object in place usually do.",
            )
        if _is_blank(result):
            raise NotAttempted(f"`{name}` still returns the starter's dots. Replace them.")
        return result

    def run(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        """Call a library's function, or a prop, in the notebook's process. It may lie."""
        return self._notebook.run(function, *arguments, **options)

    def within(self, context: Callable[..., Any], *arguments: Any) -> AbstractContextManager[Any]:
        """Enter a context manager in the notebook's process."""
        return self._notebook.within(context, *arguments)

    def scratch_folder(self) -> AbstractContextManager[Path]:
        """Have the notebook work in a new folder. Reach its files through `run`."""
        return self.within(bench.scratch_folder)

    def place(self, value: Any) -> Any:
        """Copy a value into the notebook's process, to see later what an answer has done to it."""
        return self.run(bench.kept, value)

    def fetch(self, placed: Any) -> Any:
        """A copy of some placed data, as it is now."""
        return self.run(bench.itself, placed)

    def compare(
        self,
        got: Any,
        expected: Any,
        mistakes: Iterable[Mistake] = (),
        *,
        otherwise: str = "",
        rtol: float = 1e-4,
        atol: float = 1e-6,
        places: int | None = None,
    ) -> None:
        """Return if `got` is `expected`; else raise with the first known mistake that fits.

        A column of shape (n, 1) is accepted where a flat (n,) is expected, and so is the right
        value rounded to `places` decimal places or more: by default three for one number, and four
        for an array. The tolerance alone would pass those on some draws and not on others.
        `otherwise` is advice for when no mistake fits, so it should not state a cause.
        """
        expected = np.asarray(expected, dtype=float)
        try:
            array = to_array(got)
        except Wrong:
            if any(got is each for each in self._returned) and is_among(expected, self._returned):
                raise Wrong("wrong-order", got=brief(got), likely=ELSEWHERE) from None
            raise
        if expected.ndim == 1 and array.shape == (len(expected), 1):
            array = array[:, 0]
        if close(array, expected, rtol, atol):
            return
        places = (3 if expected.size == 1 else 4) if places is None else places
        if any(is_rounded(array, expected, each) for each in range(places, MOST_PLACES)):
            return
        shown = _difference(array, expected)
        for mistake in chain(mistakes, near_misses(array, expected, self._returned)):
            if close(array, mistake.value, rtol, atol):
                raise Wrong(mistake.id, got=shown, likely=mistake.likely)
        if array.shape != expected.shape and not array.size == expected.size == 1:
            raise Wrong(
                "wrong-shape",
                got=shown,
                likely="The result has the wrong shape. Write down the shape after each step, "
                "and look for a missing or extra sum, axis or transpose.",
            )
        if not np.isfinite(array).all():
            raise Wrong(
                "not-finite",
                got=shown,
                likely="The result holds `nan` or `inf`. The usual sources are a division by "
                "zero, the logarithm of zero, and `exp` of a large number.",
            )
        advice = otherwise or (
            "Work the input through by hand, and print each step of your code to see where the two "
            "part."
        )
        likely = f"This matches no slip that the check knows. {advice}"
        raise Wrong("wrong-value", got=shown, likely=likely)

    def once(self, key: str, work: Callable[[], T]) -> T:
        """Do costly work, such as training, once for all the parts that need it."""
        if key not in self._shared:
            try:
                self._shared[key] = (work(), None, self.tried)
            except Exception as error:
                self._shared[key] = (None, error, self.tried)
        result, failure, self.tried = self._shared[key]
        if failure is not None:
            raise failure
        return cast(T, result)

    def _require_callable(self, name: str, function: Any, arguments: Mapping[str, Any]) -> None:
        if not callable(function):
            raise Wrong(
                "not-a-function",
                got=f"`{name}` is {brief(function)}",
                likely=f"`{name}` should be a function. If a later cell reused the name for a "
                "value, rename that value and run the answer cell again.",
            )
        if misfit := self.run(bench.misfit, function, len(arguments)):
            raise Wrong(
                "wrong-signature",
                got=str(misfit),
                likely=f"The check calls `{name}({', '.join(arguments)})`. "
                "Keep the parameters that the starter code gave it.",
            )


def _is_blank(value: Any) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple) and value:
        return all(item is Ellipsis for item in value)
    return value is Ellipsis


def _difference(got: np.ndarray, expected: np.ndarray) -> str:
    if got.size == expected.size == 1:
        return f"{brief(got.item())}, but it should be {brief(expected.item())}"
    if got.shape != expected.shape:
        wanted = "be one number" if expected.ndim == 0 else f"have shape {expected.shape}"
        found = f"the single number {brief(got.item())}" if got.ndim == 0 else f"shape {got.shape}"
        return f"{found}, but it should {wanted}"
    if got.size <= 16:
        return f"{brief(got)}, but it should be {brief(expected)}"
    gap = np.nan_to_num(np.abs(got - expected), nan=np.inf)
    worst = np.unravel_index(gap.argmax(), got.shape)
    place = [int(index) for index in worst]
    return f"{brief(got[worst])} at position {place}, but it should be {brief(expected[worst])}"
