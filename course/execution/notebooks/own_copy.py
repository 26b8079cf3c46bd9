"""Writing one student's numbers, and their order of options, into a released notebook's cells.

Each text cell that changes ends in a hidden line, by which `text_digest` knows it for the cell
that it was made from. So releases, updates and grading treat every copy as the same notebook.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from course.cells import Cell, is_answer, is_check, is_test, name_of, text_digest
from course.checking import Exercise
from course.checking.questions import ByHand, Choice
from course.copy_number import IN_PROSE, copy_in, new_copy, sealed
from course.errors import CourseError

NOTICE = (
    "Copy number `{copy}`. Your by-hand numbers and your order of options are your own, and "
    "marking goes by this number, so leave it as it is."
)
TRIED_COPIES = tuple(new_copy("TEST", serial) for serial in range(100))
HEADING = re.compile(r"(?m)^#+ +Exercise\b")
TITLE = re.compile(r"\A\s*#+ .*\n?")
_LABEL = r"(?:\*\*\(?(?P<bold>[a-z])[.)]?\*\*|\((?P<round>[a-z])\)|(?P<bare>[a-z])[.)])[ \t]+"
# It starts a line, and takes in the indented lines that follow.
_LISTED = rf"^(?P<indent> *)(?:[-*+] +)?{_LABEL}(?P<text>.*\S(?: *\n(?P=indent) +\S(?:.*\S)?)*)"
_IN_A_ROW = rf"(?:^|\||&emsp;) *{_LABEL}(?P<text>.*?\S)(?= *(?:\||&emsp;|$))"


@dataclass(frozen=True)
class _Span:
    """A piece of one cell's text."""

    cell: int
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


Edit = tuple[_Span, str]


def own_cells(cells: Sequence[Cell], exercises: Mapping[str, Exercise], copy: str) -> list[Cell]:
    """The cells as that copy has them. An exercise that `misfits` names is left as it is."""
    if copy_of(cells):
        return list(cells)
    edits = defaultdict[int, list[Edit]](list)
    for exercise, prompt in _prompts(cells, exercises):
        with suppress(CourseError):
            for edit in _edits(exercise, prompt, copy):
                edits[edit[0].cell].append(edit)
    first = next((index for index, cell in enumerate(cells) if _is_prose(cell)), None)
    own = []
    for index, cell in enumerate(cells):
        source = cell["source"]
        for span, text in sorted(edits[index], key=lambda edit: -edit[0].start):
            source = source[: span.start] + text + source[span.end :]
        if index == first:
            title = "".join(TITLE.findall(source))
            pieces = title.strip(), NOTICE.format(copy=copy), source.removeprefix(title).strip("\n")
            source = "\n\n".join(filter(None, pieces))
        if edits[index] or index == first:
            source = sealed(source, text_digest(cell["source"]), copy)
        elif is_check(cell):
            source = f'{source.rstrip().removesuffix(")")}, copy="{copy}")'
        own.append(cell | {"source": source})
    return own


def misfits(
    cells: Sequence[Cell], exercises: Mapping[str, Exercise], copies: Sequence[str] = TRIED_COPIES
) -> dict[str, str]:
    """By exercise, why its questions cannot be written into the notebook for these copies."""
    faults = {}
    for exercise, prompt in _prompts(cells, exercises):
        try:
            for copy in copies:
                _edits(exercise, prompt, copy)
        except CourseError as error:
            faults[exercise.id] = str(error)
    return faults


def can_carry_a_number(cells: Sequence[Cell]) -> bool:
    """A plain notebook of nothing but code has no place for one."""
    return any(_is_prose(cell) or is_check(cell) for cell in cells)


def copy_of(cells: Iterable[Cell]) -> str:
    """The number that `own_cells` made these for. A graded notebook has that one in its checks."""
    return copy_in(cell["source"] for cell in cells if is_check(cell)).number


def questions_in(source: str) -> list[str]:
    """The words of a text cell, without the lines that only give the copy's number."""
    lines = (line for line in source.splitlines() if not IN_PROSE.search(line))
    return " ".join(lines).split()


def prompt_of(cells_before: Sequence[Cell]) -> list[Cell]:
    """The text from an exercise's heading, or from the test before it, to the end of these."""
    return [cells_before[span.cell] | {"source": span.text} for span in _prompt(cells_before)]


def _is_prose(cell: Cell) -> bool:
    return cell["cell_type"] == "markdown" and not is_answer(cell)


def _prompt(cells: Sequence[Cell]) -> list[_Span]:
    spans: list[_Span] = []
    for index in reversed(range(len(cells))):
        if is_test(cells[index]):
            break
        if _is_prose(cells[index]):
            starts = [heading.start() for heading in HEADING.finditer(cells[index]["source"])]
            start = max(starts, default=0)
            spans.insert(0, _Span(index, start, cells[index]["source"][start:]))
            if starts:
                break
    return spans


def _prompts(
    cells: Sequence[Cell], exercises: Mapping[str, Exercise]
) -> Iterator[tuple[Exercise, list[_Span]]]:
    for index, cell in enumerate(cells):
        if is_check(cell) and (exercise := exercises[name_of(cell)]).questions:
            yield exercise, _prompt(cells[:index])


def _edits(exercise: Exercise, prompt: list[_Span], copy: str) -> list[Edit]:
    edits = [*_own_numbers(exercise, prompt, copy), *_own_order(exercise, prompt, copy)]
    spans = sorted((span for span, _ in edits), key=lambda span: (span.cell, span.start))
    for one, other in zip(spans, spans[1:], strict=False):
        if one.cell == other.cell and other.start < one.end:
            raise CourseError(
                f"In {exercise.id}, {one.text!r} and {other.text!r} overlap, and each is to be "
                "replaced. Keep a question's phrases apart from each other and from its options."
            )
    return edits


def _own_numbers(exercise: Exercise, prompt: list[_Span], copy: str) -> Iterator[Edit]:
    by_hand = (each for each in exercise.questions if isinstance(each, ByHand))
    for versions in dict.fromkeys(each.versions for each in by_hand if each.versions.draw):
        for phrase, own in zip(versions.standard.phrases, versions.of(copy).phrases, strict=True):
            # Never part of a longer number: "4 units" is not in "24 units", nor "of 3" in "of 3.5".
            pattern = rf"(?<!\d)(?<!\d[.,]){re.escape(phrase)}(?![.,]?\d)"
            found = [
                _Span(span.cell, span.start + match.start(), phrase)
                for span in prompt
                for match in re.finditer(pattern, span.text)
            ]
            if len(found) != 1 or not phrase:
                raise CourseError(
                    f"The text of {exercise.id} must hold {phrase!r} once, between its heading and "
                    f"its check, and holds it {len(found)} times. Each student's own numbers take "
                    "the place of that phrase, so the notebook and the lesson must agree on it."
                )
            yield found[0], own


def _own_order(exercise: Exercise, prompt: list[_Span], copy: str) -> Iterator[Edit]:
    questions, lists = _by_list(exercise.choices, prompt), _option_lists(prompt)
    wanted, found = [each.options for each in questions], ["".join(each) for each in lists]
    if questions and wanted != found:
        raise CourseError(
            f"The text of {exercise.id} must list the options {', '.join(wanted)}, between its "
            f"heading and its check, and lists {', '.join(found) or 'none'}. Start each "
            "on a line such as `- **a.** `. Questions that choose from one list need one `shares`."
        )
    for question, options in zip(questions, lists, strict=False):
        for letter, standard in zip(question.options, question.order(copy), strict=True):
            yield options[letter], options[standard].text


def _by_list(choices: Sequence[Choice], prompt: list[_Span]) -> list[Choice]:
    """One question for each list, in the order in which the text names them, if it names all."""
    text, first = "\n".join(span.text for span in prompt), dict[str, Choice]()
    for each in choices:
        first.setdefault(each.listed, each)
    places = {each: text.find(f"`{each.name}`") for each in first.values()}
    return [*places] if -1 in places.values() else sorted(places, key=places.__getitem__)


def _option_lists(prompt: list[_Span]) -> list[dict[str, _Span]]:
    """Each run of options that are lettered a, b, c and so on."""
    lists: list[dict[str, _Span]] = []
    for span in prompt:
        in_rows = [m for m in re.finditer(_IN_A_ROW, span.text, re.MULTILINE) if _is_in_a_row(m)]
        listed = [m for m in re.finditer(_LISTED, span.text, re.MULTILINE) if not _is_in_a_row(m)]
        for match in sorted(in_rows + listed, key=lambda match: match.start()):
            letter = match["bold"] or match["round"] or match["bare"]
            if letter == "a":
                lists.append({})
            if lists and letter == chr(ord("a") + len(lists[-1])):
                start = span.start + match.start("text")
                lists[-1][letter] = _Span(span.cell, start, match["text"])
    return [options for options in lists if len(options) > 1]


def _is_in_a_row(match: re.Match[str]) -> bool:
    """Whether its line is a row of a table, or has several options side by side."""
    start = match.string.rfind("\n", 0, match.start("text")) + 1
    line = match.string[start:].partition("\n")[0].strip()
    return line.startswith("|") or "&emsp;" in line
