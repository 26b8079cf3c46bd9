"""`course verify`: testing an assignment against its solution, its starter and sample answers."""

import contextlib
import io
import runpy
import sys
import tempfile
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import matplotlib

from course.authoring.solutions import Namespace, Solutions, code_cells, run_code
from course.catalogue import all_exercises, unknown_exercise
from course.cells import is_answer, is_check, is_test, load_notebook, name_of, role_of
from course.checking import Exercise
from course.checking.card import card_text
from course.checking.judge import VISIBLE_SEED, judge
from course.checking.latest import remember
from course.checking.result import Result
from course.errors import CourseError
from course.execution.job import Setting
from course.execution.kernel.launcher import start_unconfined
from course.execution.notebooks.own_copy import misfits
from course.execution.notebooks.saved_notebook import SavedNotebook, Submitted
from course.execution.notebooks.template import Template
from course.execution.preparing.preparation import prepare
from course.execution.running.runner import run_job
from course.grading.commands import open_course
from course.grading.folder.source import ANSWERS_FILE
from course.grading.marks.scheme import Scheme
from course.grading.nbgrader.dropped import require_nothing_lost
from course.support.files import write_atomically

SECRET = b"verify"
"""Not the course's own, so that a failure is the same on every computer."""


@dataclass(frozen=True)
class Finding:
    what: str
    holds: bool
    card: str


@dataclass(frozen=True)
class Answers:
    right: Mapping[str, Sequence[str]]
    wrong: Mapping[str, Sequence[tuple[str, str]]]
    """Each with the id of the mistake that it must be diagnosed as."""


def verify(assignment: str, seeds: int = 3) -> int:
    if seeds < 1:
        raise CourseError("--seeds must be at least 1.")
    scheme = Scheme(open_course(), assignment)
    require_nothing_lost(scheme.templates.values())
    answers, failures = _read_answers(scheme.assignment.folder), 0
    tried = range(VISIBLE_SEED, VISIBLE_SEED + seeds)
    matplotlib.use("Agg")
    for template in scheme.templates.values():
        stages = {
            "The solution, as grading runs it": _as_graded(template, scheme.setting, solved=True),
            "The starter, which must earn nothing": _as_graded(template, scheme.setting, False),
            f"The whole notebook, on {seeds} seed(s)": _whole_notebook(template, tried),
            "Each student's own questions": _own_questions(template),
            "Right and wrong answers": _sample_answers(template, answers, tried),
        }
        print(template.path.name)
        for title, stage in stages.items():
            with _beside_its_files(template):
                findings = list(stage)
            failed = [each for each in findings if not each.holds]
            if findings:
                passed = f"{len(findings) - len(failed)} of {len(findings)}"
                print(f"  {title}: {passed} as expected", flush=True)
            for each in failed:
                print(f"    FAILED: {each.what}\n{textwrap.indent(each.card, ' ' * 6)}")
            failures += len(failed)
    print(f"{scheme.assignment.id}: {f'{failures} failed' if failures else 'nothing failed'}.")
    return int(failures > 0)


def _as_graded(template: Template, setting: Setting, solved: bool) -> Iterator[Finding]:
    """Hidden tests and all, in a kernel of its own."""
    source = load_notebook(template.path)["cells"] if solved else []
    solutions = {name_of(cell): cell["source"] for cell in source if is_answer(cell)}
    cells = [
        Submitted(cell["cell_type"], solutions.get(name_of(cell)) or cell["source"], name_of(cell))
        for cell in template.cells
    ]
    job = prepare(SavedNotebook(cells), {}, template, SECRET).job
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        kernel = partial(start_unconfined, setting, Path(folder), Path.cwd())
        run = run_job(job, setting.limits, kernel)
    for cell in filter(is_test, template.cells):
        result = run.results[name := name_of(cell)].out_of(role_of(cell)["points"])
        holds = result.status == "right" if solved else not result.score
        yield Finding(name, holds, card_text(result))
    for flag in run.flags if solved else ():
        yield Finding("grading would flag it", False, flag)


def _whole_notebook(template: Template, seeds: range) -> Iterator[Finding]:
    """Top to bottom with its demonstrations, as for a student who gets everything right."""
    namespace: Namespace = {"__name__": "__main__"}
    for cell in code_cells(template.path) if template.exercises else ():
        if is_check(cell):
            exercise = template.exercises[name_of(cell)]
            result, seed = _first_failure(exercise, namespace, seeds)
            remember(result, namespace)
            yield Finding(
                f"{exercise.id}, seed {seed}", result.status == "right", card_text(result)
            )
        elif not (is_test(cell) or "lab" in cell["metadata"].get("tags", ())):
            try:
                run_code(cell["source"], namespace)
            except (Exception, SystemExit) as error:
                yield Finding(f"the cell {name_of(cell)}", False, _crash(error, cell["source"]))


def _own_questions(template: Template) -> Iterator[Finding]:
    """Whether a class edition could write its numbers and options into the notebook."""
    faults = misfits(template.cells, template.exercises)
    for name, exercise in template.exercises.items():
        if exercise.questions:
            yield Finding(name, name not in faults, faults.get(name, ""))


def _sample_answers(template: Template, answers: Answers, seeds: range) -> Iterator[Finding]:
    solutions = Solutions(template.path)
    for name, exercise in template.exercises.items():
        right = [(None, code) for code in answers.right.get(name, ())]
        for kind, cases in (("RIGHT", right), ("WRONG", answers.wrong.get(name, ()))):
            for index, (mistake, code) in enumerate(cases):
                what = f'{kind}["{name}"][{index}]'
                try:
                    namespace = solutions.answered(name, code)
                except (Exception, SystemExit) as error:
                    yield Finding(f"{what} could not be run", False, _crash(error, code))
                    continue
                if mistake is None:
                    result, seed = _first_failure(exercise, namespace, seeds)
                    what, holds = f"{what}, seed {seed}", result.status == "right"
                else:
                    result = judge(exercise, namespace)
                    what += f" should be {mistake}, and is {result.mistake or result.status}"
                    holds = result.score < result.points and result.mistake == mistake
                yield Finding(what, holds, card_text(result))


def _first_failure(exercise: Exercise, namespace: Namespace, seeds: range) -> tuple[Result, int]:
    """The first result that is not right, or else the last; and its seed."""
    for seed in seeds:
        if (result := judge(exercise, namespace, seed)).status != "right":
            break
    return result, seed


def _crash(error: BaseException, code: str) -> str:
    return f"{type(error).__name__}: {error}\n{textwrap.indent(code.strip(), '  | ')}"


def _read_answers(folder: Path) -> Answers:
    """Answers to an exercise that has been dropped may stay. A misspelt id would go untested."""
    if not (path := folder / ANSWERS_FILE).is_file():
        return Answers({}, {})
    try:
        names = runpy.run_path(str(path))
        answers = Answers(dict(names.get("RIGHT", {})), dict(names.get("WRONG", {})))
    except (Exception, SystemExit) as error:  # The file is a program, and may raise anything.
        raise CourseError(f"{path}: {type(error).__name__}: {error}") from error
    for name in sorted({*answers.right, *answers.wrong} - {e.id for e in all_exercises(folder)}):
        raise CourseError(f"{path}: {unknown_exercise(name, folder)}")
    for name, codes in answers.right.items():
        if not (isinstance(codes, list | tuple) and all(isinstance(c, str) for c in codes)):
            raise CourseError(f'{path}: RIGHT["{name}"] must be a list of answer cells.')
    for name, pairs in answers.wrong.items():
        if not (isinstance(pairs, list | tuple) and all(map(_is_pair_of_texts, pairs))):
            raise CourseError(f'{path}: WRONG["{name}"] must be a list of (mistake id, cell).')
    return answers


def _is_pair_of_texts(pair: object) -> bool:
    return isinstance(pair, list | tuple) and [*map(type, pair)] == [str, str]


@contextlib.contextmanager
def _beside_its_files(template: Template) -> Iterator[None]:
    """Work quietly in a copy of what is handed out. A file saved in `source/` would join it."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        for name, content in template.files.items():
            write_atomically(Path(folder, name), content)
        sys.path.append(folder)
        try:
            yield
        finally:
            sys.path.remove(folder)
