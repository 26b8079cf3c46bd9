"""A student's own pictures: a folder or zip, with a CSV of filename, label, caption and split."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from course.data.picture_files import File, decode_picture, files_in
from course.data.pictures import SIDE, SPLITS, Pictures, tidy_caption
from course.errors import CourseError
from course.support.tables import MAX_MEGABYTES, Row, Table, read_table
from course.support.zip_names import UNSURE_NAMES

MAX_PICTURES = 10_000
MAX_CAPTION_WORDS = 40
HELD_OUT_SHARE = 0.15
PROBLEMS_SHOWN = 10
FROM_OUTSIDE = re.compile(r"/|~/|\.\./|[A-Za-z]:/|file:/")
SPLIT_SPELLINGS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["validation", "valid", "val", "dev"], "validation"),
    **dict.fromkeys(["test", "testing"], "test"),
}


@dataclass
class Entry:
    """What the table says about one picture, over all its rows."""

    file: File
    row: int
    label: str
    split: str
    captions: list[str] = field(default_factory=list)


class Finder:
    """Finds the file that a row means: by its path from the table, its end, or its full path."""

    def __init__(self, files: Mapping[str, File], table_name: str) -> None:
        self._files = files
        self._folder = posixpath.dirname(table_name)
        self._by_ending: dict[str, list[File]] = defaultdict(list)
        for name, file in files.items():
            parts = _key(name).split("/")
            for start in range(len(parts)):
                self._by_ending["/".join(parts[start:])].append(file)

    def find(self, written: str) -> File:
        path = posixpath.normpath(written.replace("\\", "/"))
        if exact := self._files.get(posixpath.join(self._folder, path)):
            return exact
        found = self._by_ending.get(_key(path), [])
        if not found and FROM_OUTSIDE.match(path) and not (found := self._ending(path)):
            raise CourseError(
                f"{written!r} is not in the folder or zip that holds the table. Copy it in, and "
                "give its path from there."
            )
        if not found:
            garbled = not path.isascii() and any(f.unsure_name for f in self._files.values())
            cause = f"; {UNSURE_NAMES}" if garbled else ""
            raise CourseError(f"there is no file called {written!r}{cause}.")
        if len(found) > 1:
            raise CourseError(f"{written!r} could be {found[0].name} or {found[1].name}.")
        return found[0]

    def _ending(self, path: str) -> list[File]:
        """The files that share most of a full path's end. The folder may have moved since."""
        *folders, name = _key(path).split("/")
        for start in range(len(folders)):
            if found := self._by_ending.get("/".join([*folders[start:], name])):
                return found
        # In another subfolder, the same name could be another class's picture.
        named = self._by_ending.get(name, [])
        return [file for file in named if posixpath.dirname(file.name) == self._folder]


def _key(text: str) -> str:
    """One spelling for texts that differ only in case, spacing or the way a letter is stored."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def _parts_beyond_ascii(path: str) -> list[str]:
    return [part for part in _key(path).replace("\\", "/").split("/") if not part.isascii()]


def own_pictures(place: str | Path) -> Pictures:
    """Load a folder, a zip, or the folder of the CSV that `place` names."""
    place = Path(place).expanduser()
    names_the_table = place.suffix.lower() == ".csv"
    if not place.exists():
        raise CourseError(f"There is nothing at {place.resolve()}.")
    album = place.parent if names_the_table else place
    with files_in(album) as files:
        csv = files[place.name] if names_the_table and place.name in files else _table(files, place)
        columns = ["filename", "label", "caption"]
        table = read_table(csv.read(MAX_MEGABYTES), columns, optional=["split"], name=csv.name)
        place_of_table = list(files).index(csv.name)
    listed = {part for row in table.rows for part in _parts_beyond_ascii(row["filename"])}
    with files_in(album, lambda name: not listed.isdisjoint(_parts_beyond_ascii(name))) as files:
        entries = _entries(table, Finder(files, list(files)[place_of_table]))
        class_names, labels = np.unique([entry.label for entry in entries], return_inverse=True)
        splits = _splits(entries, labels, table.name)
        images = _images(entries, table.name)
    captions = [tuple(entry.captions) for entry in entries]
    return Pictures("own", images, labels, tuple(class_names.tolist()), captions, splits)


def _table(files: Mapping[str, File], place: Path) -> File:
    tables = sorted(name for name in files if name.lower().endswith(".csv"))
    if not tables:
        raise CourseError(
            f"{place} holds no CSV file. Add one with the columns filename, label and caption."
        )
    chosen = [name for name in tables if posixpath.basename(name).lower() == "captions.csv"]
    if len(chosen or tables) > 1:
        listed = ", ".join(tables[:PROBLEMS_SHOWN])
        raise CourseError(f"{place} holds several CSV files ({listed}). Call one captions.csv.")
    return files[(chosen or tables)[0]]


def _entries(table: Table, finder: Finder) -> list[Entry]:
    entries: dict[str, Entry] = {}
    problems = []
    has_splits = any(row["split"] for row in table.rows)
    for row in table.rows:
        try:
            _add_row(row, entries, finder, has_splits)
        except CourseError as problem:
            problems.append(f"row {row.number}: {problem}")
    _refuse(problems, table.name)
    if len(entries) > MAX_PICTURES:
        raise CourseError(f"{table.name} lists more than the limit of {MAX_PICTURES:,} pictures.")
    if len({entry.label for entry in entries.values()}) < 2:
        raise CourseError(f"{table.name} needs pictures with at least two different labels.")
    # Sorted, so that reordering the rows does not move a picture to another split.
    return [entries[name] for name in sorted(entries)]


def _add_row(row: Row, entries: dict[str, Entry], finder: Finder, has_splits: bool) -> None:
    label, caption = _key(row["label"]).rstrip("."), tidy_caption(row["caption"])
    for column, value in [("filename", row["filename"]), ("label", label), ("caption", caption)]:
        if not value:
            raise CourseError(f"the {column} is empty.")
    if len(caption.split()) > MAX_CAPTION_WORDS:
        raise CourseError(f"the caption is longer than the limit of {MAX_CAPTION_WORDS} words.")
    split = SPLIT_SPELLINGS.get(row["split"].lower(), "")
    if has_splits and not split:
        raise CourseError(f"the split is {row['split']!r}, not train, validation or test.")
    file = finder.find(row["filename"])
    entry = entries.setdefault(file.name, Entry(file, row.number, label, split))
    for column, here, before in [("label", label, entry.label), ("split", split, entry.split)]:
        if here != before:
            raise CourseError(
                f"{file.name} has the {column} {here!r} here but {before!r} in row {entry.row}."
            )
    entry.captions.append(caption)


def _splits(entries: list[Entry], labels: NDArray[np.int64], name: str) -> NDArray[np.str_]:
    """The table's splits. One that it lacks is taken from each class's training pictures."""
    splits = np.array([entry.split or "train" for entry in entries], dtype="<U10")
    lacking = [split for split in SPLITS[1:] if split not in splits]
    rng = np.random.default_rng(0)
    for label in np.unique(labels):
        rows = rng.permutation(np.flatnonzero((labels == label) & (splits == "train")))
        if len(rows) <= len(lacking):
            first = entries[int(np.argmax(labels == label))]
            raise CourseError(
                f"{name}, row {first.row}: the label {first.label!r} needs at least "
                f"{len(lacking) + 1} pictures that are not held out, and has {len(rows)}."
            )
        share = max(1, round(HELD_OUT_SHARE * len(rows)))
        for place, split in enumerate(lacking):
            splits[rows[place * share : (place + 1) * share]] = split
    return splits


def _images(entries: list[Entry], name: str) -> NDArray[np.uint8]:
    images, problems = np.empty((len(entries), SIDE, SIDE, 3), np.uint8), []
    for place, entry in enumerate(entries):
        try:
            images[place] = decode_picture(entry.file)
        except CourseError as problem:
            problems.append(f"row {entry.row}: {problem}")
    _refuse(problems, name)
    return images


def _refuse(problems: list[str], name: str) -> None:
    lines = [f"{name}, {problem}" for problem in problems[:PROBLEMS_SHOWN]]
    if len(problems) > PROBLEMS_SHOWN:
        lines.append(f"There are {len(problems) - PROBLEMS_SHOWN:,} more such rows.")
    if lines:
        raise CourseError("\n".join(lines))
