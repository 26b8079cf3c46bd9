"""What a lab must supply: controls, a simulation, a drawing and a sentence."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import ipywidgets as widgets
from matplotlib.artist import Artist
from matplotlib.figure import Figure

Run = TypeVar("Run")
Drawn = TypeVar("Drawn", bound=Artist)

KEPT_RUNS = 3


@dataclass(frozen=True)
class Prediction:
    question: str
    options: Sequence[str]
    test: str
    """Which controls to move to find out."""
    answer: str
    """What happens, and why. It stays folded until the student opens it."""


class Lab(ABC, Generic[Run]):
    """One experiment. A `Run` is whatever its simulation returns.

    Speed comes from drawing the axes once. `set_up` makes every artist and passes those that
    change through `moving`; `draw` only sets their data. Keep axis limits fixed.
    """

    title: ClassVar[str]
    prediction: ClassVar[Prediction]
    alt: ClassVar[str]
    """What the picture shows. The run's own sentence is added to it."""
    size: ClassVar[tuple[float, float]] = (8.4, 3.3)
    """In hundreds of pixels. A taller picture may not fit a laptop's screen with its controls."""
    resets: ClassVar[Mapping[str, Sequence[str]]] = {}
    """For a control, the others that go back to their first values when it moves."""
    own_function: ClassVar[str] = ""
    """The name of a student's function that it can run. `simulate` then takes `own=`."""
    keeps_runs: ClassVar[bool] = True
    trains: ClassVar[bool] = False
    """Whether `stages` is slow enough to run in the background, with progress and a stop button."""

    def __init__(self) -> None:
        self.moving_artists: list[Artist] = []

    @abstractmethod
    def controls(self) -> Mapping[str, widgets.Widget]:
        """The controls, keyed by the arguments of `simulate` that they set."""

    @abstractmethod
    def simulate(self, *args: Any, **settings: Any) -> Run: ...

    @abstractmethod
    def set_up(self, figure: Figure) -> None: ...

    @abstractmethod
    def draw(self, run: Run, earlier: Sequence[Run]) -> None:
        """Show `run`, and up to `KEPT_RUNS` earlier ones, newest first, for comparison."""

    @abstractmethod
    def describe(self, run: Run) -> str:
        """One sentence: the settings, and what happened."""

    def recall(self, run: Run) -> str:
        """The line for an earlier run. Runs with the same line count as one."""
        return self.describe(run)

    def stages(self, **settings: Any) -> Iterator[tuple[float, Run]]:
        """The run so far, with the share that is done. A lab that trains yields as it goes."""
        yield 1.0, self.simulate(**settings)

    def likely_next(self, **settings: Any) -> list[dict[str, Any]]:
        """Changes to simulate unseen while the student reads, for a lab that remembers results."""
        return []

    def simulate_plainly(self, **settings: Any) -> Run:
        """The benchmark's baseline. A lab that trains a Keras model uses plain `fit` here."""
        return self.simulate(**settings)

    def moving(self, artist: Drawn) -> Drawn:
        self.moving_artists.append(artist)
        return artist
