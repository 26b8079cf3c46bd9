"""The higher tiers: a model is as good as its score on the kind of scene that suits it least."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course.checking import Attempt, Exercise, NotAttempted, Part, Wrong
from course.data.pictures import Pictures
from course.data.scenes import ITEMS, scenes
from course.lessons.final_project.caption_scores import exact_share
from course.lessons.final_project.checks import props, stand_ins
from course.lessons.final_project.checks.decoding import as_captions
from course.lessons.final_project.checks.held_out import UNPREPARED, as_classes, has_scenes
from course.lessons.final_project.reports import NOT_SCENES
from course.lessons.final_project.scene_kinds import (
    ONE_ITEM,
    TWO_ITEMS,
    UNSEEN_PAIR,
    answers_by_kind,
    draw_by_kind,
)

SCENES_OF_EACH_KIND = 600
CLEAR_GAP = 0.06
"""Between two kinds' scores. On this many scenes, chance seldom makes one as wide."""
BARELY_WORKS = 0.3

Shares = dict[str, float]
Diagnosis = tuple[str, str]
# Advice is kept under the kind that scores clearly lowest, and under these for when none does.
NARROWLY_UNSEEN, EVERY_KIND = "unseen pair, narrowly", "every kind"


def _require_marked_work(attempt: Attempt, name: str) -> None:
    attempt.value(name)
    if not has_scenes(attempt):
        raise NotAttempted(NOT_SCENES)


def _measured(
    attempt: Attempt, answer: Callable[[Any], Any], score: Callable[[Any, Pictures], float]
) -> Shares:
    kinds = draw_by_kind(SCENES_OF_EACH_KIND, "test", attempt.rng)
    answers = answers_by_kind(answer, kinds, attempt.rng)
    shares = {kind: score(answers[kind], pictures) for kind, pictures in kinds.items()}
    attempt.measured += [f"{kind}: {share:.1%}" for kind, share in shares.items()]
    return shares


def _classified(attempt: Attempt) -> Shares:
    name = "improved_classifier"
    _require_marked_work(attempt, name)

    def classify(images: Any) -> Any:
        return as_classes(attempt.call(name, images=images), ITEMS, len(images))

    shares = _measured(attempt, classify, lambda said, shown: float(np.mean(said == shown.labels)))
    if attempt.run(props.runs_a_pretrained_model, attempt.value(name), scenes(2).images):
        raise Wrong(
            "not-from-scratch",
            got="a function that runs the pretrained base",
            likely="These points are for a network of your own design, trained from scratch.",
        )
    return shares


def _captioned(attempt: Attempt) -> Shares:
    name = "improved_captioner"
    _require_marked_work(attempt, name)

    def write(images: Any) -> Any:
        return np.array(as_captions(attempt.call(name, images=images), len(images)), dtype=object)

    return _measured(attempt, write, exact_share)


def _diagnosis(shares: Shares, advice: dict[str, Diagnosis]) -> Diagnosis:
    if max(shares.values()) < BARELY_WORKS:
        return (
            "barely-works",
            "It is nearly always wrong, on every kind of scene. Pass the earlier exercise first, "
            "and see that this function prepares raw pictures just as training did.",
        )
    weakest, middle, _ = sorted(shares, key=shares.__getitem__)
    if shares[middle] - shares[weakest] >= CLEAR_GAP:
        return advice[weakest]
    if weakest == UNSEEN_PAIR and NARROWLY_UNSEEN in advice:
        return advice[NARROWLY_UNSEEN]
    return advice[EVERY_KIND]


def _tier(
    measure: Callable[[Attempt], Shares], needed: float, advice: dict[str, Diagnosis]
) -> Part:
    def test(attempt: Attempt) -> None:
        shares = attempt.once("shares", lambda: measure(attempt))
        weakest = min(shares, key=shares.__getitem__)
        if not shares[weakest] >= needed:
            mistake, likely = _diagnosis(shares, advice)
            got = f'{shares[weakest]:.1%} on "{weakest}", where this part needs {needed:.0%}'
            raise Wrong(mistake, got=got, likely=likely)

    return Part(f"{needed:.0%} on every kind", test, 2)


_CLASSIFIER_ADVICE = {
    UNSEEN_PAIR: (
        "leans-on-colour",
        "It does clearly worse on an item in a new colour, so it is using colour to tell what the "
        "item is. More epochs will not cure that. Does it need to see colour at all?",
    ),
    ONE_ITEM: (
        "tied-to-places",
        "It does clearly worse on a lone item, which varies most in place and size. A head that "
        "flattens a fine grid has to learn each item again in each place.",
    ),
    TWO_ITEMS: (
        "position-lost",
        "It does clearly worse on two items, so it may not know which comes first. Before a grid "
        "is pooled, its convolutions must be deep enough to see the other item or the edge.",
    ),
    EVERY_KIND: (
        "weak-on-every-kind",
        "No kind stands far below the others, so improve the whole network: let it learn an item "
        "once for every place, make it deeper, and let the learning rate fall as it trains.",
    ),
}
_CAPTIONER_ADVICE = {
    UNSEEN_PAIR: (
        "leans-on-colour",
        "It does clearly worse on an item in a new colour, so colour is swaying its choice of "
        "item. More epochs will not cure that. List every route by which colour can reach that "
        "word, and close them one at a time.",
    ),
    # These mix lone items and twos, so with no shortcut they should score between the others.
    NARROWLY_UNSEEN: (
        "leans-on-colour",
        "Unseen pairs score lowest, though not by much. Can colour still sway the item's word? "
        "Follow each route by which it could reach that word, and close any that is open. Only "
        "then let the curves say whether to train for longer.",
    ),
    ONE_ITEM: (
        "tied-to-places",
        "It does clearly worse on a lone item, which varies most in place and size. Let each step "
        "attend to the grid, so that an item is read in the same way wherever it is.",
    ),
    TWO_ITEMS: (
        "position-lost",
        "It does clearly worse on two items. Print those captions. If the items are in the wrong "
        "order, put a padded convolution before the attention; if not, train for longer.",
    ),
    EVERY_KIND: (
        "weak-on-every-kind",
        "No kind stands far below the others. Count which words are wrong, and let the curves say "
        "whether to train for longer, with a learning rate that falls.",
    ),
}

CLASSIFIER = Exercise(
    "improve-the-classifier",
    "A CNN with no weak spot",
    "Find the weak spot",
    [_tier(_classified, needed, _CLASSIFIER_ADVICE) for needed in (0.72, 0.85)],
    [
        "Start with the weakest kind. In training, a green item is never a coat. What has the "
        "network learned from that, and what could you take away so that it cannot?",
        "Colour never decides the class, so give the network grey pictures. The largest of a "
        "pixel's three values makes every tint about equally bright; their mean does not.",
        "Items move about, and a dense layer after `Flatten` has separate weights for each "
        "place. Global pooling shares them, and it can still find the first item if enough padded "
        "convolutions come before it to see the edges and the other item.",
        "One step at a time: (1) Take `np.max(___, axis=-1, keepdims=True)` of the prepared "
        "pictures, and build for 1 channel. "
        '(2) Use four blocks of `Conv2D(___, 3, padding="same")`, '
        "`BatchNormalization(momentum=0.9)` and `ReLU()`, widening from 16 to 64 filters. Let a "
        "stride and two pools bring the grid down to 6 × 6 before the last two blocks. (3) Put "
        "`GlobalMaxPooling2D()` in place of `Flatten()` and any hidden dense layer. (4) Train for "
        "4 to 8 epochs, with a learning rate that falls from 0.005 to a tenth of that.",
    ],
    [UNPREPARED],
)

CAPTIONER = Exercise(
    "improve-the-captioner",
    "A captioner with no weak spot",
    "Captions for pairs that it has never seen",
    [_tier(_captioned, needed, _CAPTIONER_ADVICE) for needed in (0.74, 0.79)],
    [
        "The captioner needs colour for one word and must ignore it for the next. Trace the "
        "diagram backwards from the item's word: where could news of the colour come from?",
        "There are three routes. The base's features change with the tint. Whatever carries the "
        "colour is read at every step. And the word before the item is the colour's own name.",
        "Give the base grey pictures, and join each place's mean colour to its features: "
        '`keras.ops.average_pool(images.astype("float32"), 16)` is a 6 × 6 grid. Then keep the '
        "colour's name from the GRU, by turning every colour's id into one and the same id inside "
        "the decoder. Measure after each change.",
        "With `is_colour = np.isin(vocabulary, list(COLOURS))`: (1) embed "
        "`keras.ops.where(keras.ops.take(is_colour, ids), ___, ___)`, which should give one fixed "
        "id, such as `UNKNOWN`, for a colour, and leave other ids as they are. (2) Split the "
        "features into `[..., :-3]` and `[..., -3:]`, and make a list of places from each. (3) "
        "Fetch the shapes as before, and the colours with `Attention()([queries, ___, ___])`, "
        "whose second input is the values and whose third is the keys. (4) Give each track a "
        "`Dense` with no activation, to score the vocabulary; the shapes' also gets the queries. "
        "End with `layers.Softmax()(from_shape + from_colour * is_colour)`, where the NumPy array "
        "must come second in the product. Do this in a function of its own, since "
        "`build_decoder` must suit any vocabulary.",
    ],
    [UNPREPARED],
    {"greedy_decode": stand_ins.greedy_decode},
)
