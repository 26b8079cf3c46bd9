"""Rewriting a lesson's module so that it holds no multiple-choice key and no stand-in.

The module is run once more, with its expressions watched. So they are found by their values,
whether the author wrote them out or made them with a helper, a table or a loop.
"""

import ast
import copy
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, TypeVar

from course.checking import Exercise, Part
from course.checking.questions import Choice
from course.execution.python.names import names_in

IMPORT = "from course import checking as _checking"
T = TypeVar("T")


@dataclass(frozen=True)
class Keeping:
    """What a class is given all the same."""

    keys: bool = False
    stand_ins: Collection[str] = ()
    """The names of those that take the place of dropped exercises."""


@dataclass
class Withholding:
    removed: list[ast.AST] = field(default_factory=list)
    """The pieces of code that were taken out."""
    choices: list[Choice] = field(default_factory=list)
    """The questions whose keys they held."""


def withhold(code: bytes, tree: ast.Module, module: ModuleType, keeping: Keeping) -> Withholding:
    """Change `tree`, which was parsed from `code`, the text of `module`."""
    rewriter = _Rewriter(code, tree, module, keeping)
    rewriter.visit(tree)
    if rewriter.done.removed:
        first = bool(ast.get_docstring(tree)) + sum(map(_is_from_future, tree.body))
        tree.body.insert(first, ast.parse(IMPORT).body[0])
    return rewriter.done


class _Watcher(ast.NodeTransformer):
    """Passes each expression that is worked out just once, as the module loads, to `_seen`."""

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.FunctionDef) and not ast.unparse(node.args):
            return self.generic_visit(node)
        if isinstance(node, _NEVER_ENTERED):
            return node
        if not isinstance(node, _NEVER_SPLIT):
            self.generic_visit(node)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if isinstance(node, ast.expr) and is_read and not isinstance(node, ast.Starred | ast.Slice):
            place = ast.Constant(_place(node))
            return ast.Call(ast.Name("_seen", ast.Load()), [place, node], [])
        return node


_NEVER_ENTERED = (
    *(ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.For, ast.While),
    *(ast.Constant, ast.JoinedStr, ast.pattern),
)
_NEVER_SPLIT = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, code: bytes, tree: ast.Module, module: ModuleType, keeping: Keeping) -> None:
        self.done, self._keeping, self._tree = Withholding(), keeping, tree
        self._values: dict[str, Any] = {}
        watched = ast.fix_missing_locations(_Watcher().visit(ast.parse(code)))
        names = {key: value for key, value in vars(module).items() if key.startswith("__")}
        exec(compile(watched, str(module.__file__), "exec"), names | {"_seen": self._seen})

    def _seen(self, place: str, value: T) -> T:
        # A list may be added to later.
        self._values[place] = copy.copy(value) if type(value) is list else value
        return value

    def _value(self, node: ast.expr) -> Any:
        return self._values.get(_place(node)) if hasattr(node, "lineno") else None

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.expr) and (code := self._without_keys(node)):
            self.done.removed.append(node)
            return ast.parse(code, mode="eval").body
        if isinstance(node, ast.Call):
            node.args = [self._without_stand_ins(node, each) for each in node.args]
            for keyword in node.keywords:
                keyword.value = self._without_stand_ins(node, keyword.value, keyword.arg)
        return super().visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.FunctionDef:
        """Also take out the local names that only the removed expressions used."""
        start = len(self.done.removed)
        self.generic_visit(node)
        for statement in reversed(node.body[:]) if self.done.removed[start:] else ():
            if isinstance(statement, ast.Assign | ast.AnnAssign | ast.FunctionDef):
                bound = names_in(ast.unparse(statement)).binds
                others = [each for each in node.body if each is not statement]
                if bound & _words(self.done.removed[start:]) and not bound & _words(others):
                    node.body.remove(statement)
                    self.done.removed.append(statement)
        return node

    def _without_keys(self, node: ast.expr) -> str:
        """Code for the same value with no key, if the value is multiple-choice and nothing else."""
        if self._keeping.keys:
            return ""
        value = self._value(node)
        # An exercise is written out afresh only where a helper or a loop has made it.
        is_made = isinstance(node, ast.ListComp) or (
            isinstance(node, ast.Call) and self._value(node.func) is not Exercise
        )
        kinds: list[tuple[Callable[[Any], bool], Callable[[Any], str]]] = [(_has_key, self._part)]
        for fits, write in [*kinds, *[(_is_quiz, self._quiz)] * is_made]:
            if fits(value):
                return write(value)
            if type(value) in (list, tuple) and value and all(map(fits, value)):
                items = "".join(f"{write(each)}, " for each in value)
                return f"[{items}]" if type(value) is list else f"({items})"
        return ""

    def _part(self, part: Part) -> str:
        question = part.question
        assert isinstance(question, Choice)
        self.done.choices.append(question)
        shares = f", shares={question.listed!r}" * (question.listed != question.name)
        arguments = f"{question.name!r}, points={part.points!r}, options={question.options!r}"
        return f"_checking.choice({arguments}{shares})"

    def _quiz(self, exercise: Exercise) -> str:
        texts = ", ".join(map(repr, (exercise.id, exercise.title, exercise.section)))
        parts = ", ".join(map(self._part, exercise.parts))
        return f"_checking.Exercise({texts}, [{parts}], {list(exercise.hints)!r})"

    def _without_stand_ins(
        self, call: ast.Call, given: ast.expr, name: str | None = ""
    ) -> ast.expr:
        """One argument of a call, or what takes its place if it is an exercise's stand-ins."""
        made, value = self._value(call), self._value(given)
        if isinstance(made, Exercise) and made.stand_ins and value is made.stand_ins:
            written = self._as_written(value)
        elif name == "stand_ins" and isinstance(given, ast.Dict):
            written = _entries(given)
            value = written
        else:
            return given
        kept = [each for each in value if each in self._keeping.stand_ins]
        lacking = [each for each in value if each not in kept]
        if not lacking or not written.keys() >= set(kept):
            return given  # If it holds too much, the audit of the edition says so.
        self.done.removed.append(given)
        entries = ", ".join(f"{each!r}: {ast.unparse(written[each])}" for each in kept)
        return ast.parse(f"_checking.Withheld({lacking!r}, {{{entries}}})", mode="eval").body

    def _as_written(self, stand_ins: Mapping[str, Any]) -> dict[str, ast.expr]:
        """The code of each, from the `{...}` in this module that made them."""
        for node in ast.walk(self._tree):
            if isinstance(node, ast.Dict) and self._value(node) is stand_ins:
                return _entries(node)
        return {}


def _entries(node: ast.Dict) -> dict[str, ast.expr]:
    pairs = zip(node.keys, node.values, strict=True)
    return {str(key.value): value for key, value in pairs if isinstance(key, ast.Constant)}


def _words(nodes: Sequence[ast.AST]) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}


def _has_key(value: object) -> bool:
    question = value.question if isinstance(value, Part) else None
    return isinstance(question, Choice) and bool(question.right)


def _is_quiz(value: object) -> bool:
    return isinstance(value, Exercise) and bool(value.parts) and all(map(_has_key, value.parts))


def _is_from_future(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"


def _place(node: ast.expr) -> str:
    """The same each time that the code is parsed."""
    return str((type(node), node.lineno, node.col_offset, node.end_lineno, node.end_col_offset))
