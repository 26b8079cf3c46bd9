"""Rewriting code that imports or uses a part of the course by a name that it no longer has."""

import ast
import re
import tomllib
import warnings
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

from course.execution.fingerprint import PACKAGE

TABLE = PACKAGE / "lessons" / "moved_names.toml"
LONGEST_REWRITTEN = 100_000
MOST_LINES_SKIPPED = 50
TIMING_MAGIC = re.compile(rb"(?m)^([ \t]*)(%time(?:it)? )")
CELL_MAGIC = re.compile(r"(?:\s*%%.*\n)?")


@cache
def moved_names() -> Mapping[str, str]:
    return tomllib.loads(TABLE.read_text(encoding="utf-8"))


def with_current_names(sources: Iterable[str]) -> list[str]:
    """Rewrite a notebook's code cells. Comments, layout and the names that they bind are kept."""
    return list(map(_Rewriter(moved_names()).rewrite, sources))


def update_names(cells: Iterable[dict[str, Any]]) -> None:
    """Do so in place, to the code among a notebook's cells."""
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    for cell, source in zip(code, with_current_names(c["source"] for c in code), strict=True):
        cell["source"] = source


class _Rewriter:
    def __init__(self, table: Mapping[str, str]) -> None:
        self._table = table
        self._last_words = {old.rpartition(".")[2] for old in table}
        self._bound = {"course": "course"}
        """What each name that the cells so far have imported stood for."""

    def rewrite(self, source: str) -> str:
        relevant = "course" in source or any(word in source for word in self._last_words)
        if not relevant or len(source) > LONGEST_REWRITTEN:
            return source
        code = source.encode(errors="surrogatepass")  # The parser counts columns in bytes.
        starts = [0, *accumulate(map(len, code.splitlines(keepends=True)))]
        pieces, done, needed, imported = [], 0, {}, set()
        for node in _imports_and_uses(code):
            start = starts[node.lineno - 1] + node.col_offset
            end = starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)
            old = code[start:end].decode(errors="replace")
            if isinstance(node, ast.Import):
                new = self._import(node)
                imported |= {self._moved(alias.name) for alias in node.names if not alias.asname}
            elif isinstance(node, ast.ImportFrom):
                before = code[starts[node.lineno - 1] : start].decode(errors="replace")
                new = self._import_from(node, old, before)
            elif (new := self._use(old)) and (module := _module_of(new)) not in imported:
                needed[module] = f"import {module}\n"
            if new:
                pieces += [code[done:start], new.encode()]
                done = end
        text = b"".join([*pieces, code[done:]]).decode(errors="surrogatepass")
        return CELL_MAGIC.sub(lambda magic: magic[0] + "".join(needed.values()), text, count=1)

    def _moved(self, name: str) -> str:
        """Follow the longest match, and then any later move."""
        for _ in self._table:
            old = max((old for old in self._table if _within(name, old)), key=len, default=None)
            # A module may have moved into a package of its own old name.
            if old is None or (_within(name, new := self._table[old]) and _within(new, old)):
                break
            name = new + name.removeprefix(old)
        return name

    def _import(self, node: ast.Import) -> str | None:
        self._bound |= {alias.asname: alias.name for alias in node.names if alias.asname}
        names = [ast.alias(self._moved(alias.name), alias.asname) for alias in node.names]
        new = ast.unparse(ast.Import(names))
        return new if new != ast.unparse(node) else None

    def _import_from(self, node: ast.ImportFrom, old: str, before: str) -> str | None:
        if node.level:
            return None
        homes: dict[str, list[str]] = {}
        renamed = False
        for alias in node.names:
            bound = alias.asname or alias.name
            self._bound[bound] = f"{node.module}.{alias.name}"
            module, _, name = self._moved(self._bound[bound]).rpartition(".")
            homes.setdefault(module, []).append(name if name == bound else f"{name} as {bound}")
            renamed |= name != alias.name
        if len(homes) == 1 and not renamed:
            if module == node.module:
                return None
            return re.sub(r"(?s)from\b.*?\bimport\b", f"from {module} import", old, count=1)
        indent = before.removesuffix(before.lstrip())
        lists = {module: ", ".join(names) for module, names in homes.items()}
        if comments := re.findall(r"#.*", old):
            inside = "".join(f"{indent}    {line}\n" for line in (*comments, f"{lists[module]},"))
            lists[module] = f"(\n{inside}{indent})"
        separator = "; " if before.strip() else f"\n{indent}"
        return separator.join(f"from {module} import {names}" for module, names in lists.items())

    def _use(self, dotted: str) -> str | None:
        """The full new name, unless rewriting the import of its first word is enough."""
        first, dot, rest = re.sub(r"[\s\\]", "", dotted).partition(".")
        if first not in self._bound:
            return None
        new = self._moved(self._bound[first] + dot + rest)
        return new if new != self._moved(self._bound[first]) + dot + rest else None


def _within(name: str, outer: str) -> bool:
    return f"{name}.".startswith(f"{outer}.")


def _module_of(name: str) -> str:
    """The module that must be loaded before this dotted name can be used."""
    parts = name.split(".")
    while len(parts) > 1:
        path = PACKAGE.joinpath(*parts[1:])
        if path.is_dir() or path.with_suffix(".py").is_file():
            break
        parts.pop()
    return ".".join(parts)


def _parse(code: bytes) -> ast.Module:
    """Parse around magics and unfinished lines, with all else in its place."""
    lines = TIMING_MAGIC.sub(lambda m: m[1] + b"pass;".ljust(len(m[2])), code).splitlines()
    for _ in range(MOST_LINES_SKIPPED):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(b"\n".join(lines).decode())
        except SyntaxError as error:
            index = min(error.lineno or 1, len(lines)) - 1
            line = lines[index]
            indent = line.removesuffix(line.lstrip())
            stand_in = indent + (b"if 1:" if line.rstrip().endswith(b":") else b"pass")
            lines[index] = b"" if line == stand_in else stand_in
        except (ValueError, RecursionError, MemoryError):
            break
    return ast.Module([], [])


@lru_cache(maxsize=1024)  # Most cells are the same for the whole class.
def _imports_and_uses(code: bytes) -> list[ast.Import | ast.ImportFrom | ast.Attribute]:
    """Each import and each whole dotted name, in reading order."""
    found: list[ast.Import | ast.ImportFrom | ast.Attribute] = []
    inner = set()
    for node in ast.walk(_parse(code)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            found.append(node)
        elif isinstance(node, ast.Attribute) and node not in inner:
            owner: ast.expr = node
            while isinstance(owner, ast.Attribute):
                owner = owner.value
                inner.add(owner)
            if isinstance(owner, ast.Name):
                found.append(node)
    return sorted(found, key=lambda node: (node.lineno, node.col_offset))
