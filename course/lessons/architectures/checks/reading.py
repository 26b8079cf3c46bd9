"""Reading an answer that returns two things."""

from typing import Any

from course.checking import Wrong, brief


def pair(value: Any, what: str) -> tuple[Any, Any]:
    if not isinstance(value, tuple | list) or len(value) != 2:
        likely = f"Return two things, with a comma between them: {what}."
        raise Wrong("not-a-pair", got=brief(value), likely=likely)
    return value[0], value[1]
