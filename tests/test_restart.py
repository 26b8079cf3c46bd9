"""Coming back to a notebook in a real browser, after its kernel restarts and its server does."""

import re

from playwright.sync_api import expect

from course.student.work_folder.progress_file import read_progress
from tests.browser import chromium_page, jupyter_server, open_notebook, run_cell, select_cell

NOTEBOOK = "01-neuron/01-neuron.ipynb"
RELU, LAB, FEYNMAN = "relu-activation", "c5ba3b74", "51a51098"
ACTIVE_CELL = "jupyterapp.shell.currentWidget.content.activeCell.model"
WIDGET_TROUBLE = re.compile("model not found|Loading widget|VBox")
expect.set_options(timeout=60_000)


def write(page, cell_id, code):
    select_cell(page, cell_id)
    page.evaluate(f"code => {ACTIVE_CELL}.sharedModel.setSource(code)", code)
    return run_cell(page, cell_id)


def expect_only_a_still_copy(page):
    feynman = select_cell(page, FEYNMAN)
    expect(feynman.get_by_text("Run this cell")).to_be_visible()
    expect(feynman.locator("textarea:visible")).to_have_count(0)
    lab = select_cell(page, LAB)
    expect(lab.get_by_text("Run this cell")).to_be_visible()
    expect(lab.get_by_role("img", name=re.compile("plants"))).to_have_count(1)
    expect(lab.get_by_role("slider")).to_have_count(0)
    for cell in lab, feynman:
        expect(cell).not_to_contain_text(WIDGET_TROUBLE, use_inner_text=True)


def test_any_cell_works_after_a_restart_and_no_dead_widget_shows(tmp_path):
    folder = tmp_path / "work"
    start = ("course", "start", str(folder), "--no-browser")
    same_user = {"JUPYTER_DATA_DIR": str(tmp_path / "jupyter")}
    with chromium_page() as page:
        with jupyter_server(tmp_path, start, same_user) as server:
            open_notebook(page, server, NOTEBOOK)
            # The set-up cell is never run, and `np` is needed at once.
            write(
                page, f"{RELU}-answer", "zero = np.zeros(())\nrelu = lambda z: np.maximum(z, zero)"
            )
            expect(run_cell(page, RELU).locator(".course-card")).to_contain_text("✓")
            expect(run_cell(page, FEYNMAN).locator("textarea").first).to_be_visible()
            lab = run_cell(page, LAB)
            expect(lab.get_by_role("slider").first).to_be_visible()
            expect(lab.get_by_text("Run this cell")).to_be_hidden()
            page.evaluate("jupyterapp.commands.execute('docmanager:save').then(() => null)")

            page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
            expect_only_a_still_copy(page)
            select_cell(page, RELU)
            page.evaluate("jupyterapp.commands.execute('notebook:insert-cell-below')")
            new = page.evaluate(f"{ACTIVE_CELL}.id")
            expect(write(page, new, 'hint("1.5")')).to_contain_text("Hint 1 of")
            page.evaluate("jupyterapp.commands.execute('docmanager:save').then(() => null)")

        with jupyter_server(tmp_path, start, same_user) as server:
            open_notebook(page, server, NOTEBOOK)
            expect_only_a_still_copy(page)
            check = run_cell(page, RELU)
            expect(check).to_contain_text("Caught up: ran the set-up")
            expect(check.locator(".course-card")).to_contain_text("✓")
            expect(run_cell(page, LAB).get_by_role("slider").first).to_be_visible()
    progress = read_progress(folder)
    assert (progress.scores, progress.reviews) == ({RELU: 1}, {})
