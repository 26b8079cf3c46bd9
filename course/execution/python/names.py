"""Which global names a cell binds, reads and alters, found without running it."""

import ast
import builtins
import re
import symtable
import warnings
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from functools import lru_cache

from course.execution.python.statements import Statement, joined, statements_in

ANY_NAME = "*"
"""Stands for whatever `from module import *` or `%run` binds."""
BUILT_IN = frozenset(vars(builtins)) | {"display", "get_ipython"}
WORD = re.compile(r"[^\W\d]\w*")
BROKEN_BINDING = re.compile(r"\s*+(?:(?:def|class)\s+(\w+)|([\w, ]+)=)")


@dataclass(frozen=True)
class Names:
    binds: frozenset[str] = frozenset()
    imports: frozenset[str] = frozenset()
    """Those of `binds` that an import binds."""
    immediate: frozenset[str] = frozenset()
    """Read as the code runs, before it has bound them."""
    deferred: frozenset[str] = frozenset()
    """Read from inside its functions."""
    alters: frozenset[str] = frozenset()
    """Given a new item or attribute."""
    called_on: frozenset[str] = frozenset()
    """Had a method called for its effect, as in `model.compile()`."""
    passed: frozenset[str] = frozenset()
    """Given to a function that is called for its effect."""

    @property
    def reads(self) -> frozenset[str]:
        return self.immediate | self.deferred


@lru_cache(maxsize=512)
def names_in(source: str) -> Names:
    """What a whole cell takes from other cells, and leaves for them."""
    total: dict[str, frozenset[str]] = vars(Names()).copy()
    for statement in statements_in(source):
        names = vars(names_of(statement))
        names = names | {"immediate": names["immediate"] - total["binds"]}
        total = {kind: total[kind] | names[kind] for kind in total}
    return Names(**total | {"deferred": total["deferred"] - total["binds"]})


@lru_cache(maxsize=4096)
def names_of(statement: Statement) -> Names:
    match statement.node:
        case None:
            meant = BROKEN_BINDING.match(statement.text)
            return Names(frozenset(WORD.findall(meant[1] or meant[2]) if meant else ()))
        case ast.ImportFrom(names=[ast.alias("*")]):
            return Names(alters=frozenset([ANY_NAME]))
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_line_magic"),
                [ast.Constant("time" | "run" as magic), ast.Constant(str(code))],
            )
        ):
            return names_in(code) if magic == "time" else Names(alters=frozenset([ANY_NAME]))
        case node:
            try:
                with warnings.catch_warnings(action="ignore"):
                    table = symtable.symtable(statement.text, "cell", "exec")
                return _names_of_python(node, table)
            except (SyntaxError, RecursionError):
                return Names()


def definitions_in(source: str) -> str:
    """The cell's imports, functions and classes: what is worth keeping of a cell that crashed."""
    return joined([statement for statement in statements_in(source) if statement.is_definition])


def imports_in(source: str) -> Iterator[str]:
    """The dotted name of everything imported anywhere in the code."""
    for node in _nodes_in(source):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def siblings_imported_in(source: str) -> Iterator[str]:
    """The modules that the code imports from its own folder, with a leading dot."""
    for node in _nodes_in(source):
        if isinstance(node, ast.ImportFrom) and node.level:
            names = [node.module] if node.module else [alias.name for alias in node.names]
            yield from (name.partition(".")[0] for name in names)


def strings_in(source: str) -> Iterator[str]:
    for node in _nodes_in(source):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def _nodes_in(source: str) -> Iterator[ast.AST]:
    for statement in statements_in(source):
        if statement.node:
            yield from ast.walk(statement.node)


def _names_of_python(statement: ast.stmt, table: symtable.SymbolTable) -> Names:
    symbols = table.get_symbols()
    binds = {symbol.get_name() for symbol in symbols if symbol.is_local()}
    imports = {symbol.get_name() for symbol in symbols if symbol.is_imported()}
    read = {symbol.get_name() for symbol in symbols if symbol.is_referenced()}
    # From Python 3.12 the table also lists the variables of comprehensions, which do not last.
    loops = (node for node in _run_at_once(statement) if isinstance(node, ast.comprehension))
    fleeting, lasting = _variables_of(loops), list(_outside_their_loops(statement))
    binds -= fleeting - {name.id for name in lasting if not isinstance(name.ctx, ast.Load)}
    read -= fleeting - {name.id for name in lasting if isinstance(name.ctx, ast.Load)}
    alters: set[str] = set()
    called_on: set[str] = set()
    passed: set[str] = set()
    for node in _run_at_once(statement):
        match node:
            case ast.AugAssign(target=ast.Name(name)):
                read.add(name)
            case ast.Subscript(owner, ctx=ast.Store()) | ast.Attribute(owner, ctx=ast.Store()):
                alters |= _root_of(owner)
            # Training is the one effect whose result is usually kept.
            case ast.Call(ast.Attribute(owner, "fit")):
                called_on |= _root_of(owner)
            case ast.Call(ast.Attribute(attr="run_line_magic" | "run_cell_magic"), arguments):
                read |= {word for each in arguments for word in WORD.findall(ast.unparse(each))}
            case ast.Expr(ast.Call(ast.Name("print" | "display"))):
                pass
            case ast.Expr(ast.Call(function, arguments)):
                if isinstance(function, ast.Attribute):
                    called_on |= _root_of(function)
                passed |= {each.id for each in arguments if isinstance(each, ast.Name)}
    # A loop reads its own variables, where `x = x + 1` reads an earlier cell's.
    if isinstance(statement, ast.For | ast.With):
        read -= binds & _targets(statement)
    found = (binds, imports, read, _globals_within(table), alters, called_on, passed)
    return Names(*map(frozenset, found))


def _run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all within it, but for the insides of functions and classes."""
    if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _run_at_once(child)


def _variables_of(loops: Iterable[ast.comprehension]) -> set[str]:
    targets = (node for loop in loops for node in ast.walk(loop.target))
    return {node.id for node in targets if isinstance(node, ast.Name)}


def _outside_their_loops(node: ast.AST, own: Set[str] = frozenset()) -> Iterator[ast.Name]:
    """Each use of a name, but for a comprehension's uses of its own variables."""
    if isinstance(node, ast.Name) and node.id not in own:
        yield node
    elif isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
        yield from _outside_their_loops(node.generators[0].iter, own)
        own = own | _variables_of(node.generators)
    if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda):
        for child in ast.iter_child_nodes(node):
            yield from _outside_their_loops(child, own)


def _root_of(node: ast.expr) -> set[str]:
    """The `model` of `model.layers[0].trainable`, if the expression starts with a name."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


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
