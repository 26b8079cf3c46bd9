"""A copy of an earlier release, handed in or checked without being updated."""

import shutil

import nbformat
import pytest

from course.cli import main
from course.execution.python import moved_names
from course.student.work_folder import editions, handouts
from course.student.work_folder.notebook_update import updated
from tests.grading.classroom import (
    ASSIGNMENT,
    DENSE,
    ESSAY,
    FILE,
    RELU,
    Classroom,
    Work,
    source_notebook,
)

OLD_IMPORT = "from course.drawing import panel"


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    """Since the first release a module has moved, a demonstration has gone, and `dense` is new."""
    room = Classroom(tmp_path_factory.mktemp("room"))
    room.write_source(source_notebook(without=[ESSAY, DENSE]))
    setup = source_notebook().cells[0].source
    room.edit_source("setup-imports", source=f"{OLD_IMPORT}\nOLD = True\n{setup}")
    room.edit_source("demo-show", source="print('a demonstration that has changed')")
    room.edit_source("demo-grow", source="print('a demonstration that has gone')")
    room.first = room.release()
    room.write_source(source_notebook(without=[ESSAY, DENSE, "demo-grow"]))
    room.release()
    unstamped, without_ids = Work(room.first), Work(room.first).without_metadata()
    unstamped.notebook.metadata = without_ids.notebook.metadata = {}
    importer = Work(room.first)
    importer.answer(RELU, f"{OLD_IMPORT}\n{importer.cell(f'{RELU}-answer').source}\nprint(panel)")
    room.submit("importer", importer)
    room.submit("unstamped", unstamped)
    room.submit("without-ids", without_ids)
    with pytest.MonkeyPatch.context() as patch:
        table = {"course.drawing": "course.support.markup"}
        patch.setattr(moved_names, "moved_names", lambda: table)
        room.grade()
    room.write_source(source_notebook(without=[ESSAY, "demo-grow"]))
    room.release()
    return room


def test_it_gets_its_marks_with_no_repair_or_flag_and_no_old_cell_runs(room):
    assert len(room.outcomes) == 3
    for student, outcome in room.outcomes.items():
        assert {result.status for result in outcome.results} == {"right"}
        assert not outcome.flags and "demonstration" not in room.printed(student)
        assert "OLD" not in room.graded_file(student).read_text("utf-8")
        assert all("lost their ids" in r or "without their ids" in r for r in outcome.repairs)
    assert not room.outcomes["importer"].repairs + room.outcomes["unstamped"].repairs
    assert "function panel" in room.printed("importer")


def test_course_check_points_to_the_update_and_the_update_adds_them(
    room, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr("course.student.work_folder.workspace.RELEASE", room.root / "release")
    monkeypatch.setattr(
        editions, "originals_for", lambda work: handouts.originals_for(work, room.root / "release")
    )
    for variable in ("JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(variable, str(tmp_path / "jupyter"))
    notebook = tmp_path / "work" / ASSIGNMENT / FILE
    notebook.parent.mkdir(parents=True)
    shutil.copy(room.folder("unstamped") / FILE, notebook)

    assert main(["check", str(notebook)]) == 0
    printed = capsys.readouterr().out
    assert "4 of 4 checks pass" in printed and "Note:" not in printed
    assert f"older than they are: {DENSE}. To add them" in printed and "`course start`" in printed

    main(["start", str(tmp_path / "work"), "--copy-only"])
    assert f"New: Exercise: {DENSE}\n" in capsys.readouterr().out
    assert main(["check", str(notebook)]) == 1
    printed = capsys.readouterr().out
    assert "4 of 5 checks pass" in printed and "older" not in printed


def test_a_source_in_the_format_before_cell_ids_is_updated_too(tmp_path, monkeypatch):
    def release(without):
        source = source_notebook(without)
        source.nbformat_minor = 1
        for cell in source.cells:
            del cell["id"]
        room.write_source(source)
        return room.release()

    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    room = Classroom(tmp_path / "room")
    first, second = release([RELU, "demo-grow"]), release([DENSE])
    file, said = updated(
        nbformat.writes(first).encode(), room.root / "release" / ASSIGNMENT / FILE, ""
    )
    assert nbformat.reads(file.decode(), 4) == second
    assert said == [f"New: Exercise: {RELU}", f"Removed: Exercise: {DENSE}"]


def test_an_instructors_source_with_the_first_versions_imports_is_released_and_graded(tmp_path):
    room, old = Classroom(tmp_path), "from course.figures import neuron as figures"
    setup = f"{source_notebook().cells[0].source}\n{old}\nprint(figures.__name__)"
    room.edit_source("setup-imports", source=setup)
    assert "from course.lessons.neuron import figures" in room.release().cells[0].source
    room.submit("ana", Work().change("setup-imports", source=setup))
    outcome = room.grade().outcomes["ana"]
    assert (outcome.flags, outcome.repairs) == ([], [])
    assert room.printed("ana") == "course.lessons.neuron.figures\n"
