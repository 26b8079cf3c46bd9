"""Telling a handed-in solution notebook from honest work that agrees with it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from course.cells import is_answer, name_of
from course.execution.notebooks.saved_notebook import SavedNotebook, Submitted, read_notebook
from course.execution.notebooks.template import Template
from course.execution.preparing.repair import Placed
from course.grading.copying.tokens import WORD, code_phrases, prose_phrases

MAY_BE_THE_SOLUTION = "It may be the solution notebook, or hold parts of it"
AUTHORS_LINE = re.compile(r"\W*(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)\W*|#: .+")
OBVIOUS_TOKENS = 12
"""So much of any answer could be the only natural way to write it."""
SHORT_ANSWER_WEIGHT = 3
LEAST_WEIGHT = 70
"""An honest student could match the whole of a solution that has less to it."""
LEAST_WORDS = 25
RUN_OF_WORDS = 4


def solution_cells(template: Template) -> list[Submitted]:
    """The notebook as its author wrote it."""
    return _read(template.path.read_bytes())


@lru_cache(maxsize=16)
def _read(content: bytes) -> list[Submitted]:
    return read_notebook(content).cells


def solution_flags(saved: SavedNotebook, placed: Sequence[Placed], template: Template) -> list[str]:
    """One flag with every sign that the notebook came from `source/`, or none."""
    solutions = {cell.claim: cell.source for cell in solution_cells(template)}
    answers = {
        name_of(cell.original): cell.content.source
        for cell in placed
        if cell.original and is_answer(cell.original)
    }
    code: dict[str, tuple[str, ...]] = {}
    prose: dict[str, tuple[str, ...]] = {}
    for cell in filter(is_answer, template.cells):
        if (name := name_of(cell)) in solutions:
            texts = (cell["source"], solutions[name], answers.get(name, ""))
            (code if cell["cell_type"] == "code" else prose)[name] = texts
    signs = []
    if line := _authors_line(saved, template):
        signs.append(f"it has the line `{line}`, which releasing removes")
    elif name := _withheld_part(saved, template):
        signs.append(f"it has the hidden part of {name}")
    if same := _same_code([*code.values()]):
        signs.append(f"{same} of its answers are the solution's code, names and layout apart")
    released = "\n".join(cell["source"] for cell in template.cells)
    if names := [name for name, texts in prose.items() if _same_prose(released, *texts[1:])]:
        signs.append(f"it has the model answer to {', '.join(names)}")
    if not signs:
        return []
    return [f"{MAY_BE_THE_SOLUTION}: {'; '.join(signs)}."]


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _authors_line(saved: SavedNotebook, template: Template) -> str:
    """The first of the author's markers that the notebook has, if no student was given it."""
    written = (line for cell in solution_cells(template) for line in _lines(cell.source))
    given = "\n".join(cell["source"] for cell in template.cells)
    own = {line for cell in saved.cells for line in _lines(cell.source)}
    marked = (line for line in written if line in own and AUTHORS_LINE.fullmatch(line))
    return next((line for line in marked if line not in given), "")


def _withheld_part(saved: SavedNotebook, template: Template) -> str:
    """The name of a read-only cell that came with its hidden tests or its mark scheme."""
    for cell in template.cells:
        whole = template.for_marker.get(name_of(cell), cell)["source"]
        if whole == cell["source"]:
            continue
        hidden = set(_lines(whole)) - set(_lines(cell["source"]))
        hidden = {line for line in hidden if not AUTHORS_LINE.fullmatch(line)}
        # A student may think of the same short test.
        if len(WORD.findall(" ".join(hidden))) >= LEAST_WORDS and any(
            hidden <= set(_lines(own.source)) for own in saved.cells
        ):
            return name_of(cell)
    return ""


def _same_code(answers: list[tuple[str, ...]]) -> int:
    """How many answers are the solution's, or 0 if honest work could match that much of it."""
    weights, same = [], []
    for starter, solution, answer in answers:
        statements = _statements(solution)
        added = statements - _statements(starter)
        # A name set to a number or a letter is the same in every right answer.
        if any(len(tokens) > 3 for tokens in added):
            size = sum(map(len, added.elements()))
            weights.append(SHORT_ANSWER_WEIGHT + max(size - OBVIOUS_TOKENS, 0))
            if statements <= _statements(answer):
                same.append(weights[-1])
    # The least weight, and half of whatever the solution has beyond that.
    return len(same) if 2 * sum(same) >= LEAST_WEIGHT + sum(weights) else 0


@lru_cache(maxsize=1024)
def _statements(code: str) -> Counter[tuple[str, ...]]:
    return Counter(phrase.tokens for phrase in code_phrases(code))


def _same_prose(released: str, model: str, answer: str) -> bool:
    own = _runs(model) - _runs(released)
    return len(own) >= LEAST_WORDS and len(own & _runs(answer)) >= len(own) / 2


@lru_cache(maxsize=64)
def _runs(text: str) -> frozenset[tuple[str, ...]]:
    return frozenset(
        words[start : start + RUN_OF_WORDS]
        for words, _ in prose_phrases(text)
        for start in range(len(words) - RUN_OF_WORDS + 1)
    )
