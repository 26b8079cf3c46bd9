"""Mending a submission against the template. The student's own cells are kept, in their order."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import takewhile

from course.cells import CHECK_CALL, Cell, is_answer, is_locked, is_test, name_of, role_of
from course.execution.notebooks.saved_notebook import Submitted
from course.execution.notebooks.template import Template
from course.execution.python.names import names_in
from course.execution.python.statements import statements_in

MOST_NAMED = 4


@dataclass(eq=False)
class Placed:
    """A cell of the repaired notebook."""

    content: Submitted
    original: Cell | None = None
    """The template's cell that this one is, unless the student added it."""

    @property
    def unchanged(self) -> bool:
        return self.original is not None and _same(self.content, self.original)


@dataclass
class Repaired:
    cells: list[Placed]
    repairs: list[str] = field(default_factory=list)
    recognised: bool = True
    """Whether any of the assignment's answer or check cells was found."""
    not_in_copy: frozenset[str] = frozenset()
    """The template's cells that were added after this copy was made, and are not in it."""


def repair(submitted: list[Submitted], template: Template, newer: Collection[str] = ()) -> Repaired:
    """`newer` names the template's cells that the student's release did not have."""
    return _Mender(submitted, template.cells, newer).mend()


def match_cells(
    submitted: list[Submitted], originals: list[Cell], sought: Collection[str]
) -> list[Placed]:
    """Only tell which cell is which. The answers in `sought` are looked for in other cells too."""
    return _Mender(submitted, originals, ()).match(sought)


class _Mender:
    def __init__(
        self, submitted: list[Submitted], originals: list[Cell], newer: Collection[str]
    ) -> None:
        self._template, self._newer = originals, frozenset(newer)
        self._cells = [Placed(content) for content in submitted]
        self._found: dict[str, Placed] = {}
        self._notes: dict[str, list[str]] = defaultdict(list)

    def match(self, sought: Collection[str]) -> list[Placed]:
        self._identify()
        for index, original in enumerate(self._template):
            if is_answer(original) and name_of(original) in sought:
                self._find_answer(index)
        return self._cells

    def mend(self) -> Repaired:
        self._identify()
        exercises = [c for c in self._template if is_answer(c) or "points" in role_of(c)]
        recognised = not exercises or any(name_of(cell) in self._found for cell in exercises)
        for index, original in enumerate(self._template):
            if is_answer(original):
                # No other cell is the answer to a question that the student never saw.
                if name_of(original) not in self._newer:
                    self._find_answer(index)
                self._join_written_answer(index)
        not_in_copy = self._newer - set(self._found)
        for index, original in enumerate(self._template):
            if is_answer(original) or is_locked(original):
                self._restore(index)
        self._put_checks_after_answers()
        repairs = [f"{what}: {_listed(names)}." for what, names in self._notes.items()]
        return Repaired(self._cells, repairs, recognised, not_in_copy)

    def _identify(self) -> None:
        """Go by a cell's id where it has kept one, and otherwise by what it holds."""
        by_name = {name_of(cell): cell for cell in self._template}
        claims = defaultdict(list)
        for cell in self._cells:
            if cell.content.claim in by_name:
                claims[cell.content.claim].append(cell)
        for name, copies in claims.items():
            self._choose(by_name[name], copies)

        by_text = defaultdict(list)
        for cell in self._cells:
            if cell.original is None:
                by_text[_text(cell.content.source)].append(cell)
        for name, original in by_name.items():
            if name not in self._found and (twins := by_text[_text(original["source"])]):
                self._claim(twins.pop(0), original)
                if role_of(original):
                    self._notes["Recognised cells that had lost their ids"].append(name)

    def _choose(self, original: Cell, copies: list[Placed]) -> None:
        """Among cells with one id, the answer is the first that was written in."""
        untouched = [cell for cell in copies if _same(cell.content, original)]
        edited = [cell for cell in copies if cell not in untouched]
        chosen = (edited + untouched if is_answer(original) else untouched + edited)[0]
        self._claim(chosen, original)
        if len(copies) > 1 and role_of(original):
            self._notes["Sorted out cells whose id occurred twice"].append(name_of(original))
            self._cells = [cell for cell in self._cells if cell is chosen or cell not in untouched]

    def _claim(self, cell: Placed, original: Cell) -> None:
        cell.original = original
        self._found[name_of(original)] = cell

    def _find_answer(self, index: int) -> None:
        """Where the starter is untouched or gone, look for the answer in the student's cells."""
        original = self._template[index]
        starter = self._found.get(name_of(original))
        if starter and not starter.unchanged:
            return
        written = original["cell_type"] != "code"
        strays = self._stray_prose(index) if written else self._stray_code(index, starter)
        if not strays:
            return
        if starter:
            self._cells.remove(starter)
        self._claim(strays[0], original)
        self._notes["Took answers from cells without their ids"].append(name_of(original))

    def _join_written_answer(self, index: int) -> None:
        """A written answer takes in the prose that follows it, and any other copy of its cell."""
        original = self._template[index]
        name, answer = name_of(original), self._found.get(name_of(original))
        if original["cell_type"] == "code" or answer is None:
            return
        following = takewhile(
            # A cell with points of its own answers a question that has since been dropped.
            lambda cell: (
                cell.original is None
                and (cell.content.points is None or cell.content.claim == name)
            ),
            self._cells[self._cells.index(answer) + 1 :],
        )
        more = {cell for cell in following if _is_prose(cell.content)}
        more |= {cell for cell in self._cells if not cell.original and cell.content.claim == name}
        if not more:
            return
        parts = [cell.content for cell in self._cells if cell is answer or cell in more]
        texts = dict.fromkeys(part.source for part in parts if not _same(part, original))
        attachments = {key: item for part in parts for key, item in part.attachments.items()}
        answer.content = replace(answer.content, source="\n\n".join(texts), attachments=attachments)
        self._cells = [cell for cell in self._cells if cell not in more]
        self._notes["Joined written answers that ran on into more cells"].append(name)

    def _stray_prose(self, index: int) -> list[Placed]:
        nearby = self._cells[self._after_previous(index) : self._before_next(index)]
        own = (cell for cell in nearby if cell.original is None and cell.content.points is None)
        return [cell for cell in own if _is_prose(cell.content)]

    def _stray_code(self, index: int, starter: Placed | None) -> list[Placed]:
        names = names_in(self._template[index]["source"])
        wanted = names.binds - names.imports
        nearby = self._cells[self._after_previous(index) : self._before_next(index)]
        for region in (nearby, self._cells):
            bound = {
                cell: wanted & names_in(cell.content.source).binds
                for cell in region
                if cell.original is None and cell.content.cell_type == "code"
            }
            strays = [cell for cell in bound if bound[cell]]
            # A starter that is still there may supply names that the student's cells do not.
            if strays and (starter is None or wanted == set().union(*bound.values())):
                return strays
        return []

    def _restore(self, index: int) -> None:
        original = self._template[index]
        name, cell = name_of(original), self._found.get(name_of(original))
        if cell and cell.content.cell_type != original["cell_type"]:
            cell.content.cell_type = original["cell_type"]
            self._notes["Changed cells back to their proper type"].append(name)
        if cell and (is_answer(original) or cell.unchanged):
            return
        if cell:
            # What the student typed there still runs, as a cell of their own, just before it.
            cell.original, place = None, self._cells.index(cell) + 1
            self._notes["Restored read-only cells that had been edited"].append(name)
        else:
            place = self._after_previous(index)
            if is_test(original):
                place = max(place, self._before_next(index))
            if name not in self._newer:
                self._notes["Put back deleted cells"].append(name)
        self._cells.insert(place, Placed(Submitted(original["cell_type"], original["source"])))
        self._claim(self._cells[place], original)

    def _put_checks_after_answers(self) -> None:
        for original in filter(is_test, self._template):
            name = name_of(original)
            check, answer = self._found[name], self._found.get(f"{name}-answer")
            if answer and self._cells.index(check) < self._cells.index(answer):
                self._cells.remove(check)
                self._cells.insert(self._cells.index(answer) + 1, check)
                self._notes["Moved checks to below their answers"].append(name)

    def _after_previous(self, index: int) -> int:
        place = self._first_present(self._template[:index][::-1])
        return 0 if place is None else place + 1

    def _before_next(self, index: int) -> int:
        place = self._first_present(self._template[index + 1 :])
        return len(self._cells) if place is None else place

    def _first_present(self, originals: list[Cell]) -> int | None:
        present = (self._found[name] for name in map(name_of, originals) if name in self._found)
        return next(map(self._cells.index, present), None)


def _is_prose(content: Submitted) -> bool:
    """Whether a cell holds words. A new cell is a code cell, and not everyone changes that."""
    if content.cell_type == "code" and any(each.node for each in statements_in(content.source)):
        return False
    return bool(content.source.strip())


def _text(source: str) -> str:
    call = CHECK_CALL.fullmatch(source)
    return f"check {call[1]}" if call else source.strip()


def _same(content: Submitted, original: Cell) -> bool:
    return _text(content.source) == _text(original["source"])


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


def blank_answers(cells: list[Placed]) -> list[str]:
    """The untouched answers, but for any that may have been written somewhere else instead."""
    own = [
        cell
        for cell in cells
        if not cell.unchanged and not (cell.original and is_answer(cell.original))
    ]
    other_prose = any(c.content.cell_type != "code" and c.content.source.strip() for c in own)
    blank = []
    for index, cell in enumerate(cells):
        if cell.original and is_answer(cell.original) and cell.unchanged:
            beside = cells[max(index - 1, 0) : index + 2]
            elsewhere = any(each in own and each.content.source.strip() for each in beside)
            if not (elsewhere or (other_prose and cell.content.cell_type != "code")):
                blank.append(name_of(cell.original))
    return blank
