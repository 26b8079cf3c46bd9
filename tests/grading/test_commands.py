import json
import os
import subprocess
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup
from filelock import FileLock

from course.cli import main
from course.grading.demo import command as demo
from course.grading.marks.outcome import Outcome
from tests.grading.classroom import run
from tests.grading.sample_class import LAB
from tests.notebooks import ROOT


def test_the_closing_table_says_who_needs_attention(graded_once):
    lines = [" ".join(line.split()) for line in graded_once.closing_words.splitlines()]
    for start in ("student-03 unreadable", "student-04 missing", "stray[red].ipynb nobody on"):
        assert any(line.startswith(start) for line in lines), start
    assert any(line.startswith("student-02") and "late" in line for line in lines)
    assert not any(line.startswith("student-01") for line in lines)
    assert "Answers to mark in Formgrader: 3, in 3 of the submissions." in lines


def test_an_edit_that_keeps_a_files_size_and_time_is_graded_and_nothing_else_is(room):
    def written():
        return {path.parts[-3]: path.stat().st_ino for path in room.root.glob("*/*/*/outcome.json")}

    before, path = written(), next(room.folder("student-01").glob("*.ipynb"))
    run("grade", LAB)
    assert written() == before
    facts = path.stat()
    path.write_bytes(path.read_bytes().replace(b"np.maximum(", b"np.minimum("))
    os.utime(path, ns=(facts.st_atime_ns, facts.st_mtime_ns))
    assert "Marks that moved" in run("grade", LAB)
    assert [student for student, _ in written().items() - before.items()] == ["student-01"]


def test_an_unmatched_file_is_not_forgotten_at_export(room):
    assert "Unmatched files waiting" in run("export")


def test_the_report_counts_only_work_that_ran(room):
    run("report", LAB)
    page = BeautifulSoup((room.root / "marks/01-neuron-report.html").read_bytes(), "html.parser")
    mistakes, crashes, exercises = (
        [[cell.text.strip() for cell in row("td")] for row in table("tr")[1:]]
        for table in page("table")
    )
    relu = Outcome.read(room.root / "autograded/student-02" / LAB).results[0]
    assert [(row[0], row[2]) for row in mistakes] == [("1", relu.likely.replace("`", ""))]
    assert [(row[1], row[5]) for row in exercises] == [("67%", ""), ("67%", ""), ("–", "3")]
    assert [row[2] for row in crashes] == ["student-02"] and "KeyError at line 2" in crashes[0][1]
    assert sum(int(bar.contents[0]) for bar in page.select(".histogram li")) == 3


@pytest.mark.parametrize("command", ["grade", "export", "report"])
def test_elsewhere_than_the_course_folder_is_refused(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main([command, "1"]) == 2
    assert "the one that holds nbgrader_config.py" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--from", "absent.zip"], "no zip or folder at absent.zip"),
        (["--jobs", "0"], "at least 1"),
        (["--timezone", "Nowhere"], "not a time zone"),
    ],
)
def test_a_bad_option_is_named(room, capsys, options, cause):
    assert main(["grade", LAB, *options]) == 2
    assert cause in capsys.readouterr().err


def test_two_runs_cannot_grade_at_once(room, capsys):
    with FileLock(room.root / ".grading" / f"{LAB}.lock"):
        assert main(["grade", LAB]) == 2
    assert "already being graded" in capsys.readouterr().err


def test_help_loads_nothing_heavy():
    code = "import sys, course.cli; course.cli._parser().format_help(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert not {b"nbgrader", b"numpy", b"rich"} & set(loaded.split())


def test_the_demo_shows_every_kind_of_result(tmp_path):
    printed = run("demo", str(tmp_path))
    rows = (tmp_path / "marks/01-neuron.csv").read_text(encoding="utf-8").splitlines()
    status, total, out_of = zip(*(row.split(",")[4:7] for row in rows[1:]), strict=True)
    assert set(status) == {"graded", "missing", "unreadable"}
    assert (total[0], total[1]) == (out_of[0], "0")
    assert len(set(total)) > 5
    assert "Untitled.ipynb" in printed
    assert "Nothing is attempted" in printed
    blank = tmp_path / "feedback/student-02/01-neuron/01-neuron.html"
    assert "Your instructor says" not in blank.read_text(encoding="utf-8")
    assert f"explain: {demo.COPIED_A_CELL}." in printed
    report = (tmp_path / "marks/01-neuron-report.html").read_text(encoding="utf-8")
    assert "Taught in" in report
    (pair,) = BeautifulSoup(report, "html.parser").select(".pair > summary")
    assert demo.LENDER in pair.text and demo.BORROWER in pair.text


@pytest.mark.parametrize("present", [(), ("source", "nbgrader_config.py")])
def test_the_demo_says_what_it_needs(present, tmp_path, monkeypatch, capsys):
    for name in present:
        (tmp_path / name).symlink_to(ROOT / name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(demo, "RELEASE", tmp_path / "course" / "release")
    assert main(["demo"]) == 2
    assert "solutions in source/, with release/" in capsys.readouterr().err


def test_the_published_example_gives_little_away():
    folder = ROOT / "autograded" / "example"
    results = json.loads((folder / "outcome.json").read_bytes())["results"]
    assert 0 < sum(result["status"] != "not attempted" for result in results) <= 3
    notebook = nbformat.read(folder / "01-neuron.ipynb", as_version=4)
    assert "not a real person" in notebook.cells[0].source
    for path in folder.iterdir():
        text = path.read_text(encoding="utf-8")
        for private in ("BEGIN SOLUTION", "site-packages", "/tmp/", str(ROOT)):
            assert private not in text, path.name
