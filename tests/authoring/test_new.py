"""`course new`, and its assignment from the release to the report."""

import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from course.student.work_folder.progress_file import read_progress
from tests.authoring.desks import (
    BY_HAND,
    ESSAY,
    LEAKY,
    NAME,
    SOLVED,
    answer,
    course_command,
    notebook_in,
    replace_in,
    start,
)
from tests.browser import chromium_page, jupyter_server, open_notebook, run_cell
from tests.notebooks import ROOT

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="grading needs Linux")


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "name",
    [NAME, NAME.upper(), "a+b", "a b", "../up", "NUL", "com1", "7", "", "x" * 41, "é", "review"]
    + ["01-neuron"],
)
def test_a_name_that_is_taken_or_unusable_changes_nothing(room, name):
    before = files_in(room.root.parent)
    assert course_command(room.root, "new", name)[0] == 2
    assert files_in(room.root.parent) == before


def test_it_keeps_what_is_there_and_stays_out_of_work_folders(tmp_path, work_folder):
    assert "work folder" in course_command(work_folder / "01-neuron", "new", NAME)[1]
    (own := tmp_path / "own").mkdir()
    (own / ".gitignore").write_text("mine")
    course_command(own, "new", NAME)
    assert {"mine", "/submitted/"} <= set((own / ".gitignore").read_text().splitlines())
    assert f"course folder: {own}" in course_command(own / "source", "new", "other")[1]

    (own / "nbgrader_config.py").write_text("c = get_config()\n")
    said = course_command(own, "new", "other")[1]
    advice = "\n".join(line.strip() for line in said.splitlines()[-2:])
    (own / "nbgrader_config.py").write_text(f"c = get_config()\n{advice}\n")
    assert "First add" in said and "First add" not in course_command(own, "new", "third")[1]


@pytest.mark.parametrize("rules", [".gitignore", "course/authoring/course_folder/gitignore"])
def test_git_is_kept_from_the_students_files_that_the_manual_has_in_the_folder(rules, tmp_path):
    shutil.copy(ROOT / rules, tmp_path / ".gitignore")
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    private = ["roster.csv", "submissions.zip", "grades.csv", "marks/week-1.csv"]
    asking = ["git", "check-ignore", *private, "source/week-1/data.csv"]
    assert subprocess.check_output(asking, cwd=tmp_path, text=True).split() == private


def hand_in(room, work):
    """One student is right. The other is wrong, and has edited lesson.py to agree."""
    room.release()
    start(work, "--from", room.root / "release")
    answer(notebook_in(work), SOLVED | {ESSAY: "Because."})
    shutil.copytree(work / NAME, room.folder("right"))
    shutil.copytree(work / NAME, room.folder("edited"))
    wrong = "import os\nprint('Key:', os.path.exists('lesson.py'))\ntotal_output = 3"
    answer(notebook_in(room.folder("edited").parent), {f"{BY_HAND}-answer": wrong})
    replace_in(room.folder("edited") / "lesson.py", "slope * below + above,", "above,")


def marks(room):
    return {name: row["marks_so_far"] for name, row in room.export().items()}


@needs_linux
def test_from_the_release_to_the_report(room, tmp_path):
    hand_in(room, work := tmp_path / "work")
    assert {path.name for path in (room.root / "release" / NAME).iterdir()} == {
        f"{NAME}.ipynb",
        "lesson.py",
    }
    released = notebook_in(room.root / "release").read_text("utf-8")
    assert "MARK SCHEME" not in released and "np.where" not in released
    code, said = course_command(work, "check", NAME)
    assert code == 0 and "3 of the 3 points" in said and f"{ESSAY}: written" in said

    room.course("grade", NAME)
    assert marks(room) == {"right": "3", "edited": "2"}
    graded = notebook_in(room.folder("edited", "autograded").parent).read_text("utf-8")
    assert "Key: False" in graded
    with room.gradebook() as gradebook:
        for student in ("right", "edited"):
            grade = gradebook.find_grade(ESSAY, NAME, NAME, student)
            grade.manual_score, grade.needs_manual_grade = 1.5, False
        gradebook.db.commit()
    assert room.totals() == {"right": 4.5, "edited": 3.5}
    assert "as in plain ReLU" in room.feedback("edited").get_text()
    room.course("report", NAME)
    assert "as in plain ReLU" in (room.root / f"marks/{NAME}-report.html").read_text("utf-8")

    replace_in(room.root / "source" / NAME / "lesson_answers.py", "2.2", "2.20")
    assert room.totals() == {"right": 4.5, "edited": 3.5}
    replace_in(room.root / "source" / NAME / "lesson.py", "(-4, 3, 0.2)", "(-5, 4, 0.2)")
    assert room.totals() == {"right": None, "edited": None}
    room.course("grade", NAME)
    assert marks(room) == {"right": "3.5", "edited": "4.5"}


@needs_linux
def test_a_worker_that_cannot_see_the_course_grades_it(room, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    from tests.grading.test_cluster import LOCAL, start_worker

    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    hand_in(room, tmp_path / "work")
    with (
        distributed.LocalCluster(n_workers=0, **LOCAL) as cluster,
        start_worker(cluster.scheduler_address, tmp_path) as worker,
    ):
        try:
            cluster.wait_for_workers(1, timeout=120)
            room.grade(scheduler=cluster.scheduler_address)
        finally:
            worker.kill()
    assert marks(room) == {"right": "3", "edited": "2"}


def test_in_jupyterlab_its_lab_moves_and_its_check_is_counted(room, tmp_path):
    room.release()
    start(work := tmp_path / "work", "--from", room.root)
    answer(notebook_in(work), SOLVED)
    with chromium_page() as page, jupyter_server(work) as server:
        open_notebook(page, server, f"{NAME}/{NAME}.ipynb")
        run_cell(page, "setup-imports")
        lab = run_cell(page, "leak-lab")
        lab.get_by_role("slider").press("ArrowRight")
        expect(lab).to_contain_text("slope 0.15, an input of -3 gives -0.45", timeout=60_000)
        run_cell(page, f"{LEAKY}-answer")
        expect(run_cell(page, LEAKY)).to_contain_text("right, 2 of 2", timeout=60_000)
    assert read_progress(work).scores == {LEAKY: 2}
