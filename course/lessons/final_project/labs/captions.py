"""Where a student's captioner looks as it writes each word."""

import math
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from course.data.pictures import SIDE, Pictures
from course.data.scenes import scenes
from course.labs.kit import Lab, Prediction, menu, slider
from course.labs.kit.attention import with_attention
from course.lessons.final_project.checks.props import layers_within

PICTURES_OFFERED = 30
CELLS = 6
CELL = SIDE // CELLS
CHANGES: dict[str, Callable[[Any], Any]] = {
    "as it is": lambda image: image,
    "top and bottom swapped": lambda image: np.roll(image, SIDE // 2, axis=0),
    "left and right swapped": lambda image: np.roll(image, SIDE // 2, axis=1),
    "blank": lambda image: np.broadcast_to(_background(image), image.shape).copy(),
}


@dataclass(frozen=True)
class Reading:
    """A caption, and for each word a square map of what it rested on, where that is known."""

    words: list[str]
    attention: Any = None
    cover_up: Any = None
    """For each cell, the mean fall in the word's probability under the covers that hide it."""
    largest_falls: Any = None
    """For each word, the most that any one cover lowers its probability."""


@dataclass(frozen=True)
class Run:
    image: Any
    right: str
    change: str
    reading: Reading
    word: int


@dataclass(frozen=True)
class Captioner:
    write_captions: Callable[[Any], Sequence[str]]
    extract_features: Callable[[Any], Any]
    decoder: Any
    vocabulary: Sequence[str]
    length: int

    def read(self, image: Any) -> Reading:
        words = str(self.write_captions(image[None])[0]).split()[: self.length]
        if not words:
            return Reading([])
        ids = [list(self.vocabulary).index(word) for word in ["<start>", *words]]
        tokens = np.pad(ids, (0, self.length))[: self.length]
        corners = list(np.ndindex(CELLS - 1, CELLS - 1))
        images = np.stack([image] * (1 + len(corners)))
        background = _background(image)
        for covered, (row, column) in zip(images[1:], corners, strict=True):
            covered[row * CELL :, column * CELL :][: 2 * CELL, : 2 * CELL] = background
        features = np.asarray(self.extract_features(images), "float32")
        scores, *weights = self._decode([features, np.stack([tokens] * len(images), dtype="int32")])
        attention = _over_the_grid(weights, self.length, features.shape[1])
        chances = _probabilities(scores)[:, np.arange(len(words)), ids[1:]]
        falls, covers = np.zeros((len(words), CELLS, CELLS)), np.zeros((CELLS, CELLS))
        for chance, (row, column) in zip(chances[1:], corners, strict=True):
            fall = (chances[0] - chance).clip(0)
            falls[:, row : row + 2, column : column + 2] += fall[:, None, None]
            covers[row : row + 2, column : column + 2] += 1
        return Reading(words, attention, falls / covers, (chances[0] - chances).max(axis=0))

    @cached_property
    def _decode(self) -> Callable[[Any], list[Any]]:
        import keras

        kinds = (keras.layers.Attention, keras.layers.MultiHeadAttention)
        layers = dict.fromkeys(layers_within(self.decoder))
        return with_attention(self.decoder, [each for each in layers if isinstance(each, kinds)])


def _background(image: Any) -> Any:
    return np.median(image, axis=(0, 1)).astype(np.uint8)


def _probabilities(scores: Any) -> Any:
    from scipy.special import softmax

    is_softmax = scores.min() >= 0 and np.allclose(scores.sum(axis=-1), 1, atol=1e-3)
    return scores if is_softmax else softmax(scores, axis=-1)


def _over_the_grid(weights: Sequence[Any], length: int, grid_side: int) -> Any:
    """The first picture's attention, from the last layer in which words attend to places."""
    for first, *_ in reversed(weights):
        queries, places = first.shape[-2:]
        side = math.isqrt(places)
        over_the_words = places == length and side != grid_side
        if queries == length and side * side == places and not over_the_words:
            return first.reshape(-1, length, side, side).mean(axis=0)
    return None


class CaptionsLab(Lab[Run]):
    title = "Where each word comes from"
    prediction = Prediction(
        "You hand a trained captioner a blank picture. What can you count on it to write?",
        ["An empty caption", "That the picture is blank", "Neither: it has never met one"],
        'Step through the words of a few pictures. Then set "Shown" to "blank".',
        "Neither. Every training caption described something, so the decoder was never taught to "
        "say that it sees nothing. One run describes things that are not there, and another "
        "breaks off. Fluency can come from the words so far. Only a caption that changes rightly "
        "with the picture, as when you swap its halves, shows that the picture is being used.",
    )
    alt = (
        "A picture and its caption, beside two copies lit where the decoder attended and where "
        "covering the picture makes the chosen word less likely."
    )
    size = (8.4, 3.4)
    keeps_runs = False

    def __init__(self, pictures: Pictures | None = None, **work: Any) -> None:
        """`work` holds the fields of a `Captioner`. Without them, only right captions show."""
        super().__init__()
        pictures = scenes(PICTURES_OFFERED, "validation", items=2) if pictures is None else pictures
        offered = pictures[pictures.rows_across_classes(PICTURES_OFFERED)]
        # Long captions come first, since they have the most to look at.
        lengths = [-len(right[0].split()) for right in offered.captions]
        self.pictures = offered[np.argsort(lengths, kind="stable")]
        self.captioner = Captioner(**work) if work else None
        self._readings: dict[tuple[int, str], Reading] = {}

    def controls(self) -> Mapping[str, widgets.Widget]:
        longest = max(len(right[0].split()) for right in self.pictures.captions)
        return {
            "picture": slider("Picture", 1, len(self.pictures), 1),
            "word": slider("Word", 1, self.captioner.length if self.captioner else longest, 2),
            "change": menu("Shown", CHANGES, "as it is"),
        }

    def simulate(self, picture: int, word: int, change: str) -> Run:
        image = CHANGES[change](self.pictures.images[picture - 1])
        right = self.pictures.captions[picture - 1][0]
        if (picture, change) not in self._readings:
            reading = self.captioner.read(image) if self.captioner else Reading(right.split())
            self._readings[picture, change] = reading
        reading = self._readings[picture, change]
        return Run(image, right, change, reading, min(word, len(reading.words)) - 1)

    def likely_next(self, **settings: Any) -> list[dict[str, Any]]:
        following = min(settings["picture"] + 1, len(self.pictures))
        return [{"picture": following}, *({"change": change} for change in CHANGES)]

    def set_up(self, figure: Figure) -> None:
        panels = figure.subplot_mosaic("abc;ttt", height_ratios=[5, 1])
        titles = ("The picture", "Bright: attended to", "Bright: the word depends on it")
        self._images, self._notes = [], []
        for key, title in zip("abc", titles, strict=True):
            axes = panels[key]
            axes.set_title(title, fontsize=10)
            blank = np.zeros((SIDE, SIDE, 3), np.uint8)
            self._images.append(self.moving(axes.imshow(blank, interpolation="nearest")))
            note = axes.text(SIDE / 2, SIDE / 2, "", ha="center", va="center", zorder=5)
            self._notes.append(self.moving(note))
        for axes in panels.values():
            axes.set_axis_off()
        self._caption = self.moving(panels["t"].text(0.5, 0.5, "", ha="center", va="center"))
        self._caption.set(fontsize=12, parse_math=False)

    def draw(self, run: Run, earlier: Sequence[Run]) -> None:
        self._images[0].set_data(run.image)
        absent = (
            "No Keras attention\nlayer over the grid" if self.captioner else "Needs your\ncaptioner"
        )
        for place, maps in ((1, run.reading.attention), (2, run.reading.cover_up)):
            if maps is None:
                self._images[place].set_visible(False)
                self._notes[place].set_text(absent if run.reading.words else "No word to explain")
                continue
            # A fall is drawn against a fixed floor, so that a tiny one does not look decisive.
            light = maps[run.word] / max(maps[run.word].max(), 0.2 if place == 2 else 1e-9)
            cell = np.arange(SIDE) * len(light) // SIDE
            light = light[np.ix_(cell, cell)][..., None]
            lit = run.image * (0.25 + 0.4 * light) + 89 * light
            self._images[place].set(data=lit.astype(np.uint8), visible=True)
            self._notes[place].set_text("")
        words = [f"[{w.upper()}]" if n == run.word else w for n, w in enumerate(run.reading.words)]
        whose = "Yours:" if self.captioner else "Right caption:"
        self._caption.set_text(textwrap.fill(" ".join([whose, *words]), 80))

    def describe(self, run: Run) -> str:
        if not self.captioner:
            return (
                "No captioner yet, so this is the right caption of the unchanged picture, not a "
                "model's. Train yours, then run this cell again."
            )
        said = f'Picture {run.change}: your captioner wrote "{" ".join(run.reading.words)}".'
        said += f' A right caption of the unchanged picture is "{run.right}".'
        if run.reading.words:
            fall = run.reading.largest_falls[run.word]
            said += (
                " Covering a ninth of the picture lowers the probability of "
                f'"{run.reading.words[run.word]}" by up to {fall:.2f}.'
            )
        return said


LAB = CaptionsLab
