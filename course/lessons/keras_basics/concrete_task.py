"""The concrete-strength problem as the lab and the check pose it."""

import numpy as np

from course import data
from course.training.traced_epochs import Rows

VALIDATION_SHARE = 0.25


def split_by_mix(rng: np.random.Generator) -> tuple[Rows, Rows]:
    """Standardised training and validation rows, with no mix of ingredients on both sides."""
    table = data.concrete().to_numpy("float32")
    features, strength = table[:, :-1], table[:, -1]
    recipes, mix = np.unique(features[:, :-1], axis=0, return_inverse=True)
    held_out = rng.permutation(len(recipes))[mix] < VALIDATION_SHARE * len(recipes)
    training = ~held_out
    scaled = (features - features[training].mean(axis=0)) / features[training].std(axis=0)
    return (scaled[training], strength[training]), (scaled[held_out], strength[held_out])
