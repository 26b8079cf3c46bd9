"""What it takes to run one submission, and what comes back. It names no file, so it can travel."""

from dataclasses import dataclass, field
from typing import Literal

from course.checking.result import Result

CELL_TEXT = 20_000
CELL_PICTURES = 2_000_000
NOTEBOOK_OUTPUT = 10_000_000
OUTPUT_CUT = "\n[The rest of the output was cut.]\n"
ENDED, INTRUSION = "ended the kernel", "wrote to the grader's own channel"


@dataclass(frozen=True)
class Limits:
    cell_seconds: float
    total_seconds: float
    memory_mb: int = 4096
    disk_mb: int = 256
    processes: int = 32


@dataclass(frozen=True)
class Setting:
    """What all the kernels for one assignment have in common."""

    exercises: tuple[str, ...]
    modules: tuple[str, ...]
    """Imported before any of the student's code runs."""
    limits: Limits
    private: tuple[str, ...] = ()
    """Folders that a kernel must not see."""
    lesson_files: tuple[tuple[str, bytes], ...] = ()
    """The assignment's files, by name, if its lesson is among them."""
    imports: tuple[str, ...] = ()
    """What any of its cells imports from `course`. A kernel can read no more of a lesson."""
    given: tuple[tuple[str, str], ...] = ()
    """The stand-ins that its own cells ask for, each by exercise and name."""
    image_sets: tuple[str, ...] = ()
    preload: tuple[str, ...] = ()
    """What its checks import late. A judge has it loaded already."""


@dataclass(frozen=True)
class Step:
    kind: Literal["setup", "given", "added", "check", "test"]
    """The cell is read-only, another of ours, the student's own, a check, or a plain test."""
    cell: str
    """The cell's id. A check cell's is that of its exercise."""
    label: str
    """What to call the cell in a flag."""
    source: str = ""
    seed: int | None = None
    """Draws a check's hidden inputs. Without one, the check uses the notebook's own."""
    has_stand_ins: bool = False
    answer: str = ""
    """The id of a check's answer cell."""
    names: tuple[str, ...] = ()
    """The names that its starter code binds."""
    shown_right: bool = False
    """Whether the saved notebook shows the check passing. That can raise a flag, never a mark."""
    by_student: bool = False
    """Whether the student wrote any of it."""
    blank: Result | None = None
    """A check's or a test's result before it has run: its title and its own points."""
    shown: str = ""
    """The part of a plain test that students are given."""
    harmless_stderr: str = ""
    copy: str = ""
    """The copy number that a check is marked by. It is the same for the whole notebook."""
    letters: tuple[str, ...] = ()
    """The names that hold a check's multiple-choice answers, where only one value may count."""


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
