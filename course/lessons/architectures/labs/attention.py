"""Self-attention over one sentence, with vectors chosen by hand so that the map can be read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from course.labs.kit import Lab, Prediction, menu, slider, switch
from course.numerics.activations import Array

WORDS = ("the", "cat", "left", "the", "mat", "as", "it", "was", "hungry")
PLACES = np.arange(len(WORDS))

# Columns: is a noun, is alive, is a verb, is a small joining word.
QUERY_AND_KEY = {
    "the": ((2, 0, 0, 0), (0, 0, 0, 1)),
    "cat": ((0, 0, 2, 0), (2, 2, 0, 0)),
    "left": ((2, 0.5, 0, 0), (0, 0, 2, 0)),
    "mat": ((0, 0, 1, 1), (2, 0, 0, 0)),
    "as": ((0, 0, 2, 0), (0, 0, 0, 1)),
    "it": ((1.5, 1.5, 0, 0), (1, 0, 0, 0)),
    "was": ((1, 1, 0, 0), (0, 0, 1, 0)),
    "hungry": ((1, 2, 0, 0), (0, 1, 0, 0)),
}


@dataclass(frozen=True)
class Run:
    query: int
    sharpness: float
    positions: bool
    causal: bool
    weights: Array


def attend(query: int, sharpness: float, positions: bool, causal: bool) -> Run:
    from scipy.special import softmax

    queries, keys = np.array([QUERY_AND_KEY[word] for word in WORDS]).transpose(1, 0, 2)
    # Each place is a point on a circle, so that near places have a large dot product.
    circle = 2.0 * positions * np.column_stack([np.cos(0.4 * PLACES), np.sin(0.4 * PLACES)])
    scores = sharpness * (np.inner(queries, keys) + np.inner(circle, circle)) / 2
    if causal:
        scores[np.less.outer(PLACES, PLACES)] = -np.inf
    return Run(query, sharpness, positions, causal, softmax(scores, axis=1))


class Attention(Lab[Run]):
    title = "An attention map"
    prediction = Prediction(
        'The sentence holds "the" twice. With no position information and no mask, how do their '
        "two rows of weights compare?",
        ["Each favours the noun that follows it", "They are exactly the same"],
        'Choose each "the" as the query. Then add position information, and then the mask.',
        'They are exactly the same. Equal words make equal queries, so each "the" shares its '
        'attention equally between "cat" and "mat". With position information each prefers the '
        "nearer noun. The causal mask empties everything above the diagonal. Sharpness multiplies "
        "the scores. At 0 attention is a plain average, and at 4 it mostly picks one word.",
    )
    alt = "A grid of attention weights between nine words, and one query's row drawn as bars."

    def controls(self) -> Mapping[str, widgets.Widget]:
        choices = [(f"{word} (word {place + 1})", place) for place, word in enumerate(WORDS)]
        return {
            "query": menu("Query", choices, WORDS.index("it")),
            "sharpness": slider("Sharpness", 0.0, 4.0, 1.0, 0.25),
            "positions": switch("Position information"),
            "causal": switch("Causal mask"),
        }

    def simulate(self, *args: Any, **settings: Any) -> Run:
        return attend(*args, **settings)

    def set_up(self, figure: Figure) -> None:
        grid, bars = figure.subplots(1, 2, width_ratios=[1, 1.15])
        edges = np.arange(len(WORDS) + 1) - 0.5
        blank = np.zeros((len(WORDS), len(WORDS)))
        self._map = self.moving(grid.pcolormesh(edges, edges, blank, cmap="Blues", vmin=0, vmax=1))
        figure.colorbar(self._map).ax.set_title("Weight", size=10)
        self._row = self.moving(grid.plot([], [], color="C1", linewidth=2)[0])
        grid.set(xlim=edges[[0, -1]], ylim=edges[[-1, 0]], ylabel="Query: the word that looks")
        grid.set_yticks(PLACES, WORDS)
        self._bars = [self.moving(bar) for bar in bars.bar(PLACES, 0, label="this row")]
        self._before = self.moving(
            bars.plot([], [], "_", color="black", ms=16, label="earlier settings")[0]
        )
        bars.set(ylim=(0, 1.05), ylabel="Weight")
        bars.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
        for axes in (grid, bars):
            axes.set_xticks(PLACES, WORDS, rotation=60)
            axes.set_xlabel("Key: the word looked at")

    def draw(self, run: Run, earlier: Sequence[Run]) -> None:
        self._map.set_array(run.weights)
        end, top = len(WORDS) - 0.5, run.query - 0.5
        self._row.set_data([-0.5, end, end, -0.5, -0.5], [top, top, top + 1, top + 1, top])
        for bar, weight in zip(self._bars, run.weights[run.query], strict=True):
            bar.set_height(weight)
        rows = [each.weights[each.query] for each in earlier]
        self._before.set_data(np.tile(PLACES, len(rows)), np.ravel(rows))

    def describe(self, run: Run) -> str:
        row = run.weights[run.query]
        best = np.flatnonzero(np.isclose(row, row.max()))
        named = " and ".join(f'"{WORDS[place]}" (word {place + 1})' for place in best)
        if len(best) > 2:
            named = f"{len(best)} words"
        return (
            f"With sharpness {run.sharpness:g}, {'' if run.positions else 'no '}positions and "
            f"{'the' if run.causal else 'no'} mask, "
            f'word {run.query + 1}, "{WORDS[run.query]}", can see {np.count_nonzero(row)} of '
            f"{len(WORDS)} words. Its largest weight, {row.max():.0%}, goes to "
            f"{'each of ' * (len(best) > 1)}{named}."
        )


LAB = Attention
