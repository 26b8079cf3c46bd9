"""Reading a CSV file as people and spreadsheets save it. Every value stays text."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from bs4.dammit import UnicodeDammit

from course.errors import CourseError

MAX_MEGABYTES = 20
DELIMITERS = ",;\t|"
HEADER_WITHIN_ROWS = 30
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def plain_key(text: str) -> str:
    """Text without its case, spacing or punctuation: "First name" and "first_name" are the same."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


@dataclass(frozen=True)
class Row:
    number: int
    """As a spreadsheet shows it: the file's first row is 1."""
    cells: dict[str, str]
    """By the `plain_key` of each heading."""
    values: list[str]
    """In the order of the headings."""

    def __getitem__(self, column: str) -> str:
        """The value without its padding; empty if the table has no such column."""
        return self.cells.get(plain_key(column), "")


@dataclass(frozen=True)
class Table:
    name: str
    headings: list[str]
    rows: list[Row]

    def has(self, column: str) -> bool:
        return plain_key(column) in map(plain_key, self.headings)


def read_table(
    source: Path | bytes,
    required: Sequence[str] = (),
    *,
    optional: Sequence[str] = (),
    name: str = "the file",
) -> Table:
    """Read a table that has every `required` column, in any order, beside any others.

    The header is the row that names most of the `required` and `optional` columns, which also
    settles the delimiter. Rows above it and blank rows are passed over. `name` is what messages
    call a table given as bytes.
    """
    if isinstance(source, Path):
        name = source.name
        with source.open("rb") as file:
            source = file.read(MAX_MEGABYTES * 2**20 + 1)
    text = _decode(source, name)
    wanted = {plain_key(column) for column in (*required, *optional)}
    delimiter, header_number, headings = _find_header(text, wanted, name)
    keys = [plain_key(heading) for heading in headings]

    if absent := [column for column in required if plain_key(column) not in keys]:
        raise CourseError(
            f"{name} has no column called {' or '.join(map(repr, absent))}. "
            f"Row {header_number} holds: {', '.join(headings)[:200]}."
        )
    for key, count in Counter(keys).items():
        if count > 1 and key in wanted:
            heading = headings[keys.index(key)]
            raise CourseError(f"{name} has {count} columns called {heading!r}. Keep one.")

    rows = []
    try:
        for number, values in _records(text, delimiter, strict=True):
            if number <= header_number or values == headings:
                continue
            if any(values[len(keys) :]):
                raise CourseError(
                    f"{name}, row {number}: there are more values than columns. "
                    f"Put quotes around any value that holds {delimiter!r}."
                )
            values = (values + [""] * len(keys))[: len(keys)]
            rows.append(Row(number, dict(zip(keys, values, strict=True)), values))
    except csv.Error as error:
        raise CourseError(f"{name} is not a whole CSV table: {error}.") from error
    return Table(name, headings, rows)


def read_number(text: str, what: str) -> float:
    """A number in any locale's spelling, such as 1,000.50 or 1.000,50. `what` names it."""
    compact = re.sub(r"[\s'’٬]", "", unicodedata.normalize("NFKC", text)).replace("٫", ".")
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", compact):
        raise CourseError(f"{what}, {text!r}, could be read two ways. Write it with two decimals.")
    if re.fullmatch(r"\d([.,]\d+)?E[+-]\d\d?", compact, re.IGNORECASE):
        return float(compact.replace(",", "."))
    for thousands, point in (",.", ".,"):
        if re.fullmatch(rf"(\d+|[1-9]\d*([{thousands}]\d{{3}})+)([{point}]\d+)?", compact):
            return float(compact.replace(thousands, "").replace(point, "."))
    raise CourseError(f"{what}, {text!r}, is not a number.")


def _decode(data: bytes, name: str) -> str:
    if len(data) > MAX_MEGABYTES * 2**20:
        raise CourseError(f"{name} is larger than the limit of {MAX_MEGABYTES} MB for a table.")
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup if data else ""
    if text is None or "\0" in text or data.startswith(WORKBOOK_SIGNATURES):
        raise CourseError(f'{name} is not CSV text. Save it from the spreadsheet as "CSV UTF-8".')
    return unicodedata.normalize("NFC", text)


def _find_header(text: str, wanted: set[str], name: str) -> tuple[str, int, list[str]]:
    def fit(candidate: tuple[str, int, list[str]]) -> tuple[int, int]:
        values = candidate[2]
        named = len(wanted.intersection(map(plain_key, values)))
        return named, sum(map(bool, values))

    opening = text[: csv.field_size_limit()]
    candidates = [
        (delimiter, number, values)
        for delimiter in DELIMITERS
        for number, values in islice(_records(opening, delimiter), HEADER_WITHIN_ROWS)
    ]
    if not candidates:
        raise CourseError(f"{name} is empty.")
    return max(candidates, key=fit)


def _records(text: str, delimiter: str, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, each with its number."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    lines_read = 0
    for number, cells in enumerate(reader, start=1):
        # An unclosed quote swallows every later row without complaint, up to the last line break.
        if strict and reader.line_num - lines_read > 1 and text.count('"') % 2:
            raise csv.Error(f"a quote in row {number} is never closed")
        lines_read = reader.line_num
        values = [cell.replace("\ufeff", "").replace("\u200b", "").strip() for cell in cells]
        if any(values):
            yield number, values
