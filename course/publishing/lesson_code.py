"""One lesson's code, as a class is given it."""

import ast
import sys
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from types import ModuleType

from course.checking.questions import Choice
from course.errors import CourseError
from course.lesson import Lesson
from course.publishing.audit import WRITE_IT_OUT
from course.publishing.pruning import Module, prune
from course.publishing.withholding import Keeping, withhold


def home_of(lesson: Lesson) -> ModuleType:
    """The `lesson.py` that declares it."""
    ours = (module for name, module in list(sys.modules.items()) if name.startswith("course."))
    return next(module for module in ours if vars(module).get("LESSON") is lesson)


def loaded_files(lesson: Lesson) -> dict[Path, ModuleType]:
    """Its modules that have been run, which are the only ones that can have made its exercises."""
    package = f"{home_of(lesson).__package__}."
    return {
        Path(module.__file__): module
        for name, module in list(sys.modules.items())
        if f"{name}.".startswith(package) and module.__file__
    }


def code_for_class(
    lesson: Lesson, files: dict[str, bytes], keeping: Keeping, users: Sequence[str]
) -> dict[str, bytes]:
    """The files of its folder, without keys, stand-ins and the code that only they used.

    `users` is the text of whatever else is published and may import from it.
    """
    home, loaded = home_of(lesson), loaded_files(lesson)
    folder, package = Path(str(home.__file__)).parent, str(home.__package__)
    modules, paths, removed, choices = {}, {}, {}, list[Choice]()
    for path, content in files.items():
        running = loaded.get(folder / path)
        if not (tree := _parsed(content) if path.endswith(".py") else None):
            continue
        within = ".".join([package, *Path(path).parent.parts])
        stem = Path(path).parent.name if path.endswith("__init__.py") else Path(path).stem
        name = running.__name__ if running else f"{within}.{Path(path).stem}"
        name = name.removesuffix(".__init__")
        modules[name], paths[name] = Module(tree, within, stem), path
        if running and (done := withhold(content, tree, running, keeping)).removed:
            removed[name] = done.removed
            choices += done.choices
    pruned = prune(modules, removed, users)
    for name, statement in pruned.shared:
        _require_no_key(statement, choices, folder / paths[name])
    # Written afresh from the tree, so that no comment on a key is left either.
    rewritten = {
        paths[name]: f"{ast.unparse(modules[name].tree)}\n".encode()
        for name in {*removed, *(home for home, _ in pruned.dead)}
    }
    dropped = {paths[name] for name in pruned.dropped}
    kept = {path: rewritten.get(path, files[path]) for path in files if path not in dropped}
    gone = [*chain(*removed.values()), *(statement for _, statement in pruned.dead)]
    return _without_files_of([*gone, *(modules[n].tree for n in pruned.dropped)], kept, users)


def _parsed(code: bytes) -> ast.Module | None:
    """A file for students to mend or fill in need not be valid Python."""
    try:
        return ast.parse(code)
    except (SyntaxError, ValueError):
        return None


def _without_files_of(
    gone: Sequence[ast.AST], files: dict[str, bytes], users: Sequence[str]
) -> dict[str, bytes]:
    """Leave out the files that only the removed code names, such as a table of keys."""
    named = {Path(text).name for node in gone for text in _strings_in(node)}
    code = (files[path].decode(errors="replace") for path in files if path.endswith(".py"))
    staying = "\n".join([*users, *code])
    unused = {name for name in named if name not in staying and not name.endswith(".ipynb")}
    return {path: files[path] for path in files if Path(path).name not in unused}


def _require_no_key(statement: ast.stmt, choices: Sequence[Choice], path: Path) -> None:
    """Refuse a constant that has to stay, if it has a question's name or its key among letters."""
    texts = _strings_in(statement) if isinstance(statement, ast.Assign | ast.AnnAssign) else []
    letters, offered = "".join(texts), {letter for each in choices for letter in each.options}
    for each in choices:
        is_of_keys = each.right in letters and letters != each.options
        if each.name in texts or (is_of_keys and set(letters) <= offered):
            raise CourseError(
                f"{path}, line {statement.lineno}, seems to hold the key to `{each.name}`, and "
                f"cannot be left out because other code uses it. {WRITE_IT_OUT}"
            )


def _strings_in(node: ast.AST) -> list[str]:
    values = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
    return [value for value in values if isinstance(value, str)]
