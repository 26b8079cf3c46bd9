"""Cells tagged `evidence` show the marker what they can, and change no mark."""

import nbformat
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell

from course.cells import is_evidence
from course.grading.folder.layout import load_course
from course.grading.marks.marking_order import places
from course.grading.marks.marksheet import open_marksheet
from course.grading.pages.marking import MarkingView
from tests.grading.classroom import ASSIGNMENT, RELU, WRONG, Classroom, Work, source_notebook
from tests.notebooks import SOURCE

DRAWS = f"""if course.passed("{RELU}"):
    import matplotlib.pyplot as plt
    plt.plot(relu(np.arange(3.0)))
    course.show("Your function.")
    print("Scale is", scale)"""
CELLS = {
    "draws": DRAWS,
    "spoils": "del sigmoid\nraise ValueError('No such run.')",
    "dies": "import os\nos._exit(1)",
    "goes-on": "print('After', 'that')",
}


def test_the_marker_sees_the_evidence_whatever_the_checks_said(tmp_path):
    room, source = Classroom(tmp_path), source_notebook()
    after_relu = [cell.id for cell in source.cells].index(RELU) + 1
    source.cells[after_relu:after_relu] = [
        new_code_cell(code, id=name, metadata={"tags": ["evidence"]})
        for name, code in CELLS.items()
    ]
    room.write_source(source)
    released = room.release()
    room.submit("right", Work(released))
    room.submit("wrong", Work(released).answer(RELU, WRONG[RELU]))
    room.submit("deleted", Work(released).delete("draws"))
    assert room.grade().lost() == {"right": set(), "wrong": {RELU}, "deleted": set()}
    assert not any(outcome.flags for outcome in room.outcomes.values())

    with open_marksheet(load_course(room.root), ASSIGNMENT) as sheet:
        pages = [MarkingView(sheet, place).page("") for place in places(sheet, ASSIGNMENT)]
    assert len(pages) == 3
    for page in pages:
        main = BeautifulSoup(page, "html.parser").main
        assert len(main.select('img[src^="data:image/png"]')) == 1
        for printed in ("Scale is [1, 2]", "ValueError: No such run.", "Stopped:", "After that"):
            assert printed in main.text


def test_the_project_shows_what_its_mark_scheme_asks_about():
    cells = nbformat.read(SOURCE / "final-project" / "final-project.ipynb", as_version=4).cells
    shown = "\n".join(cell.source for cell in cells if is_evidence(cell))
    for call in (
        "plot_curves(scratch_history",
        "plot_curves(transfer_history",
        "Test accuracy",
        "confusion_table(",
        "caption_scores(",
        "gallery(test[wrong]",
    ):
        assert call in shown
