"""Putting our code behind one of nbgrader's methods, where it has no setting for that."""

from collections.abc import Callable
from functools import partial, wraps
from operator import attrgetter
from typing import Any

from nbgrader.converters import NbGraderException

from course.errors import CourseError

Stock = Callable[..., Any]


def instead_of(
    owner: type, name: str, config_of: Callable[[Any], Any] = attrgetter("config")
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Call the decorated function in place of the method, as `ours(self, stock, *arguments)`.

    `stock` is nbgrader's own method, bound. It alone runs unless the configuration is ours.
    """
    theirs = getattr(owner, name)

    def install(ours: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(theirs)
        def method(self: Any, *arguments: Any, **options: Any) -> Any:
            if not config_of(self).Grading.get("enabled"):
                return theirs(self, *arguments, **options)
            return ours(self, partial(theirs, self), *arguments, **options)

        setattr(owner, name, method)
        return ours

    return install


def in_nbgraders_words(ours: Callable[..., None]) -> Callable[..., None]:
    """Have a converter's errors logged as nbgrader's own are, with no traceback."""

    @wraps(ours)
    def reporting(self: Any, *arguments: Any) -> None:
        try:
            ours(self, *arguments)
        except (CourseError, OSError) as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    return reporting
