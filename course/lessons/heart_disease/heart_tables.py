"""Heart patients made ready for a model, for labs and checks that cannot wait for the student."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from course.data.heart import CATEGORICAL, IDENTITY, NUMERIC, heart

Arrays = tuple[np.ndarray, np.ndarray]


def distinct_patients() -> Any:
    return _distinct_patients().copy()


def simple_preprocessor(numeric: Sequence[str], categorical: Sequence[str]) -> Any:
    """Cruder than the lesson's: a missing number becomes the mean, a missing category is unseen."""
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    return make_column_transformer(
        (make_pipeline(StandardScaler(), SimpleImputer(strategy="constant")), list(numeric)),
        (OneHotEncoder(handle_unknown="ignore"), list(categorical)),
        sparse_threshold=0,
    )


def encoded_split(seed: int, held_out: int) -> tuple[Arrays, Arrays]:
    """(X, y) of the training and of the validation rows, float32, with y as a column."""
    from sklearn.model_selection import train_test_split

    table = distinct_patients()
    parts = train_test_split(table, test_size=held_out, stratify=table["target"], random_state=seed)
    fitted = simple_preprocessor(NUMERIC, CATEGORICAL).fit(parts[0])
    training, validation = (
        (fitted.transform(part).astype("float32"), part[["target"]].to_numpy("float32"))
        for part in parts
    )
    return training, validation


def small_network(width: int, units: int = 16, rate: float = 0.001, dropout: float = 0.0) -> Any:
    """A compiled yes-or-no classifier with one hidden layer. `rate` is the learning rate."""
    import keras

    # Dropout draws a seed too. It is made last, so that adding it leaves the first weights alone.
    hidden, output = keras.layers.Dense(units, "relu"), keras.layers.Dense(1, "sigmoid")
    between = [keras.layers.Dropout(dropout)] if dropout else []
    model = keras.Sequential([keras.Input((width,)), hidden, *between, output])
    model.compile(keras.optimizers.Adam(rate), "binary_crossentropy")
    return model


@cache
def _distinct_patients() -> Any:
    return heart().groupby(IDENTITY).head(1).reset_index(drop=True)
