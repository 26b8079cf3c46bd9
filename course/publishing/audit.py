"""Loading an edition in a process of its own, to see that it works and gives nothing away.

That process runs this file as a script, with the edition's package in place of ours.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from course.assignments import assignments_in
from course.catalogue import built_in_lessons, exercises_of, lesson_in
from course.checking import Exercise, Withheld
from course.checking.questions import ByHand, Choice
from course.errors import CourseError

WITH_KEYS = "--with-keys"
WRITE_IT_OUT = (
    "Write the key and the replies in each `choice(...)`, in the exercise's list of parts. "
    "Or publish with --instant-replies, which hands out the keys."
)


def audit(package: Mapping[str, bytes], with_keys: bool, given: set[str]) -> None:
    """`given` names the stand-ins that take the place of dropped exercises."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in package.items():
            (path := Path(folder, "course", name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        done = subprocess.run(
            [sys.executable, "-P", __file__, *[WITH_KEYS] * with_keys, *given],
            env={**os.environ, "PYTHONPATH": folder, "PYTHONUTF8": "1"},
            cwd=folder,
            capture_output=True,
            encoding="utf-8",
        )
    if done.returncode:
        last = done.stderr.strip().rpartition("\n")[2] or "Loading its lessons killed Python."
        complaint = last.replace(f"{folder}/course/release/", "")
        raise CourseError(f"Nothing was published. {complaint}")


def _faults(with_keys: bool, given: set[str]) -> Iterator[str]:
    # All that is made, since a question that no exercise uses yet would give its key away too.
    made: list[object] = []
    for kind in (Exercise, Choice, ByHand):
        _note_each(kind, made)
    try:
        built_in_lessons()
        for assignment in assignments_in():
            lesson_in(assignment.folder)
            exercises_of(assignment)
    except CourseError as error:
        yield f"Without its keys and stand-ins, a lesson does not load: {error}"
    for each in made:
        if type(each) is Exercise and not isinstance(each.stand_ins, Withheld):
            if each.stand_ins.keys() - given:
                yield (
                    f"The stand-ins of {each.id} cannot be taken out. Write them in its "
                    '`Exercise(...)`, as `stand_ins={"name": function}`.'
                )
        elif with_keys:
            continue
        elif type(each) is Choice and each.right:
            yield f"The key to `{each.name}` cannot be taken out. {WRITE_IT_OUT}"
        elif type(each) is ByHand and isinstance(each.problem("").answer, str):
            yield f"`{each.name}` is answered with a letter, but is not a `choice`. {WRITE_IT_OUT}"


def _note_each(kind: Any, made: list[object]) -> None:
    initialise = kind.__init__

    def noting(self: object, *arguments: Any, **options: Any) -> None:
        initialise(self, *arguments, **options)
        made.append(self)

    kind.__init__ = noting


if __name__ == "__main__":
    sys.exit(next(_faults(WITH_KEYS in sys.argv, set(sys.argv[1:])), None))
