"""A total is right, or it is withheld with the reason, whatever has changed since grading."""

import csv
import json
import shutil
from datetime import timedelta

import pytest
from nbformat.v4 import new_markdown_cell

from course.cli import main
from course.execution import fingerprint
from course.grading.marks import scheme
from tests.grading.classroom import ASSIGNMENT, ESSAY, FILE, FORWARD, RELU, WRONG, Work
from tests.grading.marks.conftest import DUE

ZERO = 'c.LateSubmissionPlugin.penalty_method = "zero"'
TENTH_A_DAY = """
from nbgrader.plugins import BasePlugin
class TenthADay(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return score * 0.1 * -(-total_seconds_late // 86400)
c.AssignLatePenalties.plugin_class = TenthADay
"""


def headline(room, student):
    return room.feedback(student).find(class_="headline").text


def test_new_points_need_no_run_and_are_one_figure_everywhere(room):
    room.edit_source(FORWARD, points=10)
    room.edit_source(f"about-{FORWARD}", source="### The forward pass (10 points)")
    assert room.totals() == {"early": 19, "late": 17}
    assert headline(room, "early") == "19 of 19 points"
    page = room.feedback("early").get_text()
    assert "10 / 10" in page and "10 of 10" in page and "3 of 3" not in page
    room.course("report", "1")
    assert "Median 18 of 19" in (room.root / "marks/01-neuron-report.html").read_text("utf-8")
    with room.gradebook() as gradebook:
        submission = gradebook.find_submission(ASSIGNMENT, "early")
        assert (submission.score, submission.max_score) == (19, 19)

    check = next(cell for cell in room.release().cells if cell.id == FORWARD)
    assert check.source.endswith(f'course.check("{FORWARD}", points=10)')
    assert room.grade().ran == set()


def test_a_regrade_lists_each_mark_that_moved_and_no_other(room):
    room.mark("late", 3)
    assert "Marks that moved" not in room.course("grade", "1")
    room.hand_in("early", Work().answer(RELU, WRONG[RELU]), DUE)
    room.configure(ZERO)
    room.export()  # Reading the marks in between must not use the news up.
    printed = room.course("grade", "1")
    assert "early 12/12 7/12 so far" in printed and "late 11/12 0/12" in printed
    assert "Marks that moved" not in room.course("grade", "1")
    room.edit_source(FORWARD, points=10)
    assert "early 7/12 14/19 so far" in room.course("grade", "1")


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A copy of the package that is digested in place of the real one, and is safe to edit."""
    skipped = shutil.ignore_patterns("__pycache__", "*mnist.npz")
    copy = shutil.copytree(fingerprint.PACKAGE, tmp_path / "package", ignore=skipped)
    for module in (fingerprint, scheme):
        monkeypatch.setattr(module, "PACKAGE", copy)
    return copy


def test_a_change_to_any_file_that_judges_makes_the_work_stale(room, package):
    room.grade()
    judging = ["by_hand.py", "repair.py", "plan.py", "runner.py", "judge.py", "digit_reader.npz"]
    for name in judging:
        path = next(p for p in package.rglob(name) if name != "by_hand.py" or "neuron" in p.parts)
        original = path.read_bytes()
        path.write_bytes(original + b"#")
        row = room.export()["early"]
        assert (row["status"], row["total"]) == ("needs review", ""), name
        assert "marked by has changed" in row["notes"] and headline(room, "early") == "No mark yet"
        path.write_bytes(original)
    for name in ("cross_entropy.py", "feedback.html"):
        next(package.rglob(name)).write_bytes(b"# Another lesson's check, or a page.")
    assert room.totals() == {"early": 12, "late": 10}


@pytest.mark.parametrize("change", ["set-up", "side file", "limit", "secret", "library"])
def test_so_does_any_other_change_to_what_judges(room, change, monkeypatch):
    if change == "set-up":
        room.edit_source("setup-imports", source="import course\nimport numpy as np")
    elif change == "side file":
        (room.root / "source" / ASSIGNMENT / "table.csv").write_bytes(b"1,2")
    elif change == "limit":
        room.configure("c.Grading.memory_mb = 2000")
    elif change == "secret":
        (room.root / ".grading" / "secret").unlink()
    else:
        monkeypatch.setattr(scheme, "_library_versions", lambda: ["99"])
    assert room.totals() == {"early": None, "late": None}
    assert room.grade().totals() == {"early": 12, "late": 10}


def test_a_penalty_follows_hand_marks_extensions_and_the_due_date_with_no_run(room):
    room.configure(ZERO)
    assert room.totals() == {"early": 12, "late": 0}
    room.mark("late", 4, extra=1)
    row = room.export()["late"]
    assert (row["total"], row["late"], row["late_penalty"]) == ("0", "by 1 day, 0:00:00", "13")
    room.extend("late", days=1)
    assert room.totals()["late"] == 13 and headline(room, "late") == "13 of 12 points"
    room.set_due(DUE - timedelta(days=5))
    assert room.totals() == {"early": 0, "late": 0}
    room.set_due(None)  # nbgrader itself fails on an extension with no due date.
    assert room.totals() == {"early": 12, "late": 13}
    assert room.grade().ran == set()


def test_an_extension_stays_with_the_class_that_it_was_granted_in(room):
    def enrol(*students):
        (room.root / "class.csv").write_text("\n".join(["id", *students]), encoding="utf-8")
        room.course("grade", "1", "--roster", "class.csv")

    room.configure(ZERO)
    enrol("early", "late")
    room.extend("late", days=30)
    assert room.totals() == {"early": 12, "late": 10}
    enrol("late", "newcomer")
    row = room.export()["late"]
    assert (row["total"], row["marks_so_far"]) == ("", "") and "another term" in row["notes"]
    enrol("early", "late")
    assert room.totals() == {"early": 12, "late": 10}
    enrol("late", "newcomer")
    room.hand_in("late", Work().add("x = 1"), DUE + timedelta(days=2))
    room.grade().mark("late", 4)
    assert room.totals() == {"late": 0, "newcomer": None}


def test_an_instructors_own_penalty_plugin_is_used(room):
    room.configure(TENTH_A_DAY)
    room.hand_in("early", Work().add("x = 1"), DUE + timedelta(hours=30))
    room.grade().mark("early", 4)
    rows = room.export()
    assert (rows["early"]["total"], rows["late"]["total"]) == ("9.6", "9")
    assert "late attempt of 2027-03-03 18:00:00 UTC counts" in rows["early"]["notes"]


def test_on_time_work_counts_when_a_resubmission_would_lose_everything(room):
    room.configure(ZERO)
    room.hand_in("early", Work().answer(RELU, WRONG[RELU]), DUE + timedelta(minutes=1))
    printed = room.course("grade", "1")
    row = room.export()["early"]
    assert (row["total"], row["late"]) == ("12", "")
    for text in (row["notes"], room.feedback("early").get_text()):
        assert "2027-03-01 12:00:00 UTC counts" in text and "2027-03-02 12:01:00" in text
    assert "12:01:00" in printed

    room.extend("early", days=1)
    assert "not the one that was graded" in room.export()["early"]["notes"]
    room.grade().mark("early", 4)
    assert room.totals()["early"] == 11


def test_work_that_the_site_calls_late_is_held_until_its_time_is_known(room):
    download = room.root / "third_LATE_103_903_work.ipynb"
    download.write_bytes(Work().bytes())
    room.course("grade", "1", "--from", download.name)
    room.mark("103", 4)
    assert room.totals()["103"] == 12
    room.configure(TENTH_A_DAY)
    row, stamp = room.export()["103"], room.folder("103") / "timestamp.txt"
    assert row["total"] == "" and str(stamp) in row["notes"]
    stamp.write_text("2027-03-02 17:00:00 UTC", encoding="utf-8")
    assert room.totals()["103"] == 10.8
    stamp.unlink()
    advised = room.export()["103"]["notes"].split("`")[1]
    assert room.nbgrader(*advised.split()[1:]).returncode == 0
    assert room.totals()["103"] == 12


@pytest.mark.parametrize("maximum", [2, 8])
def test_a_hand_mark_is_in_doubt_when_its_maximum_changes(room, maximum):
    room.mark("late", 0)
    room.edit_source(ESSAY, points=maximum)
    rows = room.export()
    assert (rows["early"]["status"], rows["early"]["total"]) == ("needs review", "")
    assert f"4 was given out of 4, and is now out of {maximum}" in rows["early"]["notes"]
    assert rows["late"]["total"] == "8"
    room.edit_source(ESSAY, points=4)
    assert room.totals()["early"] == 12
    room.edit_source(ESSAY, points=maximum)
    room.export()
    room.mark("early", maximum)
    assert room.totals()["early"] == 8 + maximum


@pytest.mark.parametrize("mark", [5, -1])
def test_a_hand_mark_out_of_range_is_never_final(room, mark):
    room.mark("early", mark)
    row = room.export()["early"]
    assert row["total"] == "" and "not between 0 and 4" in row["notes"]


def test_a_written_answer_in_the_wrong_place_is_left_for_the_marker(room):
    released = room.release()
    blank = released.cells[-1].source
    for student in ("blank", "in-the-question", "at-the-top"):
        work = Work(released).change(ESSAY, source=blank)
        if student == "in-the-question":
            work.cell("about-essay").source += "\n\nBecause layers would collapse."
        if student == "at-the-top":
            work.cells.insert(0, new_markdown_cell("The essay: layers would collapse."))
        room.submit(student, work)
    rows = room.grade().export()
    assert rows["blank"]["total"] == "8"
    assert (
        rows["in-the-question"]["notes"]
        == rows["at-the-top"]["notes"]
        == "Awaiting marking: essay."
    )


def test_nbgraders_own_export_agrees(room):
    room.edit_source(FORWARD, points=10)
    room.configure(TENTH_A_DAY)
    room.flag("early")
    assert room.nbgrader("export").returncode == 0
    with (room.root / "grades.csv").open(encoding="utf-8") as file:
        rows = [(r["student_id"], r["score"], r["max_score"]) for r in csv.DictReader(file)]
    assert rows == [("early", "", "19.0"), ("late", "15.3", "19.0")]


def test_comments_reach_the_student_as_markdown_with_maths(room):
    room.mark("early", 4, "**Good**, but $W_2 W_1$ is <script>one</script> matrix.")
    room.export()
    comment = room.feedback("early").find(class_="comment")
    assert comment.p.strong.text == "Good" and comment.math.msub.text == "W2"
    assert not comment.script and "<script>one</script>" in comment.text


def test_a_file_named_after_its_student_is_no_repair(room):
    room.submit("ana", {"ana.ipynb": Work().bytes()})
    assert "Repaired" not in room.course("grade", "1")
    assert "ana.ipynb" in room.feedback("ana").get_text()


def test_a_backup_that_reset_left_beside_the_notebook_is_passed_over(room):
    backup = f"{ASSIGNMENT}-before-2027-01-01-120000-000001.ipynb"
    room.submit("ana", {"mine.ipynb": Work().bytes(), backup: Work().all_wrong().bytes()})
    room.grade().mark("ana", 4)
    assert room.totals()["ana"] == 12


def test_an_outcome_from_a_newer_version_is_refused_and_left_alone(room, capsys, monkeypatch):
    path = room.folder("early", "autograded") / "outcome.json"
    path.write_text(newer := json.dumps({"version": 99}), encoding="utf-8")
    monkeypatch.chdir(room.root)
    for command in ("grade", "export"):
        assert main([command, "1"]) == 2
        assert "newer version" in capsys.readouterr().err
    assert path.read_text(encoding="utf-8") == newer


@pytest.mark.parametrize("file", ["outcome.json", FILE])
def test_a_lost_result_is_graded_again_and_costs_no_hand_entry(room, file):
    room.flag("late")
    for student in ("early", "late"):
        (room.folder(student, "autograded") / file).unlink()
    assert room.totals() == {"early": None, "late": None}
    assert room.grade().totals() == {"early": 12, "late": None}
    assert "Well put." in room.feedback("early").get_text()
