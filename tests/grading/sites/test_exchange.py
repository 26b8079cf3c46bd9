"""nbgrader's exchange, from the release to the student's feedback."""

import contextlib
import shutil
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from nbgrader.apps import NbGraderAPI
from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeFactory

from course.cli import main
from course.grading.folder.layout import load_course
from course.student.work_folder.workspace import start
from tests.grading.classroom import run
from tests.grading.intake.desk import LAB
from tests.grading.sample_class import AUTO_POINTS
from tests.notebooks import ROOT


def settings(exchange):
    return f"""
c.Exchange.root = {str(exchange)!r}
c.Exchange.cache = {str(exchange.with_name("cache"))!r}
c.CourseDirectory.course_id = "default_course"
"""


def test_the_whole_round_trip(room, tmp_path, monkeypatch):
    exchange, work, shared = tmp_path / "exchange", tmp_path / "work", tmp_path / "settings"
    exchange.mkdir()
    shared.mkdir()
    (shared / "nbgrader_config.py").write_text(f"c = get_config()\n{settings(exchange)}")
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(shared))

    def nbgrader(command, folder):
        line = [sys.executable, "-m", "nbgrader", command, LAB]
        done = subprocess.run(line, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    def in_process(tool, folder, **names):
        """The same as the command, without a second or two of imports."""
        config = load_course(folder).config
        config.CourseDirectory.update(assignment_id=LAB, **names)
        config.Exchange.assignment_dir = str(folder)
        parts = {"coursedir": CourseDirectory(config=config), "config": config}
        make = getattr(ExchangeFactory(config=config), tool)
        make(authenticator=Authenticator(config=config), **parts).start()

    start(work, copy_only=True)
    notebook, released = work / LAB / f"{LAB}.ipynb", room.root / "release" / LAB / f"{LAB}.ipynb"
    in_process("ReleaseAssignment", room.root)
    nbgrader("fetch_assignment", work)
    assert notebook.read_bytes() == released.read_bytes()

    in_process("Submit", work, student_id="student-04")
    in_process("Collect", room.root)
    run("grade", LAB)
    assert room.export()["student-04"]["marks_so_far"] == "0"

    (right,) = (room.root / "submitted/student-01" / LAB).glob("*.ipynb")
    shutil.copy(right, notebook)
    in_process("FetchAssignment", work)
    assert notebook.read_bytes() == right.read_bytes()
    notebook.rename(notebook.with_name("my answers.ipynb"))
    in_process("Submit", work, student_id="student-04")
    nbgrader("collect", room.root)
    room.mark("student-04", 0)
    run("grade", LAB)
    assert room.export()["student-04"]["marks_so_far"] == str(AUTO_POINTS)

    in_process("ReleaseFeedback", room.root)
    in_process("FetchFeedback", work, student_id="student-04")
    (fetched,) = (work / LAB / "feedback").glob("*/*.html")
    assert fetched.name == "my answers.html"
    assert fetched.read_bytes() == room.feedback_file("student-04").read_bytes()


class Inbox:
    """Submissions as `nbgrader submit` leaves them, and Formgrader's Collect button."""

    def __init__(self, desk):
        self.desk, exchange = desk, desk.outside / "exchange"
        self.inbound = exchange / "default_course" / "inbound"
        config = (ROOT / "nbgrader_config.py").read_text() + settings(exchange)
        desk.put(desk.root, {"nbgrader_config.py": config})

    def submit(self, text, when):
        stamp = f"{when:%Y-%m-%d %H:%M:%S.%f} UTC"
        files = {"w.ipynb": text, "timestamp.txt": stamp, "submission_secret.txt": stamp}
        self.desk.put(self.inbound / f"a+{LAB}+{stamp}+random", files)

    def collect(self, **options):
        coursedir = load_course(self.desk.root)
        coursedir.config.ExchangeCollect.update(options)
        with contextlib.chdir(self.desk.root):
            result = NbGraderAPI(coursedir, config=coursedir.config).collect(LAB)
        assert result["success"], result


@pytest.fixture
def inbox(desk):
    return Inbox(desk)


def day(number):
    return datetime(2020, 3, number, 9)


@pytest.mark.parametrize("collect_after", [(3,), (1, 3), (1, 2, 3)])
def test_collecting_keeps_every_attempt_once(desk, inbox, collect_after):
    for number in (1, 2, 3):
        inbox.submit(f"day {number}", day(number))
        if number in collect_after:
            inbox.collect()
    inbox.collect()
    assert desk.attempts("a") == ["day 1", "day 2", "day 3"]
    assert [attempt.time for attempt in desk.hand_ins("a")] == [day(1), day(2), day(3)]
    assert len(list(desk.records.earlier.rglob("*.ipynb"))) == 2


def test_collecting_leaves_an_attempt_that_the_instructor_chose(desk, inbox):
    for number in (1, 2):
        inbox.submit(f"day {number}", day(number))
    inbox.collect()
    shutil.copytree(desk.hand_ins("a")[0].folder, desk.folder("a"), dirs_exist_ok=True)
    inbox.collect()
    assert (desk.attempts("a"), desk.last("a").time) == (["day 1"], day(1))


def test_before_duedate_still_chooses_the_attempt(desk, inbox):
    for number in (1, 3):
        inbox.submit(f"day {number}", day(number))
    inbox.collect()
    with NbGraderAPI(load_course(desk.root)).gradebook as gradebook:
        gradebook.update_or_create_assignment(LAB, duedate=day(2))
    inbox.collect(before_duedate=True)
    assert desk.attempts("a") == ["day 1"]


@pytest.mark.parametrize("roster_first", [True, False])
def test_last_terms_attempts_stay_last_terms(desk, inbox, roster_first):
    desk.take(None, "id\na\nb\nc\n")
    inbox.submit("old", day(2))
    inbox.collect()
    desk.put(desk.root / "autograded/a" / LAB, {"outcome.json": "{}"})
    inbox.submit("older, and never collected", day(1))
    if roster_first:
        desk.take(None, "id\na\nx\ny\n")
        inbox.collect()
        assert desk.last("a").hold
    inbox.submit("new", datetime.now(UTC))
    inbox.collect()
    desk.take(None, "id\na\nx\ny\n")
    assert (desk.attempts("a"), desk.last("a").hold) == (["new"], "")


def test_last_terms_file_does_not_keep_out_this_terms_by_its_date(desk, inbox):
    desk.take({"a.ipynb": "old"}, "id\na\nb\nc\n")
    desk.take(None, "id\na\nx\ny\n")
    inbox.submit("new", day(1))
    inbox.collect()
    assert (desk.attempts("a"), desk.last("a").hold) == (["new"], "")


def test_the_students_settings_do_not_make_a_course_folder(work_folder, capsys):
    assert main(["grade", LAB]) == 2
    assert "Run this from the course folder" in capsys.readouterr().err
