"""Made-up students who work alone, each with habits that run through all of their answers."""

import ast
import random
import re
import textwrap
from functools import cache
from pathlib import Path

CHOICE = re.compile(r"\{(?:(\w+):(?=[^{}]*\|))?([^{}]*)\}")
KEEPS_TO_HABIT = 0.85
NAMES = {
    "a": "a u first m_hat left",
    "b": "b v second bias right",
    "i": "i k idx j index",
    "n": "n m N size count",
    "A": "A inputs a_prev A_in below",
    "W": "W w weights Wl kernel",
    "Z": "Zs scores logits pre z_out",
    "dA": "dA da dX d_in back",
    "dW": "dW dw grad_W gW d_weights",
    "db": "db dB grad_b gb d_bias",
    "beta": "beta b1 rho decay beta1",
    "beta2": "beta2 b2 rho2 decay2 gamma",
    "delta": "delta dz d_out dL signal",
    "epoch": "epoch e ep it sweep",
    "eps": "eps epsilon tiny EPS small",
    "error": "error diff err residual d",
    "grads": "grads gradients found slopes derivs",
    "loss": "loss losses ce costs per_row",
    "new": "new updated fresh nxt latest",
    "order": "order indices perm shuffled ids",
    "out": "out result res output ans",
    "powers": "exps exp_z powers E numer",
    "rows": "rows batch ix chunk picked",
    "safe": "safe probs q clipped stable",
    "spread": "std scale sigma sd spread",
    "step": "step update change move amount",
    "total": "total s acc running summed",
    "trail": "trail cache memory saved history",
}
WORDINGS = {
    "the": "{the|the|our|my|this|its}",
    "is": "{is|is|is usually|becomes|seems|gets}",
    "and": "{and|and|and then|and so|plus}",
    "so": "{so|which means|meaning|and therefore|hence|so that}",
    "but": "{but|although|though|yet|even if}",
    "because": "{because|mainly because|probably because|simply because}",
    "each": "{each|every|any|every single}",
    "I": "{I|I|we|I first|I also}",
    "it": "{it|it|this|that|the model}",
    "too": "{too|far too|a bit too|much too|way too}",
    "very": "{very|really|extremely|quite|rather}",
    "loss": "{loss|training loss|cost|error|objective}",
    "weights": "{weights|parameters|weights and biases|coefficients}",
    "steps": "{steps|updates|moves|jumps}",
    "batch": "{batch|mini batch|group}",
    "batches": "{batches|mini batches|groups}",
    "rows": "{rows|examples|samples|images|data points}",
}
HABITS = {
    "methods": 0.45,
    "dot": 0.25,
    "square": 0.15,
    "root": 0.1,
    "last axis": 0.15,
    "transpose": 0.05,
    "names result": 0.2,
    "converts inputs": 0.1,
    "prints": 0.04,
    "comments": 0.4,
}
"""The share of students who have each."""


@cache
def approaches() -> dict[str, list[str]]:
    text = Path(__file__).with_name("answers.txt").read_text(encoding="utf-8")
    sections = (section.split("\n", 1) for section in text.split("\n== ")[1:])
    return {name: body.strip().split("\n--\n") for name, body in sections}


class Author:
    def __init__(self, rng: random.Random) -> None:
        self.rng, self._leanings = rng, {}
        self.habits = {habit for habit, share in HABITS.items() if rng.random() < share}
        self._names = {role: self._pick(names.split()) for role, names in NAMES.items()}

    def code(self, exercise: str, starter: str) -> str:
        """The starter's functions, with bodies of the author's own."""
        text = self._expand(self._pick(approaches()[exercise], "approach", 0.3))
        bodies = re.sub(r"\$(\w+)", lambda role: self._names[role[1]], text).split("\n>>\n")
        headings = re.findall(r"(?m)^def .*", starter)
        functions = (
            f"{heading}\n{textwrap.indent(body, '    ')}"
            for heading, body in zip(headings, bodies, strict=True)
        )
        code = ast.unparse(_Habits(self).visit(ast.parse("\n".join(functions))))
        return self.commented(code) if "comments" in self.habits else code

    def commented(self, code: str) -> str:
        lines = []
        for line in code.splitlines():
            if line.startswith(" ") and self.rng.random() < 0.25:
                comment = self._expand(self.rng.choice(approaches()["comment"]))
                lines.append(f"{line[: -len(line.lstrip())]}# {comment}")
            lines.append(line)
        return "\n".join(lines)

    def essay(self, question: str) -> str:
        """One or two ways of putting most of the points that there are to make."""
        points = [point.split("\n~\n") for point in approaches()[question]]
        sentences = [
            self._expand(way)
            for ways in points
            if self.rng.random() < 0.9
            for way in self.rng.sample(ways, self.rng.choice((1, 1, 2)))
        ]
        text = re.sub("%n", lambda _: str(self.rng.randint(20, 98)), " ".join(sentences))
        return re.sub(r"\w+", lambda word: self._in_own_words(word[0]), text)

    def _in_own_words(self, word: str) -> str:
        if self.rng.random() < 0.01:
            return word[:-2] + word[:-3:-1]  # A typing slip.
        return self._expand(WORDINGS.get(word, word))

    def does(self, habit: str) -> bool:
        return habit in self.habits and self.rng.random() < KEEPS_TO_HABIT

    def _expand(self, text: str) -> str:
        return CHOICE.sub(lambda choice: self._pick(choice[2].split("|"), choice[1]), text)

    def _pick(self, options: list[str], habit: str | None = None, kept=KEEPS_TO_HABIT) -> str:
        """By Zipf's law. A student with a habit stands at the same point of every such list."""
        point = self.rng.random()
        if habit and self.rng.random() < kept:
            point = self._leanings.setdefault(habit, point)
        weights = [rank**-1.3 for rank in range(1, len(options) + 1)]
        point *= sum(weights)
        for option, weight in zip(options, weights, strict=True):
            if (point := point - weight) <= 0:
                return option
        return options[-1]


def expression(template: str, *parts: ast.AST) -> ast.expr:
    return ast.parse(template.format(*(f"({ast.unparse(p)})" for p in parts)), mode="eval").body


class _Habits(ast.NodeTransformer):
    def __init__(self, author: Author) -> None:
        self._does = author.does

    def visit(self, node):
        match node := self.generic_visit(node):
            case ast.Call(
                ast.Attribute(ast.Name("np"), "mean" | "sum" | "max" | "min" | "std" as name),
                [array, *rest],
            ) if self._does("methods"):
                return ast.Call(ast.Attribute(array, name), rest, node.keywords)
            case ast.Call(ast.Attribute(ast.Name("np"), "sqrt"), [x]) if self._does("root"):
                return expression("{} ** 0.5", x)
            case ast.BinOp(left, ast.MatMult(), right) if self._does("dot"):
                form = "{}.dot({})" if self._does("methods") else "np.dot({}, {})"
                return expression(form, left, right)
            case ast.BinOp(x, ast.Pow(), ast.Constant(2)) if self._does("square"):
                return expression("np.square({})", x)
            case ast.keyword("axis", ast.Constant(1)) if self._does("last axis"):
                return ast.keyword("axis", ast.Constant(-1))
            case ast.Attribute(matrix, "T") if self._does("transpose"):
                return expression("np.transpose({})", matrix)
            case ast.Return(ast.BinOp() | ast.Call() as value) if self._does("names result"):
                return ast.parse(f"answer = {ast.unparse(value)}\nreturn answer").body
            case ast.FunctionDef(_, ast.arguments(args=arguments)):
                arrays = [each.arg for each in arguments[:2] if len(each.arg) <= 2]
                if arrays and self._does("prints"):
                    node.body[:0] = ast.parse(f"print(np.shape({arrays[0]}))").body
                if self._does("converts inputs"):
                    lines = (f"{name} = np.asarray({name}, dtype=float)" for name in arrays)
                    node.body[:0] = ast.parse("\n".join(lines)).body
        return node
