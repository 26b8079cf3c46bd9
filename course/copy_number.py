"""The number of a student's copy, which decides their by-hand numbers and their order of options.

In K7Q2-M4XD9-TB3FW, K7Q2 is the class, the next seven characters are random, and the last three
are a checksum. The empty string stands for no number: the standard questions, as in a checkout.
"""

import hashlib
import re
import secrets
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

# Crockford's base 32, which has no letter that looks like a digit.
ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
IN_PROSE = re.compile(r"Copy number `([\w-]{1,30})`")
IN_CHECK = re.compile(r""",\s*copy\s*=\s*["']([\w-]{1,30})["']""")
SEAL = re.compile(r"<!-- Copy number `[\w-]+`, cell (?P<digest>\w+) (?P<seal>\w+) -->")


def new_class_id() -> str:
    return _random(4)


def new_copy(class_id: str, serial: int | None = None) -> str:
    """A number for a new copy. Give `serial` for one that is the same every time."""
    own = _random(7) if serial is None else _hashed(str(serial), 7)
    tail = own + _hashed(class_id + own, 3)
    return f"{class_id}-{tail[:5]}-{tail[5:]}"


def is_copy_number(text: str) -> bool:
    """Whether it has the form of one, and no character was mistyped."""
    letter, plain = f"[{ALPHABET}]", text.replace("-", "")
    has_form = re.fullmatch(f"{letter}{{4}}(-{letter}{{5}}){{2}}", text)
    return bool(has_form) and _hashed(plain[:-3], 3) == plain[-3:]


def class_of(copy: str) -> str:
    return copy.partition("-")[0]


@dataclass(frozen=True)
class Carried:
    """The copy numbers that one notebook's cells carry."""

    number: str = ""
    """The one that the whole notebook is marked by: the commonest, and of those the first."""
    others: tuple[str, ...] = ()
    """Those of cells that came from other copies."""
    mistyped: tuple[str, ...] = ()


def copy_in(sources: Iterable[str]) -> Carried:
    """Read the number from a notebook's cells: `copy_in(cell.source for cell in saved.cells)`.

    A cell that is there twice counts once, so pasting it over and over outvotes nothing.
    """
    votes = Counter[str]()
    for source in dict.fromkeys(source.strip() for source in sources):
        found = IN_PROSE.findall(source)
        if "course.check(" in source:
            found += IN_CHECK.findall(source)
        votes.update(dict.fromkeys(map(str.upper, found), 1))
    valid = [text for text, _ in votes.most_common() if is_copy_number(text)]
    mistyped = tuple(text for text in votes if text not in valid)
    return Carried(valid[0] if valid else "", tuple(valid[1:]), mistyped)


def sealed(own: str, standard_digest: str, copy: str) -> str:
    """A text cell as one copy has it, with a hidden last line that says which cell it is."""
    return f"{own.rstrip()}\n\n<!-- Copy number `{copy}`, cell {standard_digest} {_seal(own)} -->"


def unsealed(source: str) -> str:
    """The digest of the standard text that this was made from, or "" if it has been edited."""
    own, _, last = source.strip().rpartition("\n")
    found = SEAL.fullmatch(last.strip())
    return found["digest"] if found and found["seal"] == _seal(own) else ""


def _seal(text: str) -> str:
    # Editors change line endings, and trim the ends of lines.
    return _hashed(ascii(text.split()), 6)


def _random(length: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def _hashed(text: str, length: int) -> str:
    return "".join(ALPHABET[byte % 32] for byte in hashlib.sha256(text.encode()).digest()[:length])
