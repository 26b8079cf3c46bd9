"""Taking out of a lesson's modules the code that only some removed expressions used."""

import ast
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.util import resolve_name

from course.execution.python.names import imports_in, names_in

Name = tuple[str, str]
"""A module, and one of its global names."""


@dataclass
class Module:
    tree: ast.Module
    package: str
    """What its relative imports start from."""
    stem: str
    """What a notebook calls it."""


@dataclass
class Pruned:
    dead: list[tuple[str, ast.stmt]]
    """What was taken out, each with its module."""
    dropped: set[str]
    """The modules that nothing imports any more."""
    shared: list[tuple[str, ast.stmt]]
    """What the removed expressions used, and other code still does."""


def prune(
    modules: Mapping[str, Module], removed: Mapping[str, Sequence[ast.AST]], users: Sequence[str]
) -> Pruned:
    """Change the modules' trees. `users` is the text of all else that may import them."""
    for module in modules.values():
        module.tree.body = [each for whole in module.tree.body for each in _split(whole)]
    graph, imported_before = _Graph(modules), _imported(modules)
    used = (n for home, nodes in removed.items() for node in nodes for n in graph.uses(home, node))
    suspects = graph.reached(used, among=graph.homes)
    wanted, named = _named_by(users, modules)
    for statement, home in graph.homes.items() if suspects else ():
        wanted += () if statement in suspects else graph.uses(home, statement)
    live = graph.reached(wanted, among=suspects)
    dead = suspects - live
    for module in modules.values():
        module.tree.body = [each for each in module.tree.body if each not in dead]
    return Pruned(
        [(home, each) for each, home in graph.homes.items() if each in dead],
        imported_before - _imported(modules) - named,
        [(home, each) for each, home in graph.homes.items() if each in suspects and each in live],
    )


class _Graph:
    """The top-level statements, and the global names that each sets and uses."""

    def __init__(self, modules: Mapping[str, Module]) -> None:
        self._modules = modules
        self.homes = {each: name for name, module in modules.items() for each in module.tree.body}
        self._imports = {name: _imports(each.tree, each.package) for name, each in modules.items()}
        self._setters: dict[Name, list[ast.stmt]] = defaultdict(list)
        for statement, home in self.homes.items():
            names = names_in(ast.unparse(statement))
            foreign = {local for local, _ in self._imports[home]}
            for name in names.binds | (names.alters | names.called_on) - foreign:
                self._setters[home, name].append(statement)

    def reached(self, names: Iterable[Name], among: Container[ast.stmt]) -> set[ast.stmt]:
        """The statements that these names need, however indirectly."""
        waiting, found = list(names), set[ast.stmt]()
        while waiting:
            for statement in self._setters.get(waiting.pop(), ()):
                if statement in among and statement not in found:
                    found.add(statement)
                    waiting += self.uses(self.homes[statement], statement)
        return found

    def uses(self, home: str, node: ast.AST) -> Iterator[Name]:
        imports = self._imports[home]
        starred = [dotted.removesuffix(".*") for local, dotted in imports if local == "*"]
        for name in names_in(ast.unparse(node)).reads:
            yield from ((module, name) for module in (home, *starred))
        for _, dotted in _imports(node, self._modules[home].package):
            yield _last_split(dotted)
        for first, dot, rest in (chain.partition(".") for chain in _chains(node)):
            for dotted in (full + dot + rest for local, full in imports if local == first):
                if dotted in self._modules:  # The module itself is passed around.
                    yield from (each for each in self._setters if each[0] == dotted)
                while "." in dotted:
                    yield (split := _last_split(dotted))
                    dotted = split[0]


def _named_by(users: Sequence[str], modules: Mapping[str, Module]) -> tuple[list[Name], set[str]]:
    """The names and the modules that notebooks and other lessons may be using."""
    imports = [dotted for text in users if "import " in text for dotted in imports_in(text)]
    text = "\n".join([*imports, *users])
    stems = {*re.findall(r"\w+", " ".join(imports)), *re.findall(r"(\w+)\.py\b", text)}
    named = {name for name, module in modules.items() if module.stem in stems}
    attributes = set(re.findall(r"\.(\w+)", text))
    if any(dotted.endswith("*") for dotted in imports):
        attributes.update(re.findall(r"\w+", text))
    return [(module, name) for module in named for name in attributes], named


def _imported(modules: Mapping[str, Module]) -> set[str]:
    """Those that another imports, or that are named in a string to be imported later."""
    found = set()
    for module in modules.values():
        for _, dotted in _imports(module.tree, module.package):
            found |= {dotted, _last_split(dotted)[0]}
        texts = (each.value for each in ast.walk(module.tree) if isinstance(each, ast.Constant))
        found |= {text.partition(":")[0] for text in texts if isinstance(text, str)}
    return {name for name in found & modules.keys() if name != modules[name].package}


def _imports(node: ast.AST, package: str) -> list[tuple[str, str]]:
    """Each name that is imported anywhere in it, and the full name of what that stands for."""
    found = []
    for each in ast.walk(node):
        if isinstance(each, ast.ImportFrom):
            origin = resolve_name("." * each.level + (each.module or ""), package)
            found += [(a.asname or a.name, f"{origin}.{a.name}") for a in each.names]
        elif isinstance(each, ast.Import):
            for alias in each.names:
                top = alias.name.partition(".")[0]
                found += [(alias.asname, alias.name)] if alias.asname else [(top, top)]
                found.append(("", alias.name))
    return found


def _chains(node: ast.AST) -> Iterator[str]:
    """Each whole `a` or `a.b.c` in it."""
    if isinstance(node, ast.Name | ast.Attribute) and (chain := _chain(node)):
        yield chain
    else:
        for child in ast.iter_child_nodes(node):
            yield from _chains(child)


def _chain(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute) and (start := _chain(node.value)):
        return f"{start}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _split(statement: ast.stmt) -> list[ast.stmt]:
    """An import of several names as one import for each, so that each can go alone."""
    if isinstance(statement, ast.ImportFrom):
        return [ast.ImportFrom(statement.module, [a], statement.level) for a in statement.names]
    return [statement]


def _last_split(dotted: str) -> Name:
    module, _, name = dotted.rpartition(".")
    return module, name
