"""What a model expects after a typed prompt, and which of its tokens it looked at."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from course.errors import CourseError
from course.labs.kit import Lab, Prediction, menu, slider, steps, text_box
from course.support.markup import BLUE

from . import austen, model_reader

BIGRAMS, TRANSFORMER = "bigram table", "transformer"
EVERY = "all"
BARS, ROWS, LONGEST_LABEL, MOST_NAMED = 8, 16, 15, 3
SHADES = colormaps["Blues"]

ABOUT_BIGRAMS = Prediction(
    'The prompt is "she could not". What happens to the bars if you make it "why not"?',
    ["They change a great deal", "They change a little", "They do not change at all"],
    test="Type the new prompt. Then move Temperature and Top-k, and watch the bars.",
    answer="They do not change at all. The table has one row for `not`, whatever came before "
    "it. The right-hand picture shows that only the last token is read.",
)
ABOUT_ATTENTION = Prediction(
    'After "she could not", which earlier token will the transformer attend to most?',
    ['"she", the subject', '"could", the one just before', "Both about equally"],
    test='Read the shading, head by head. Then try "why not", and compare the two models.',
    answer="Over all the heads, `could` gets more than `she`. Nobody told the model that near "
    "tokens are usually the best clues: it learned that. The heads differ, though, and a longer "
    "prompt shows it better. Does one of yours keep to the token just before? Does one look far?",
)


@dataclass(frozen=True)
class Run:
    model: str
    typed: list[str]
    seen: list[str]
    """The end of the prompt, as far back as fits. An empty prompt is a full stop."""
    unknown: list[str]
    temperature: float
    top_k: int | str
    probabilities: NDArray[Any]
    attention: NDArray[Any]
    """A row for each token seen, and a column for each head."""


class NextWord(Lab[Run]):
    title = "The next word"
    alt = "Bars for the likeliest next tokens, beside the prompt's tokens shaded by attention."
    prediction = ABOUT_BIGRAMS
    keeps_runs = False

    def __init__(self, model: Any = None, context: int = ROWS) -> None:
        super().__init__()
        self.model, self.context, size = model, context, 1500
        if model is not None:
            self.context, size = model_reader.sizes(model, context)
            self._read_model = model_reader.reader(model, self.context)
            self.prediction = ABOUT_ATTENTION  # type: ignore[misc]
        tokens = austen.read(Path(__file__).with_name("austen.zip"))[0]
        self.codebook = austen.Codebook.of(tokens, size)
        self.train_ids = self.codebook.ids(tokens)
        # Moving a slider need not run the model again.
        self.read = lru_cache(maxsize=64)(self._read)

    def controls(self) -> dict[str, Any]:
        controls = {
            "prompt": text_box("Prompt", "She could not"),
            "temperature": slider("Temperature", 0.2, 2.0, 1.0, step=0.1),
            "top_k": steps("Top-k", [1, 2, 3, 5, 10, 40, EVERY], EVERY),
        }
        if self.model is not None:
            controls["model"] = menu("Model", [TRANSFORMER, BIGRAMS], TRANSFORMER)
        return controls

    def _read(self, model: str, ids: tuple[int, ...]) -> tuple[NDArray[Any], ...]:
        if model == TRANSFORMER:
            return self._read_model(ids)
        followers = self.train_ids[1:][self.train_ids[:-1] == ids[-1]]
        counts = np.bincount(followers, minlength=len(self.codebook.vocabulary))
        return np.ma.log(counts).filled(-np.inf), np.eye(len(ids))[:, -1:]

    def simulate(
        self, prompt: str, temperature: float, top_k: int | str, model: str = BIGRAMS
    ) -> Run:
        typed = austen.tokenise(prompt)
        seen = typed[-self.context :] or ["."]
        ids = self.codebook.ids(seen)
        logits, attention = self.read(model, tuple(ids))
        if not np.isfinite(logits.max()):
            raise CourseError("The model gives `nan`. Build it and train it again.")
        scores = logits.astype(float) / temperature
        if isinstance(top_k, int):
            scores[_ranked(scores)[top_k:]] = -np.inf
        probabilities = np.exp(scores - np.logaddexp.reduce(scores))
        unknown = list(dict.fromkeys(np.array(seen)[ids == 0].tolist()))
        return Run(model, typed, seen, unknown, temperature, top_k, probabilities, attention)

    def set_up(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        # The labels lie inside the axes, whose margins are fixed before there are any words.
        left.set(xlim=(-0.55, 1), ylim=(BARS, 0), yticks=[], xticks=np.linspace(0, 1, 5))
        left.set(title="What comes next?", xlabel="probability")
        left.xaxis.set_major_formatter(PercentFormatter(1))
        left.grid(axis="x", alpha=0.3)
        right.set(xlim=(-0.9, 1), ylim=(1, 0), xticks=[], yticks=[])
        heads = "" if self.model is None else "a column for each head"
        right.set(title="What did it look at?", xlabel=heads)
        for axes in (left, right):
            axes.spines[["left", "top", "right"]].set_visible(False)
        right.spines["bottom"].set_visible(False)
        figure.colorbar(ScalarMappable(cmap=SHADES), ax=right, format=PercentFormatter(1))
        self.bars = self.moving(PolyCollection([], facecolors=BLUE))
        self.cells = self.moving(PolyCollection([], edgecolors="0.8", linewidths=0.5))
        left.add_collection(self.bars, autolim=False)
        right.add_collection(self.cells, autolim=False)
        look: dict[str, Any] = {"ha": "right", "va": "center", "parse_math": False}
        self.words = [self.moving(left.text(-0.02, row + 0.5, "", **look)) for row in range(BARS)]
        self.tokens = [self.moving(right.text(-0.04, 0, "", size=9, **look)) for _ in range(ROWS)]

    def draw(self, run: Run, earlier: Sequence[Run]) -> None:
        best = self._likeliest(run, BARS)
        self.bars.set_verts([_box(0, row + 0.15, p, 0.7) for row, (_, p) in enumerate(best)])
        for row, label in enumerate(self.words):
            label.set_text(f"{_label(best[row][0])}  {best[row][1]:.0%}" if row < len(best) else "")
        seen, attention = run.seen[-ROWS:], run.attention[-ROWS:]
        height, width = 1 / max(len(seen), BARS), 1 / max(attention.shape[1], 1)
        places = np.ndindex(attention.shape)
        self.cells.set_verts([_box(c * width, r * height, width, height) for r, c in places])
        self.cells.set_facecolor(SHADES(attention.ravel().clip(0, 1)).tolist())
        for row, label in enumerate(self.tokens):
            token = seen[row] if row < len(seen) else ""
            label.set(text=_label(austen.UNKNOWN if token in run.unknown else token))
            label.set_y((row + 0.5) * height)

    def _likeliest(self, run: Run, count: int) -> list[tuple[str, float]]:
        ids = [each for each in _ranked(run.probabilities)[:count] if run.probabilities[each]]
        return [(self.codebook.vocabulary[each], run.probabilities[each]) for each in ids]

    def describe(self, run: Run) -> str:
        best = ", ".join(
            f"`{_label(word)}` {p:.1%}" for word, p in self._likeliest(run, MOST_NAMED)
        )
        settings = f"At temperature {run.temperature:g}, keeping {run.top_k}"
        return " ".join(
            [f"{settings}, the {run.model} expects {best}.", _looked_at(run), *_remarks(run)]
        )


def _looked_at(run: Run) -> str:
    if run.model == BIGRAMS:
        return f"It reads only the last token, `{_short(run.seen[-1])}`."
    if not run.attention.size:
        return "It has no `MultiHeadAttention` layer, so its attention cannot be shown."
    shares = run.attention.mean(axis=1)
    most = _short(run.seen[shares.argmax()])
    return f"Averaged over its heads, `{most}` gets the most attention, {shares.max():.0%}."


def _remarks(run: Run) -> list[str]:
    remarks = []
    if not run.typed:
        remarks.append("The prompt has no English words, so it starts as if after a full stop.")
    if run.model == TRANSFORMER and len(run.typed) > len(run.seen):
        remarks.append(f"Only the last {len(run.seen)} tokens fit in its context.")
    if run.unknown:
        named = ", ".join(f"`{_short(each)}`" for each in run.unknown[:MOST_NAMED])
        more = len(run.unknown) - MOST_NAMED
        remarks.append(f"Read as `<unk>`: {named}{f' and {more} more' * (more > 0)}.")
    return remarks


def _ranked(values: NDArray[Any]) -> NDArray[Any]:
    return np.argsort(-values, kind="stable")


def _short(token: str) -> str:
    return token if len(token) <= LONGEST_LABEL else f"{token[: LONGEST_LABEL - 1]}…"


def _label(token: str) -> str:
    """A punctuation mark alone would be hard to see."""
    return f'"{token}"' if token and token in ".,;:!?" else _short(token)


def _box(x: float, y: float, width: float, height: float) -> list[tuple[float, float]]:
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
