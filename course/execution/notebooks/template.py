"""A notebook as it was handed out, against which submissions are repaired and marked."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from course.catalogue import LESSON_FILE, lesson_in, lessons_for, unknown_exercise
from course.cells import (
    CHECK_CALL,
    STAND_IN_CALL,
    Cell,
    is_check,
    is_optional,
    is_test,
    load_notebook,
    name_of,
)
from course.checking import Exercise
from course.errors import CourseError
from course.execution.job import Limits, Setting
from course.execution.notebooks.own_copy import own_cells
from course.execution.notebooks.stamp import Earlier, stamp_in
from course.execution.python.names import imports_in, siblings_imported_in
from course.lesson import Lesson

LITTER = {"__pycache__", ".ipynb_checkpoints", ".DS_Store"}


@dataclass
class Template:
    path: Path
    """The notebook that it was read from. Its folder is the assignment."""
    cells: list[Cell]
    metadata: dict[str, Any]
    for_marker: dict[str, Cell] = field(default_factory=dict)
    """Locked cells as grading has them, with their hidden tests and mark schemes."""
    files: dict[str, bytes] = field(default_factory=dict)
    earlier: Earlier = field(default_factory=Earlier)
    """How the earlier releases differed, so that their untouched cells are not taken for edits."""
    harmless_stderr: str = ""
    """nbgrader's `IgnorePattern`: what a plain test may write to stderr and still pass."""
    copy: str = ""
    """The copy number whose questions its cells show."""

    def __post_init__(self) -> None:
        self.exercises: dict[str, Exercise] = {}
        self.lessons: list[Lesson] = []
        """Those that its checks come from."""
        for cell in filter(is_test, self.cells):
            if "course.check(" in cell["source"]:
                self._add_exercise(cell)

    @classmethod
    def released(cls, path: Path) -> "Template":
        notebook, folder = load_notebook(path), path.parent
        others = {each.relative_to(folder): each for each in sorted(folder.rglob("*"))}
        files = {
            name.as_posix(): each.read_bytes()
            for name, each in others.items()
            if each.is_file() and each.suffix != ".ipynb" and LITTER.isdisjoint(name.parts)
        }
        earlier = Earlier.read(stamp_in(notebook))
        return cls(path, notebook["cells"], notebook["metadata"], files=files, earlier=earlier)

    def for_copy(self, copy: str) -> "Template":
        """With the numbers and the order of options that one student's copy has."""
        if not copy:
            return self
        marker = [self.for_marker.get(name_of(cell), cell) for cell in self.cells]
        marker = own_cells(marker, self.exercises, copy) if self.for_marker else []
        for_marker = {name_of(cell): cell for cell in marker if name_of(cell) in self.for_marker}
        cells = own_cells(self.cells, self.exercises, copy)
        return replace(self, cells=cells, for_marker=for_marker, copy=copy)

    def kernels_files(self) -> dict[str, bytes]:
        """Its files, without `lesson.py` and the checks that it imports from beside it."""
        if not lesson_in(self.path.parent):
            return self.files
        used = {name for _, source in _code(self) for name in imports_in(source)}
        used = {name.partition(".")[0] for name in used}
        private, waiting = set(), {Path(LESSON_FILE).stem}
        while waiting:
            private.add(module := waiting.pop())
            for name, content in self.files.items():
                if _module_of(name) == module and name.endswith(".py"):
                    siblings = siblings_imported_in(content.decode(errors="replace"))
                    waiting |= set(siblings) - private - used
        return {name: data for name, data in self.files.items() if _module_of(name) not in private}

    def _add_exercise(self, cell: Cell) -> None:
        name, call = name_of(cell), CHECK_CALL.fullmatch(cell["source"])
        # As a plain test, it would give full marks unless the call happened to come last.
        if call is None or call[1] != name:
            raise CourseError(
                f"The test cell {name!r} of {self.path} must hold only "
                f'`course.check("{name}")`. Put any other test in a cell of its own.'
            )
        for lesson in lessons_for(self.path.parent, name):
            if exercise := next((each for each in lesson.exercises if each.id == name), None):
                self.exercises[name] = exercise
                self.lessons += [] if lesson in self.lessons else [lesson]
                return
        raise CourseError(f"{self.path}: {unknown_exercise(name, self.path.parent)}")


def default_limits(templates: Iterable[Template]) -> Limits:
    """One cell may take three times what the whole solution may take on two cores."""
    budgets = [lesson.budget_seconds for each in templates for lesson in each.lessons]
    cell_seconds = max(30, 3 * max(budgets, default=0))
    return Limits(cell_seconds, total_seconds=10 * cell_seconds)


def setting_for(
    templates: Sequence[Template], limits: Limits, private: Iterable[str] = ()
) -> Setting:
    """What the kernels need for these notebooks, which are of one assignment."""
    exercises = [name_of(cell) for each in templates for cell in each.cells if is_check(cell)]
    modules = [module for each in templates for module in _modules(each)]
    first, lessons = templates[0], [lesson for each in templates for lesson in each.lessons]
    code = [source for each in templates for _, source in _code(each)]
    imports = (name for source in code for name in imports_in(source))
    return Setting(
        tuple(dict.fromkeys(exercises)),
        tuple(dict.fromkeys(modules)),
        limits,
        tuple(private),
        tuple(first.files.items()) if lesson_in(first.path.parent) else (),
        imports=tuple(sorted({name for name in imports if name.startswith("course.")})),
        given=tuple(sorted({pair for source in code for pair in STAND_IN_CALL.findall(source)})),
        image_sets=tuple(sorted({name for each in lessons for name in each.image_sets})),
        preload=tuple(name for each in lessons for name in each.preload),
    )


def _modules(template: Template) -> Iterator[str]:
    """Whatever the cells that always run, or their checks, would otherwise import later."""
    own = set(map(_module_of, template.files))
    for cell, source in _code(template):
        if not is_optional(cell):
            yield from (name for name in imports_in(source) if name.partition(".")[0] not in own)
    for lesson in template.lessons:
        # The course's own modules among these are the judge's alone.
        yield from (name for name in lesson.preload if not name.startswith("course."))


def _module_of(file: str) -> str:
    return Path(file).parts[0].removesuffix(".py")


def _code(template: Template) -> Iterator[tuple[Cell, str]]:
    for cell in template.cells:
        if cell["cell_type"] == "code":
            yield cell, template.for_marker.get(name_of(cell), cell)["source"]
