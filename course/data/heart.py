"""The heart-disease tables: two bundled Cleveland files, and three hospitals to download."""

from pathlib import Path
from typing import TYPE_CHECKING

from course.data.bundled import FILES
from course.data.downloads import fetch, is_cached

if TYPE_CHECKING:
    import pandas as pd

HEART_FILE = FILES / "heart.csv"
CLEVELAND_FILE = FILES / "cleveland.csv"

NUMERIC = ["age", "trestbps", "chol", "thalach", "oldpeak"]
CATEGORICAL = ["sex", "cp", "fbs", "restecg", "exang", "slope", "ca", "thal"]
IDENTITY = ["age", "sex", "trestbps", "chol", "thalach", "oldpeak"]
"""No two Cleveland patients agree on all of these."""

UCI_URL = "https://archive.ics.uci.edu/ml/machine-learning-databases/heart-disease"
HOSPITALS = {
    "Budapest": (
        "processed.hungarian.data",
        "sha256:d1ad108f785768cd3d7e82dc522e6f5a61eea93cccfb3a46ee8076f73fc3d796",
    ),
    "Switzerland": (
        "processed.switzerland.data",
        "sha256:834a405ccf5b66ab4056bb77794adc8df0b7125186454c0a1d002d33c6c3b314",
    ),
    "Long Beach": (
        "processed.va.data",
        "sha256:e7c93d8d0d2acdadfa4c5e8de768e2191e7f618b952e29623f1f0d5949ff6b8f",
    ),
}
_CACHE_SUBFOLDER = "heart-sites"
_THAL_NAMES = {3: "normal", 6: "fixed", 7: "reversible"}


def heart() -> "pd.DataFrame":
    """303 rows, some of them the same patient. `target` is UCI grade 2 or more."""
    return _read(HEART_FILE)


def cleveland() -> "pd.DataFrame":
    """The 303 original patients. `disease` is UCI grade 1 or more."""
    return _read(CLEVELAND_FILE)


def fetch_hospitals() -> dict[str, Path]:
    """Download whichever of the three files is missing or damaged. Return each one's path."""
    return {
        hospital: fetch(f"{UCI_URL}/{name}", checksum, f"{_CACHE_SUBFOLDER}/{name}")
        for hospital, (name, checksum) in HOSPITALS.items()
    }


def hospitals_are_cached() -> bool:
    """Whether all three files are here and intact, so that loading them needs no network."""
    return all(
        is_cached(checksum, f"{_CACHE_SUBFOLDER}/{name}") for name, checksum in HOSPITALS.values()
    )


def hospitals() -> "dict[str, pd.DataFrame]":
    """Each hospital's patients, in the columns and codes of `cleveland()`."""
    import pandas as pd

    columns = list(cleveland().columns)
    tables = {}
    for hospital, path in fetch_hospitals().items():
        table = pd.read_csv(path, names=columns, na_values="?", encoding="utf-8")
        tables[hospital] = table.assign(
            chol=table["chol"].where(table["chol"] > 0),  # These files write 0 for "not measured".
            thal=table["thal"].map(_THAL_NAMES),
            disease=(table["disease"] > 0).astype(int),
        )
    return tables


def _read(path: Path) -> "pd.DataFrame":
    import pandas as pd

    return pd.read_csv(path, na_values="?", encoding="utf-8")
