"""Whether work was done in a copy of the class's edition.

This is worked out whenever marks are read, so publishing needs no work to be graded again.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from course.copy_number import class_of
from course.grading.folder.classes import Class
from course.grading.marks.outcome import Outcome

NOT_OUR_COPY = "It is not a copy from this class's edition"
QUORUM = 5
"""The fewest students whose copies can show how a class was given its work."""


class ClassCopies:
    def __init__(
        self, classes: Sequence[Class], assignment: str, outcomes: Callable[[], Iterable[Outcome]]
    ) -> None:
        """`outcomes` gives the whole class's. It is called only if some copy is in doubt."""
        self._classes, self._outcomes = classes, outcomes
        self._published_for = [each.id for each in classes if assignment in each.assignments]

    def flags(self, outcome: Outcome) -> list[str]:
        if not self._published_for:
            return []
        current = self._classes[-1].id
        others = {class_of(copy): copy for copy in outcome.copies.values()}
        others.pop(current, None)
        if not others:
            return []
        usual, holders = self._usual
        if current not in self._published_for and not usual:
            return []
        # The record names the newest class, but this may be last term's, or one that did the
        # work before it was published.
        if holders >= QUORUM or current not in self._published_for:
            others.pop(usual, None)
        return [_flag(copy) for copy in others.values()]

    @cached_property
    def _usual(self) -> tuple[str, int]:
        """The class id that most submissions carry, and how many do. "" stands for no number."""
        graded = (each.copies.values() for each in self._outcomes() if each.copies)
        ids = Counter(class_of(max(copies)) for copies in graded)
        return next(((id, count) for id, count in ids.items() if 2 * count > ids.total()), ("", 0))


def _flag(copy: str) -> str:
    if not copy:
        return (
            f"{NOT_OUR_COPY}: it has no copy number. The student may have used the course's "
            "public notebook, or deleted the number."
        )
    return (
        f"{NOT_OUR_COPY}: its number, {copy}, is another class's. The student may be resitting, "
        "or have used another section's download."
    )
