"""Every exercise accepts differently written right answers and diagnoses wrong ones."""

import contextlib
import textwrap

import pytest

from course.catalogue import find_exercise
from course.checking.card import card_text
from course.checking.judge import judge
from tests.lessons import answers_for
from tests.notebooks import ASSIGNMENTS, code_cells, grade_id, is_check, run_code, tags

UNSEEN_SEED = 20_240_229


class Solutions:
    """A source notebook, run only as far as the exercises asked for so far."""

    def __init__(self, assignment):
        cells = code_cells(assignment)
        self.cells = iter(c for c in cells if not is_check(c) and not tags(c) & {"demo", "lab"})
        self.namespace = {"__name__": "__main__"}
        self.before = {}
        self.pending = None

    def namespace_before(self, exercise_id):
        while f"{exercise_id}-answer" not in self.before:
            if self.pending:
                run_code(self.pending.source, self.namespace)
            self.pending = next(self.cells)
            self.before[grade_id(self.pending)] = dict(self.namespace)
        return dict(self.before[f"{exercise_id}-answer"])


@pytest.fixture(scope="module")
def answered(tmp_path_factory):
    notebooks = {}

    def answered(assignment, exercise_id, code):
        if assignment not in notebooks:
            notebooks[assignment] = Solutions(assignment)
        namespace = notebooks[assignment].namespace_before(exercise_id)
        run_code(textwrap.dedent(code).strip() + "\n", namespace)
        return namespace

    with contextlib.chdir(tmp_path_factory.mktemp("answers")):
        yield answered


def cases(kind):
    return [
        pytest.param(
            assignment,
            exercise_id,
            answer,
            id=f"{assignment.id}:{exercise_id}:{number}",
            marks=pytest.mark.xdist_group(assignment.id),
        )
        for assignment in ASSIGNMENTS
        for exercise_id, answers in getattr(answers_for(assignment), kind).items()
        for number, answer in enumerate(answers)
    ]


@pytest.mark.parametrize(("assignment", "exercise_id", "code"), cases("RIGHT"))
def test_right_answer_earns_every_point(answered, assignment, exercise_id, code):
    namespace = answered(assignment, exercise_id, code)
    result = judge(find_exercise(exercise_id), namespace, UNSEEN_SEED)
    assert result.status == "right", card_text(result)


@pytest.mark.parametrize(("assignment", "exercise_id", "answer"), cases("WRONG"))
def test_wrong_answer_is_diagnosed(answered, assignment, exercise_id, answer):
    mistake, code = answer
    result = judge(find_exercise(exercise_id), answered(assignment, exercise_id, code))
    print(card_text(result))
    assert result.score < result.points
    assert result.mistake == mistake
