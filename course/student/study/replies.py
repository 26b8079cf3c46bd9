"""Marking an answer to a drill as it is typed in a box, which is not as Python would read it."""

import re
import unicodedata
from dataclasses import dataclass

from course.checking import Problem, Wrong
from course.support import markup

NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.IGNORECASE)
DASHES = dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2212"), "-")


@dataclass(frozen=True)
class Reply:
    text: str
    is_right: bool | None = None
    """None after a slip of form, not of understanding: it may be typed again at no cost."""

    @property
    def colour(self) -> str:
        return {True: markup.GREEN, False: markup.RED, None: markup.ORANGE}[self.is_right]


class _Unreadable(Exception):
    pass


def reply_to(problem: Problem, entry: str) -> Reply:
    """The verdict, with the working once there has been a real attempt."""
    working = f"\n\nWorking: {problem.working}"
    try:
        problem.judge(_read(entry, problem))
    except _Unreadable as slip:
        return Reply(f"Try again. {slip}")
    except Wrong as wrong:
        # The notebook's advice about quotes does not apply in a text box.
        if wrong.mistake == "not-an-option":
            return Reply("Try again. Type the letter of one option.")
        if wrong.mistake in ("too-few-decimals", "wrong-length"):
            return Reply(f"Try again. {wrong.likely}")
        return Reply(f"✗ Not right. {wrong.likely}{working}", False)
    return Reply(f"✓ Right.{working}", True)


def _read(entry: str, problem: Problem) -> object:
    if any(unicodedata.category(each) == "No" for each in entry):
        raise _Unreadable("Work out any power or fraction, and type the result in plain digits.")
    text = unicodedata.normalize("NFKC", entry).translate(DASHES).strip()
    if not text:
        raise _Unreadable("Type your answer first.")
    if isinstance(problem.answer, str):
        return text
    text = re.sub(r"-\s+", "-", text.strip("()[] "))
    if isinstance(problem.answer, tuple):
        return tuple(map(_number, filter(None, re.split(r"[\s,;x×]+", text))))
    if "," in text:
        raise _Unreadable(
            "A comma could mean thousands or decimals. Leave it out of a large number, as in "
            "`3078`, and write decimals with a point, as in `3.078`."
        )
    if text.endswith("%"):
        return f"{_number(text[:-1].strip())}%"
    if re.fullmatch(r"-?[\d.]+(?: +[\d.]+)+", text):
        raise _Unreadable("Type one number, with no spaces in it.")
    return _number(text)


def _number(text: str) -> float:
    if not NUMBER.fullmatch(text):
        raise _Unreadable("Type the result itself, in digits, with no words, units or arithmetic.")
    return float(text)
