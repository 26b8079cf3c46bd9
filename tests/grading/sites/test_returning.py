"""Feedback on its way back, and a group's mark on its way to each member."""

import csv
import io
import json
import shutil
import zipfile
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup

from course.grading.pages.feedback_notebook import as_notebook
from tests.grading.downloads import worksheet, write_roster, write_zip
from tests.grading.sample_class import LAB, ROSTER, SECRETS
from tests.grading.sites.mock_sites import canvas_comments, moodle_feedback_files, rows_of

ATTACHMENTS = {901: (101, "lab-1.ipynb"), 902: (102, "lab (1).ipynb"), 905: (105, "lab.ipynb.json")}
CANVAS_ZIP = f"marks/{LAB}-feedback-canvas.zip"


def right_work(room):
    return next(room.folder("student-01").glob("*.ipynb")).read_bytes()


def take(room, files, roster=None):
    write_zip(room.root / "more.zip", files)
    options = ["--roster", str(write_roster(room.root, roster))] if roster else []
    return room.course("grade", LAB, "--from", "more.zip", *options)


def test_canvas_gives_each_student_their_own_as_a_notebook_that_opens(room):
    room.mark("student-01", 3, "Good: $x^2$ is right.")
    room.mark("student-02", 1)
    said = room.course("export", LAB, "--to", "canvas", "--feedback")
    assert "No feedback (awaiting manual marks): student-05" in said
    comments = canvas_comments(room.root / CANVAS_ZIP, ATTACHMENTS)
    assert comments.keys() == {101, 102} and (room.root / f"marks/{LAB}-canvas.csv").exists()
    notebook = nbformat.reads(comments[101][1].decode(), as_version=4)
    nbformat.validate(notebook)
    shown = BeautifulSoup(notebook.cells[1].outputs[0].data["text/html"], "html.parser").text
    assert "student-01" in shown and "5 of 5 points" in shown and "Good: $x^2$ is" in shown
    assert b"student-01" not in comments[102][1]
    assert not [secret for secret in SECRETS if secret.encode() in comments[101][1]]

    room.course("export", LAB, "--to", "canvas", "--feedback", "--student", "student-02")
    appeal = room.root / f"marks/{LAB}-student-02"
    assert canvas_comments(f"{appeal}-feedback-canvas.zip", ATTACHMENTS).keys() == {102}
    assert [row[1] for row in rows_of(Path(f"{appeal}-canvas.csv"))[2:]] == ["102"]
    assert canvas_comments(room.root / CANVAS_ZIP, ATTACHMENTS) == comments


def test_a_notebook_keeps_the_pages_text_and_whatever_follows_a_large_picture():
    picture = f'<img src="data:image/png;base64,{"A+/=" * 3_000_000}">'
    formula = '<math alttext="a\x01b"><mi>a</mi></math>'
    page = f'<main><div class="box comment">Zoë &lt;b&gt;</div>{picture}{formula} ends it</main>'
    shown = json.loads(as_notebook(page.encode()))["cells"][1]["outputs"][0]["data"]
    assert shown["text/plain"] == "Zoë <b>$a b$ ends it"
    assert all(part in shown["text/html"] for part in (picture, "&lt;b&gt;", "border-left"))


def test_it_goes_on_the_work_and_not_on_a_side_file_and_a_zip_comes_back_as_one(room):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("w.ipynb", right_work(room))
    files = {"syntheticfour_104_910_w.zip": content.getvalue(), "syntheticfour_104_911_h.py": ""}
    take(room, files)
    room.mark("student-04", 3)
    room.course("export", LAB, "--feedback")
    attachments = {910: (104, "w.zip"), 911: (104, "h.py")}
    name, content = canvas_comments(room.root / CANVAS_ZIP, attachments)[104]
    page = zipfile.ZipFile(io.BytesIO(content)).read(f"{LAB}-feedback.html")
    assert (name, page) == ("w.zip", room.feedback_file("student-04").read_bytes())


def test_a_folder_holds_only_what_is_final_now(room):
    for student in ("student-01", "student-02"):
        room.mark(student, 3)
    room.course("export", LAB, "--feedback", "--to", "plain")
    room.flag("student-02")
    room.course("export", LAB, "--feedback", "--to", "plain")
    (page,) = (room.root / f"marks/{LAB}-feedback").iterdir()
    assert page.read_bytes() == room.feedback_file(page.stem).read_bytes()
    assert page.name == "student-01.html"


def test_a_moodle_team_is_marked_once_and_each_member_has_it(room):
    rows = [(n, name, "Submitted", "-") for n, name in ((8, "ann"), (9, "ben"), (7, "c_t"))]
    header, *lines = worksheet(*rows).splitlines()

    def sheet(*groups):
        return "\n".join(map(",".join, zip([header, *lines], ["Group", *groups], strict=True)))

    files = {
        "Team Red_7_assignsubmission_file/w.ipynb": right_work(room),
        "Blue_8_assignsubmission_file/w.ipynb": right_work(room),
    }
    take(room, files, sheet("Team Red", "Team Red", "Blue"))
    room.mark("group+team-red", 2)
    room.mark("group+blue", 0)
    assert room.totals() == {"ann@x.org": 4, "ben@x.org": 4, "c_t@x.org": 2}
    assert "Team Red" in room.export()["ben@x.org"]["notes"]
    room.course("export", LAB, "--to", "moodle", "--feedback")
    pages = moodle_feedback_files(room.root / f"marks/{LAB}-feedback-moodle.zip")
    assert "Team Red" in pages[7][1] and "Blue" in pages[8][1] and len(pages) == 2

    roster = write_roster(room.root, sheet("Team Red", "Blue", "Blue"))
    room.course("grade", LAB, "--roster", str(roster))
    assert room.nbgrader("export", "--student", "['ben@x.org']").returncode == 0
    (row,) = csv.DictReader((room.root / "grades.csv").read_text().splitlines())
    assert (row["student_id"], row["score"]) == ("ben@x.org", "2.0")


def test_someone_with_work_alone_and_in_a_group_is_held_until_one_is_moved(room):
    groups = ["Group", "", "Pair", "", "Pair", ""]
    roster = "\n".join(map(",".join, zip(ROSTER.splitlines(), groups, strict=True)))
    take(room, {"pair_104_920_w.ipynb": right_work(room)}, roster)
    room.mark("group+pair", 3)
    assert (room.totals()["student-02"], room.totals()["student-04"]) == (None, 5)
    assert "group+pair and student-02" in room.export()["student-02"]["notes"]
    for step in ("submitted", "autograded"):
        shutil.move(room.folder("student-02", step), room.root / f"old-{step}")
    assert room.totals()["student-02"] == 5
    room.course("export", LAB, "--feedback")
    assert canvas_comments(room.root / CANVAS_ZIP, {920: (104, "w.ipynb")}).keys() == {104}
