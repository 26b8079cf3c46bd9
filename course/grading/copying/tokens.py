"""Code and prose as tokens that stay the same when a copy is renamed or reformatted."""

import ast
import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from course.execution.python.statements import statements_in

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
"""Scripts that put no space between words, so that each character is taken for one."""
WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
REMARK = re.compile(r"""(?s)\"\"\"(.*?)\"\"\"|'''(.*?)'''|#+([^\n]*)""")
OWN_NAME = "name"
UNREAD_FIELDS = {"ctx", "annotation", "returns", "type_comment", "kind", "type_params"}


class Phrase(NamedTuple):
    """One statement without those inside it, or one stretch of prose."""

    tokens: tuple[str, ...]
    places: tuple[int, ...]
    """For each token, the index of its line of code, or of its word."""


def prose_phrases(text: str) -> list[Phrase]:
    words = tuple(unicodedata.normalize("NFKC", word).casefold() for word in WORD.findall(text))
    return [Phrase(words, tuple(range(len(words))))] if words else []


def remarks_in(code: str) -> str:
    """The comments and docstrings."""
    return "\n".join(filter(None, ("".join(found).strip() for found in REMARK.findall(code))))


def code_phrases(code: str, without: Collection[str] = ()) -> list[Phrase]:
    """The syntax tree of each statement, with a placeholder for every name that the code chose.

    Layout, comments, imports and annotations are left out, as are assignments to `without`.
    """
    reader = _Reader()
    for statement in statements_in(code):
        match statement.node:
            case None:
                reader.read_broken(statement.text, statement.position[0])
            case ast.Assign([ast.Name(name)]) if name in without:
                pass
            case node:
                reader.read(node)
    return reader.phrases()


class _Reader:
    def __init__(self) -> None:
        self._bound: set[str] = set()
        self._read: list[tuple[list[str], list[int], dict[str, str]]] = []

    def phrases(self) -> list[Phrase]:
        """Only now is it known which names the code binds. Until here, each has a $ before it."""
        own = {f"${name}": OWN_NAME for name in self._bound}
        return [
            Phrase(tuple(parameters.get(t) or own.get(t, t) for t in tokens), tuple(places))
            for tokens, places, parameters in self._read
        ]

    def read_broken(self, text: str, first_line: int) -> None:
        """Code that does not parse has no tree, so its words and signs have to do."""
        for line, code in enumerate(REMARK.sub("", text).split("\n"), first_line - 1):
            if signs := re.findall(r"\.?\w+|\S", code):
                tokens = [OWN_NAME if sign.isidentifier() else sign for sign in signs]
                self._read.append((tokens, [line] * len(tokens), {}))

    def read(self, top: ast.stmt) -> None:
        # With stacks, since Python parses code that is nested too deeply to recurse through.
        statements: list[tuple[ast.stmt, dict[str, str]]] = [(top, {})]
        while statements:
            statement, parameters = statements.pop()
            match statement:
                case ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Expr(ast.Constant()):
                    continue
                case ast.FunctionDef(name, arguments):
                    self._bound.add(name)
                    numbered = enumerate(arguments.args)
                    parameters = parameters | {f"${a.arg}": f"parameter {n}" for n, a in numbered}
                case ast.ClassDef(name):
                    self._bound.add(name)
                case ast.AugAssign(target, operator, value):
                    spelt_out = ast.Assign([target], ast.BinOp(target, operator, value))
                    statement = ast.copy_location(spelt_out, statement)
                case ast.AnnAssign(target, _, ast.expr() as value):
                    statement = ast.copy_location(ast.Assign([target], value), statement)
            tokens, places = [], []
            nodes: list[Any] = [statement]
            line = statement.lineno
            while nodes:
                node = nodes.pop()
                if isinstance(node, ast.stmt) and node is not statement:
                    statements.append((node, parameters))
                    continue
                line = getattr(node, "lineno", line)
                tokens.append(self._token(node))
                places.append(line - 1)
                parts = [*_parts(node)]
                if type(node) is ast.BinOp and type(node.op) in (ast.Add, ast.Mult):
                    parts.sort(key=lambda part: self._rank(part, parameters))
                nodes += reversed(parts)
            self._read.append((tokens, places, parameters))

    def _rank(self, operand: ast.AST, parameters: dict[str, str]) -> str:
        """Puts `a * 2` and `2 * a` in one order, whatever `a` is called."""
        token = self._token(operand)
        return parameters.get(token, OWN_NAME) if type(operand) is ast.Name else token

    def _token(self, node: Any) -> str:
        kind = type(node)
        if kind is ast.Name:
            if type(node.ctx) is ast.Store:
                self._bound.add(node.id)
            return f"${node.id}"
        if kind is ast.Attribute:
            return f".{node.attr}"
        if kind is ast.Constant:
            return _constant(node.value)
        if kind is ast.keyword:
            return f"{node.arg}="
        if kind is ast.arg:
            self._bound.add(node.arg)
        return str(type(getattr(node, "op", node)).__name__)


def _constant(value: object) -> str:
    """So that 1, 1. and 1.0 are one number. An integer may be too long to print in decimal."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return hex(value) if type(value) is int else repr(value)


def _parts(node: ast.AST) -> Iterator[ast.AST]:
    for field in node._fields:
        if field in UNREAD_FIELDS or field == "op":
            continue
        value = getattr(node, field, None)
        if field == "keywords" and value:
            yield from sorted(value, key=lambda keyword: keyword.arg or "")
        elif field == "body" and type(value) is list:
            yield from _returning_at_once(value)
        elif type(value) is list:
            yield from (each for each in value if isinstance(each, ast.AST))
        elif isinstance(value, ast.AST):
            yield value


def _returning_at_once(body: list[ast.stmt]) -> list[ast.stmt]:
    """Reads `result = a + b` and `return result` as `return a + b`."""
    match body[-2:]:
        case [ast.Assign([ast.Name(one)], value) as last, ast.Return(ast.Name(two))] if one == two:
            return [*body[:-2], ast.copy_location(ast.Return(value), last)]
    return body
