"""The names of the files in a zip, which Windows writes in a code page that it does not record."""

import contextlib
import zipfile
from collections.abc import Callable
from dataclasses import dataclass

UTF8_FLAG = 0x800
CODE_PAGES = ("cp437", "cp850", "cp852", "cp857", "cp866", "cp737", "cp775")
UNSURE_NAMES = (
    "the zip does not say which code page its names are in, as when Windows makes it, so letters "
    "beyond A to Z may be garbled. Unpack it on the computer that made it, and give the folder"
)


@dataclass(frozen=True)
class Member:
    info: zipfile.ZipInfo
    name: str
    unsure: bool = False
    """Whether the name may be garbled."""


def named_members(archive: zipfile.ZipFile, expected: Callable[[str], bool]) -> list[Member]:
    """The archive's files. Unmarked names are read in the code page that makes most `expected`."""
    files = [info for info in archive.infolist() if info.filename and not info.is_dir()]
    unmarked = {info: info.filename.encode("cp437") for info in files if _is_unmarked(info)}
    readings = _likeliest(list(unmarked.values()), expected)
    members = {info: Member(info, info.filename) for info in files}
    for info, *names in zip(unmarked, *readings, strict=True):
        name = names[0]
        members[info] = Member(info, name, len(set(names)) > 1 and not expected(name))
    return list(members.values())


def _is_unmarked(info: zipfile.ZipInfo) -> bool:
    # From Python 3.12, `filename` may come from a Unicode copy that some zip writers add.
    as_stored = info.filename == info.orig_filename.replace("\\", "/")
    as_stored |= info.filename == info.orig_filename
    return as_stored and not info.flag_bits & UTF8_FLAG and not info.filename.isascii()


def _likeliest(names: list[bytes], expected: Callable[[str], bool]) -> list[list[str]]:
    """The names, as each of the code pages that fit best would have them."""
    with contextlib.suppress(UnicodeDecodeError):
        return [[name.decode() for name in names]]  # macOS writes UTF-8, and does not say so.
    readings = [[name.decode(page, "replace") for name in names] for page in CODE_PAGES]
    scores = [sum(map(expected, reading)) for reading in readings]
    return [each for each, score in zip(readings, scores, strict=True) if score == max(scores)]
