"""What a work folder holds, as the student's own notebooks and their lessons have it."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from course.assignments import RELEASE, Assignment, assignments_in, in_order
from course.catalogue import drills_of, find_exercise, reflection_of
from course.cells import CHECK_CALL, Cell, name_of, role_of
from course.checking import Drill, Exercise
from course.edition import current_edition
from course.errors import CourseError
from course.execution.notebooks.saved_notebook import read_notebook
from course.lesson import Reflection
from course.student.work_folder.handouts import NOT_ASSIGNMENTS, originals_for
from course.student.work_folder.progress_file import enclosing_work_folder

# One home page asks for each notebook five times. This goes by the bytes, so it is never stale.
_read = lru_cache(maxsize=16)(read_notebook)


@dataclass(frozen=True)
class Work(Assignment):
    """A student's copy of an assignment."""

    original: Assignment | None = None
    """As it was released, if that is at hand."""

    @property
    def is_optional(self) -> bool:
        """A workshop is, unless an instructor has handed it out."""
        is_ours = self.original is not None and self.original.folder.parent == RELEASE
        return self.is_workshop and is_ours and not current_edition()

    @cached_property
    def notebooks(self) -> list[Path]:
        """Without the student's scratch notebooks and spare copies."""
        released = [each.name for each in self.original.notebooks] if self.original else []
        kept, seen = [], set[tuple[str, str]]()
        found = Assignment(self.folder).notebooks
        for path in sorted(found, key=lambda each: (each.name not in released, len(each.name))):
            try:
                questions = _questions(self.cells_of(path))
            except CourseError:
                questions = set() if released else {(path.name, "")}
            if path.name in released or len(questions - seen) > len(questions) / 2:
                kept.append(path)
                seen |= questions
        return sorted(kept)

    def cells_of(self, notebook: Path) -> list[Cell]:
        """Read as grading reads them, however they were saved."""
        try:
            saved = _read(notebook.read_bytes())
        except (CourseError, OSError) as error:
            raise CourseError(f"{notebook.name} cannot be read. {error}") from error
        return [
            {
                "cell_type": cell.cell_type,
                "source": cell.source,
                "id": cell.claim,
                "metadata": {} if cell.points is None else {"nbgrader": {"points": cell.points}},
            }
            for cell in saved.cells
        ]


@dataclass
class Unit:
    """What there is to study in one assignment."""

    work: Work
    exercises: list[Exercise] = field(default_factory=list)
    drills: list[Drill] = field(default_factory=list)
    reflection: Reflection | None = None
    trouble: str = ""
    """Why some of it could not be read."""


@dataclass
class Contents:
    units: list[Unit]

    @property
    def drills(self) -> dict[str, Drill]:
        return {drill.id: drill for unit in self.units for drill in unit.drills}

    @property
    def review_keys(self) -> set[str]:
        """Whatever can be reviewed. A progress file keeps its records of anything else, unseen."""
        return {
            *(f"exercise:{e.id}" for u in self.units for e in u.exercises if not e.is_warm_up),
            *(f"drill:{name}" for name in self.drills),
            *(f"recall:{unit.work.id}" for unit in self.units if unit.reflection),
        }


def contents_of(work_folder: Path) -> Contents:
    return Contents([_unit(work) for work in work_in(work_folder)])


def work_in(work_folder: Path) -> list[Work]:
    originals = originals_for(work_folder)
    folders = (each for each in work_folder.glob("[!.]*/") if each.name not in NOT_ASSIGNMENTS)
    found = [Work(folder, originals.get(folder.name)) for folder in folders]
    return in_order([work for work in found if work.notebooks])


def assignments_at_hand() -> list[Assignment]:
    """Those that a running notebook may mean, its own first."""
    folder, here = enclosing_work_folder(), Path.cwd()
    known = {each.id: each for each in (*assignments_in(), *(work_in(folder) if folder else ()))}
    if here.parent != folder and (own := Work(here)).notebooks:
        known[own.id] = own
    return sorted(known.values(), key=lambda each: (each.folder != here, type(each) is not Work))


def _unit(work: Work) -> Unit:
    """One assignment's trouble must not keep the student from the others."""
    unit = Unit(work)
    for name in work.checks:
        # It may be a slip of the student's own typing.
        with suppress(CourseError):
            unit.exercises.append(find_exercise(name, work.folder))
    found = {exercise.id for exercise in unit.exercises}
    try:
        unit.drills, unit.reflection = list(drills_of(work)), reflection_of(work)
        for notebook in work.notebooks:
            for cell in filter(role_of, work.cells_of(notebook)):
                if (call := CHECK_CALL.match(cell["source"])) and call[1] not in found:
                    find_exercise(call[1], work.folder)
    except CourseError as error:
        unit.trouble = str(error)
    return unit


def _questions(cells: list[Cell]) -> set[tuple[str, str]]:
    """Whatever carries points, in a form that answering does not change."""
    checks = {("", call[1]) for cell in cells if (call := CHECK_CALL.match(cell["source"]))}
    return checks | {
        (name_of(cell), cell["source"] if cell["cell_type"] == "code" else "")
        for cell in cells
        if role_of(cell) and not CHECK_CALL.match(cell["source"])
    }
