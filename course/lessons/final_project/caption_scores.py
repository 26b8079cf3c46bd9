"""Scoring captions, and the baselines that a captioner has to beat."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest

import numpy as np
from numpy.typing import ArrayLike

from course.data.pictures import Pictures
from course.data.scenes import has_unseen_pair


def exact_share(written: Sequence[str], pictures: Pictures) -> float:
    """The share of captions that are, word for word, one of their picture's right captions."""
    pairs = zip(written, pictures.captions, strict=True)
    return float(np.mean([caption in right for caption, right in pairs]))


def bleu(written: Sequence[str], pictures: Pictures) -> float:
    """Corpus BLEU-4, from 0 to 100, against all of each picture's right captions."""
    from sacrebleu.metrics import BLEU

    references = list(zip_longest(*pictures.captions))
    return float(BLEU(tokenize="none").corpus_score(list(written), references).score)


def fixed_caption(train: Pictures) -> str:
    """The commonest training caption."""
    return _commonest(train.captions)


def class_captions(train: Pictures, classes: ArrayLike) -> list[str]:
    """For each of `classes`, the commonest training caption of that class."""
    commonest = {
        label: _commonest(train.captions[row] for row in np.flatnonzero(train.labels == label))
        for label in np.unique(train.labels)
    }
    return [commonest[label] for label in np.asarray(classes)]


def shuffled(written: Sequence[str], rng: np.random.Generator) -> list[str]:
    """What a captioner writes when it is handed the same pictures in a random order."""
    return [written[row] for row in rng.permutation(len(written))]


def caption_scores(
    written: Sequence[str], predicted_classes: ArrayLike, train: Pictures, test: Pictures
) -> dict[str, dict[str, float]]:
    """A captioner's scores on `test`, under those of its baselines."""
    rows = {
        "one fixed caption": ([fixed_caption(train)] * len(test), test),
        "commonest caption of the predicted class": (
            class_captions(train, predicted_classes),
            test,
        ),
        "captioner, pictures shuffled": (shuffled(written, np.random.default_rng(0)), test),
        "captioner": (list(written), test),
    }
    unseen = has_unseen_pair(test)
    if unseen.any() and not unseen.all():
        for name, chosen in [("seen pairs only", ~unseen), ("with an unseen pair", unseen)]:
            captions = [written[row] for row in np.flatnonzero(chosen).tolist()]
            rows[f"captioner, {name}"] = (captions, test[chosen])
    return {
        name: {"exactly right (%)": 100 * exact_share(*row), "BLEU-4": bleu(*row)}
        for name, row in rows.items()
    }


def _commonest(captions: Iterable[Sequence[str]]) -> str:
    return Counter(caption for right in captions for caption in right).most_common(1)[0][0]
