"""Which global names a cell binds, reads and alters, found without running it."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

LONGEST_PARSED = 100_000
DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
# A line that only IPython understands: a magic or a shell command.
ESCAPED_LINE = re.compile(r"^([ \t]*)[%!].*$", re.MULTILINE)
WORD = re.compile(r"[^\W\d]\w*")


@dataclass(frozen=True)
class Names:
    binds: frozenset[str] = frozenset()
    imports: frozenset[str] = frozenset()
    """Those of `binds` that an import binds."""
    reads: frozenset[str] = frozenset()
    """Read before the cell has bound them, or from inside its functions."""
    alters: frozenset[str] = frozenset()
    """Given a new item or attribute."""


@lru_cache(maxsize=512)
def names_in(source: str) -> Names:
    binds: set[str] = set()
    imports: set[str] = set()
    alters: set[str] = set()
    reads = {word for line in ESCAPED_LINE.finditer(source) for word in WORD.findall(line[0])}
    deferred: set[str] = set()
    for statement in _statements(source):
        try:
            table = symtable.symtable(ast.unparse(statement), "cell", "exec")
        except (SyntaxError, RecursionError):
            continue
        symbols = table.get_symbols()
        read = {symbol.get_name() for symbol in symbols if symbol.is_referenced()}
        for node in ast.walk(statement):
            match node:
                case ast.AugAssign(target=ast.Name(name)):
                    read.add(name)
                case ast.Subscript(ast.Name(name), ctx=ast.Store()):
                    alters.add(name)
                case ast.Attribute(ast.Name(name), ctx=ast.Store()):
                    alters.add(name)
        assigned = {symbol.get_name() for symbol in symbols if symbol.is_local()}
        # A loop reads its own variables, where `x = x + 1` reads an earlier cell's.
        own = assigned if isinstance(statement, ast.For | ast.With) else set()
        reads |= read - binds - (own & _targets(statement))
        deferred |= set(_globals_within(table))
        binds |= assigned
        imports |= {symbol.get_name() for symbol in symbols if symbol.is_imported()}
    return Names(*map(frozenset, (binds, imports, reads | (deferred - binds), alters)))


def definitions_in(source: str) -> str:
    """The cell's imports, functions and classes: what is worth keeping of a cell that crashed."""
    kept = [statement for statement in _statements(source) if isinstance(statement, DEFINITIONS)]
    try:
        return "\n".join(map(ast.unparse, kept))
    except RecursionError:
        return ""


def imports_in(source: str) -> Iterator[str]:
    """The dotted name of everything imported anywhere in the code."""
    for statement in _statements(source):
        for node in ast.walk(statement):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _statements(source: str) -> list[ast.stmt]:
    if len(source) > LONGEST_PARSED:
        return []
    for text in (source, ESCAPED_LINE.sub(r"\1pass", source)):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(text).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return []


def _targets(statement: ast.stmt) -> set[str]:
    """Names that a compound statement assigns before, in reading order, it first reads them."""
    uses = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
    first: dict[str, ast.Name] = {}
    for node in sorted(uses, key=lambda node: (node.lineno, isinstance(node.ctx, ast.Store))):
        first.setdefault(node.id, node)
    augmented = [node.target for node in ast.walk(statement) if isinstance(node, ast.AugAssign)]
    return {
        name
        for name, node in first.items()
        if isinstance(node.ctx, ast.Store) and node not in augmented
    }


def _globals_within(table: symtable.SymbolTable) -> Iterator[str]:
    for inner in table.get_children():
        yield from (symbol.get_name() for symbol in inner.get_symbols() if symbol.is_global())
        yield from _globals_within(inner)
