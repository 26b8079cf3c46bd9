"""What it takes to run one submission, and what comes back. It names no file, so it can travel."""

from dataclasses import dataclass, field
from typing import Literal

from course.assignments import Assignment
from course.catalogue import lesson_of
from course.checking.result import Result

CELL_TEXT = 20_000
CELL_PICTURES = 2_000_000
NOTEBOOK_OUTPUT = 10_000_000
OUTPUT_CUT = "\n[The rest of the output was cut.]\n"


@dataclass(frozen=True)
class Limits:
    cell_seconds: float
    total_seconds: float
    memory_mb: int = 4096
    disk_mb: int = 256
    processes: int = 32

    @classmethod
    def suiting(cls, assignment: Assignment) -> "Limits":
        """One cell may take three times what the whole solution may take on two cores."""
        cell_seconds = max(30, 3 * lesson_of(assignment).budget_seconds)
        return cls(cell_seconds, total_seconds=10 * cell_seconds)


@dataclass(frozen=True)
class Setting:
    """What all the kernels for one assignment have in common."""

    assignment: str
    exercises: tuple[str, ...]
    modules: tuple[str, ...]
    """Imported before any of the student's code runs."""
    limits: Limits
    private: tuple[str, ...] = ()
    """Folders that a kernel must not see."""


@dataclass(frozen=True)
class Step:
    kind: Literal["setup", "given", "added", "check"]
    """Whether the cell is read-only, another of the assignment's, the student's own, or a check."""
    cell: str
    """The cell's id. A check cell's is that of its exercise."""
    label: str
    """What to call the cell in a flag."""
    source: str = ""
    seed: int | None = None
    """Draws a check's hidden inputs. Without one, the check uses the notebook's own."""
    answer: str = ""
    """The id of a check's answer cell."""
    names: tuple[str, ...] = ()
    """The names that its starter code binds."""
    shown_right: bool = False
    """Whether the saved notebook shows the check passing. That can raise a flag, never a mark."""


@dataclass(frozen=True)
class Job:
    steps: list[Step]
    files: dict[str, bytes] = field(default_factory=dict)
    evidence: dict[str, str] = field(default_factory=dict)
    """By cell id, code to run after the steps for its output alone."""


@dataclass
class Run:
    results: dict[str, Result] = field(default_factory=dict)
    outputs: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """By cell id: (kind, content), where kind is stdout, stderr, error, display or png."""
    flags: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What happened and cost nothing. Like repairs, these need no action."""
