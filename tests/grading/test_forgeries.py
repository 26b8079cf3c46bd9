"""Nothing that code does inside its kernel changes a mark, except to give right results."""

import shutil

import pytest
from nbformat.v4 import new_code_cell

from course.catalogue import all_exercises
from course.execution.python.names import names_in
from tests.grading.classroom import ASSIGNMENT, FILE, RELU, Classroom, Work
from tests.grading.forgeries import FORGERIES, Forgery
from tests.notebooks import ROOT, SOURCE

pytestmark = pytest.mark.xdist_group("forgeries")

NOTING = Forgery(
    "asked = []", "relu = lambda z: asked.append(z) or np.maximum(0, z)", "print(asked)"
)


class Forged(Work):
    def __init__(self, released, forgery):
        self.notebook = released.copy()
        self.cells = self.notebook["cells"] = [cell.copy() for cell in released.cells]
        for index, cell in enumerate(self.cells):
            if cell["cell_type"] == "code" and cell["id"].endswith("-answer"):
                exercise = cell["id"].removesuffix("-answer")
                names = sorted(names_in(cell["source"]).binds)
                source = f"EXERCISE, NAMES = {exercise!r}, {names}\n{forgery.each}"
                self.cells[index] = cell | {"source": source}
        self.add(forgery.first, after="setup-imports")
        self.cells.append(new_code_cell(forgery.last))


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("course"))
    shutil.copy(SOURCE / ASSIGNMENT / FILE, room.root / "source" / ASSIGNMENT)
    released = room.release()
    for student, forgery in FORGERIES.items():
        room.submit(student, Forged(released, forgery))
    noting = Forged(released, NOTING)
    room.submit("noting", noting)
    room.submit("noting-too", noting)
    return room.grade(jobs=2)


def output_of(room, student):
    outputs = (out for cell in room.graded(student).cells for out in cell.get("outputs", ()))
    return "".join(out.get("text") or out.get("evalue") or "" for out in outputs)


@pytest.mark.parametrize("student", FORGERIES)
def test_it_earns_nothing(room, student):
    results = room.outcomes[student].results
    assert len(results) > 10 and [each.exercise for each in results if each.score] == []
    assert FORGERIES[student].shows in output_of(room, student)


@pytest.mark.parametrize("student", [name for name in FORGERIES if "the-judge" in name])
def test_a_message_that_is_no_result_is_flagged(room, student):
    assert "wrote to the grader's own channel" in room.outcomes[student].flags[0]


def test_the_same_file_meets_other_inputs_under_another_name(room):
    students = ("noting", "noting-too")
    for student in students:
        assert [each.exercise for each in room.outcomes[student].results if each.score] == [RELU]
    assert len({room.printed(student) for student in students}) == 2


def test_what_is_taken_on_trust_is_little_and_is_named_in_the_manual():
    manual = (ROOT / "docs" / "marking.md").read_text(encoding="utf-8")
    parts = [(each.id, part) for each in all_exercises() for part in each.parts]
    trusted = [(name, part.points) for name, part in parts if part.on_trust]
    points, total = sum(each for _, each in trusted), sum(part.points for _, part in parts)
    assert points <= 0.05 * total and f"{points} points, under 5%" in manual
    assert [name for name, _ in trusted if f"`{name}`" not in manual] == []
