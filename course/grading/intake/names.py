"""People's names, as rosters write them and as learning sites put them in file names."""

import re
import unicodedata

SUFFIX = re.compile(r"(jr|sr|jnr|snr|ii|iii|iv|\d(st|nd|rd|th)|ph\.?d|m\.?d|esq)\.?", re.IGNORECASE)
ACCENTS = re.compile("[\u0300-\u036f]")


def split_name(full: str) -> tuple[str, str]:
    """The first and last names in "Last, First". A name with no such comma is all last name."""
    parts = full.split(", ")
    suffixes = [parts.pop()] if len(parts) > 1 and SUFFIX.fullmatch(parts[-1]) else []
    first = parts.pop() if len(parts) > 1 else ""
    return first, ", ".join(parts + suffixes)


def name_words(name: str) -> list[str]:
    """Its words in lower case. The vowel signs of scripts such as Hindi's are part of them."""
    text = ACCENTS.sub("", unicodedata.normalize("NFKC", name).casefold())
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split()


def name_key(name: str) -> str:
    """One spelling for names that differ only in case, spacing or punctuation."""
    return "".join(name_words(name))


def name_keys(first: str, last: str) -> set[str]:
    """The `name_key` of each order in which a site may write the name."""
    family, _, suffix = last.partition(", ")
    return set(map(name_key, (first + last, last + first, family + first + suffix)))


def could_be(written: str, name: str) -> bool:
    """Whether a name in a file's name is `name`, but for order, accents or a middle name."""
    unaccented = (ACCENTS.sub("", unicodedata.normalize("NFD", text)) for text in (name, written))
    ours, theirs = map(name_words, unaccented)
    fewer, more = sorted((set(ours), set(theirs)), key=len)
    # Some sites drop every letter beyond A to Z.
    spellings = ("".join(ours), name_key(name).encode("ascii", "ignore").decode())
    same_letters = sorted("".join(theirs)) in map(sorted, spellings)
    return same_letters or (len(fewer) > 1 and fewer <= more)


def id_from_name(name: str) -> str:
    return "-".join(re.findall(r"\w+", unicodedata.normalize("NFC", name).casefold()))
