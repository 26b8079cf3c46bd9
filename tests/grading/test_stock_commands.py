"""nbgrader's own commands, and Formgrader's button, with our configuration."""

import codecs

import pytest

from course.grading.marks.outcome import Outcome
from tests.browser import chromium_page, jupyter_server
from tests.grading.classroom import ASSIGNMENT, FILE, RELU, WRONG, Classroom, Work

EXPECTED = {"damaged": set(), "partly": {RELU}}


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path)
    damaged = Work().duplicate(RELU).delete("setup-imports")
    room.submit("damaged", {f"{ASSIGNMENT} (1).ipynb": codecs.BOM_UTF8 + damaged.bytes()})
    room.submit("partly", Work().answer(RELU, WRONG[RELU]).add("import os; os._exit(1)"))
    return room


def test_autograde_leaves_what_our_own_command_leaves(room):
    assert room.nbgrader("generate_assignment", ASSIGNMENT).returncode == 0
    assert room.nbgrader("autograde", ASSIGNMENT).returncode == 0
    assert room.lost() == EXPECTED
    theirs = {s: (Outcome.read(room.folder(s, "autograded")), room.graded(s)) for s in EXPECTED}
    room.grade(force=True)
    for student, (outcome, notebook) in theirs.items():
        assert outcome == room.outcomes[student]
        assert notebook == room.graded(student)


@pytest.mark.parametrize("started", ["in the course folder", "above it"])
def test_formgraders_button_grades_that_student_alone(room, started):
    assert room.nbgrader("generate_assignment", ASSIGNMENT).returncode == 0
    folder = room.root if started == "in the course folder" else room.root.parent
    with chromium_page() as page, jupyter_server(folder, ("jupyter_server",)) as server:
        page.goto(server.url("api/status"))  # Signs in.
        if folder != room.root:
            page.goto(server.url(f"formgrader?path={room.root}"))
        page.goto(server.url(f"formgrader/manage_submissions/{ASSIGNMENT}"))
        with page.expect_response("**/autograde*", timeout=120_000) as response:
            page.locator("tr", has_text="partly").locator(".autograde a").click()
        assert response.value.json()["success"]
    assert room.lost() == {"partly": {RELU}}
    assert "ended the kernel" in Outcome.read(room.folder("partly", "autograded")).flags[0]


def test_validate_agrees_and_its_exit_code_says_so(room):
    passing = room.nbgrader("validate", f"submitted/damaged/{ASSIGNMENT}/*.ipynb")
    assert passing.returncode == 0 and "Success" in passing.stdout
    failing = room.nbgrader("validate", f"submitted/partly/{ASSIGNMENT}/{FILE}")
    assert failing.returncode == 1 and "FAILED ON 1 CELL" in failing.stdout
    assert RELU in failing.stdout and "ended the kernel" in failing.stderr


def test_marks_are_never_taken_from_submitted_outputs(room):
    refused = room.nbgrader("autograde", ASSIGNMENT, "--no-execute")
    assert refused.returncode == 1 and "--no-execute" in refused.stderr
