"""Splitting a cell into its top-level statements, even when some of them are not valid Python."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

LONGEST_PARSED = 100_000
MOST_LINES_MENDED = 1000
MOST_BROKEN = 50
MOST_CLAUSES = 40
"""How many unindented lines one statement may have, in a cell that does not parse as a whole."""
BLANK_TOP = re.compile(r"(?:[ \t]*\n)*")
# The body of these cell magics is ordinary Python.
TRANSPARENT_MAGIC = re.compile(r"\A(\s*)%%(?:time|capture)[ \t]*$", re.MULTILINE)
OPENING_LINE = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
UNFINISHED = re.compile("never closed|unterminated triple|EOF")

Position = tuple[int, int]
"""A line and a column."""


@dataclass(frozen=True)
class Statement:
    position: Position
    text: str
    """As plain Python, unless it is broken."""
    node: ast.stmt | None = None
    error: SyntaxError | None = None
    """Why a broken one cannot be read. Its line is numbered within the cell."""

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)

    @property
    def in_place(self) -> str:
        """The text, below enough blank lines that an error names its line in the cell."""
        return "\n" * (self.position[0] - 1) + self.text


@lru_cache(maxsize=1024)
def statements_in(source: str) -> tuple[Statement, ...]:
    if len(source) > LONGEST_PARSED:
        return ()
    source = without_cell_magic(source.replace("\r\n", "\n").replace("\r", "\n"))
    try:
        return tuple(_parse(source))
    except SyntaxError:
        lines = source.split("\n")
        return tuple(_piece_by_piece(lines)) if len(lines) <= MOST_LINES_MENDED else ()


def joined(statements: list[Statement]) -> str:
    """A cell of only these statements, each where it was."""
    source = ""
    for statement in statements:
        line, column = statement.position
        source += "\n" * (line - 1 - source.count("\n"))
        beside = len(source.rpartition("\n")[2].encode())
        source += (";".ljust(column - beside) if beside else "") + statement.text
    return source


def position_of(node: ast.stmt) -> Position:
    decorators = getattr(node, "decorator_list", ())
    return (decorators[0].lineno, 0) if decorators else (node.lineno, node.col_offset)


def blank_top(source: str) -> str:
    """The blank lines that open a cell. IPython drops them, which renumbers the rest."""
    blanks = BLANK_TOP.match(source)
    return "\n" * blanks[0].count("\n") if blanks else ""


def without_cell_magic(source: str) -> str:
    return TRANSPARENT_MAGIC.sub(r"\1", source)


def _parse(source: str) -> list[Statement]:
    try:
        with warnings.catch_warnings(action="ignore"):
            try:
                nodes = ast.parse(source).body
            except SyntaxError:
                source = blank_top(source) + TransformerManager().transform_cell(source)
                nodes = ast.parse(source).body
    # From Python 3.12, the tokenizer answers a null after an indented line with a SystemError.
    except (ValueError, RuntimeError, MemoryError, SystemError) as error:
        raise SyntaxError(str(error)) from None
    lines = source.encode().split(b"\n")
    statements = []
    for node in nodes:
        line, column = position_of(node)
        spanned = lines[line - 1 : node.end_lineno]
        spanned[-1] = spanned[-1][: node.end_col_offset]
        statements.append(Statement((line, column), b"\n".join(spanned)[column:].decode(), node))
    return statements


def _piece_by_piece(lines: list[str]) -> Iterator[Statement]:
    """Cut at unindented lines, and read what lies between the cuts."""
    cuts = [number for number, line in enumerate(lines) if OPENING_LINE.match(line)] + [len(lines)]
    start = broken = 0
    while start < len(lines) and broken < MOST_BROKEN:
        ends = [cut for cut in cuts if cut > start][:MOST_CLAUSES]
        statements, start = _next_piece(lines, start, ends)
        broken += any(each.error for each in statements)
        yield from statements


def _next_piece(lines: list[str], start: int, ends: list[int]) -> tuple[list[Statement], int]:
    """The statements of the shortest piece that parses, or else a broken one; and its end."""

    def up_to(end: int) -> list[Statement]:
        return _parse("\n" * start + "\n".join(lines[start:end]))

    errors = []
    for end in ends:
        try:
            return up_to(end), end
        except SyntaxError as error:
            errors.append(error.with_traceback(None))
            if not (UNFINISHED.search(error.msg) or lines[start].startswith("@")):
                break
    # The first line may be whole, and the one below it indented by mistake.
    with suppress(SyntaxError):
        return up_to(start + 1), start + 1
    text = "\n".join(lines[start : ends[0]]).rstrip()
    return [Statement((start + 1, 0), text, error=errors[0])], ends[0]
