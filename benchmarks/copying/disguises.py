"""What a copier does to hide it."""

import ast
import random
import re

from benchmarks.copying.honest import Author

SYNONYMS = {
    **{"because": "given that", "so": "therefore", "but": "however", "small": "little"},
    **{"large": "great", "loss": "cost", "step": "move", "steps": "moves", "data": "samples"},
    **{"very": "really", "each": "any one", "weights": "coefficients", "rows": "records"},
    **{"about": "approximately", "update": "revision", "gradient": "derivative", "too": "overly"},
}
FILLERS = ("basically", "actually", "also", "just", "then", "generally")


def disguised_code(code: str, copier: Author) -> str:
    """Renamed, reordered, split into more statements, laid out anew and commented afresh."""
    rng, tree = copier.rng, ast.parse(code)
    for function in tree.body:
        _rename(function, rng)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.For):
            _reorder(node.body, rng)
        if isinstance(node, ast.FunctionDef) and rng.random() < 0.3:
            node.body[-1:] = ast.parse(
                f"final = {ast.unparse(node.body[-1].value)}\nreturn final"
            ).body
        # Products are turned round, which no amount of renaming would undo.
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and rng.random() < 0.15:
            node.left, node.right = node.right, node.left
    code = copier.commented(ast.unparse(tree))
    code = re.sub(r" ([-+*/@]) ", r"\1", code) if rng.random() < 0.5 else code
    return re.sub(r"(?m)^( +)(return \w+(?:, \w+)+)$", r"\n\1\2", code).replace("'", '"')


def disguised_prose(text: str, copier: Author) -> str:
    """With synonyms, words put in, a sentence left out and two others swapped."""
    rng, sentences = copier.rng, re.split(r"(?<=\.) ", text)
    if len(sentences) > 3:
        sentences.pop(rng.randrange(len(sentences)))
        at = rng.randrange(len(sentences) - 1)
        sentences[at : at + 2] = sentences[at + 1], sentences[at]
    words = []
    for word in " ".join(sentences).split():
        words.append(SYNONYMS.get(word, word) if rng.random() < 0.5 else word)
        words += [rng.choice(FILLERS)] * (rng.random() < 0.03)
    return " ".join(words)


def _rename(function: ast.FunctionDef, rng: random.Random) -> None:
    kept = {argument.arg for argument in function.args.args}
    own = sorted(_names(function, ast.Store) - kept)
    form = rng.choice(("my_{}", "{}_val", "tmp{1}", "var_{1}"))
    new = {name: form.replace("{}", "{0}").format(name, number) for number, name in enumerate(own)}
    for node in ast.walk(function):
        if isinstance(node, ast.Name):
            node.id = new.get(node.id, node.id)


def _reorder(body: list[ast.stmt], rng: random.Random) -> None:
    """Swap neighbouring assignments, where neither uses what the other sets."""
    for at in range(len(body) - 1):
        one, other = body[at : at + 2]
        if isinstance(one, ast.Assign) and isinstance(other, ast.Assign) and rng.random() < 0.7:
            ways = ((one, other), (other, one))
            if not any(_names(a, ast.Store) & _names(b, ast.expr_context) for a, b in ways):
                body[at : at + 2] = other, one


def _names(tree: ast.AST, use: type) -> set[str]:
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}
