"""The student's path in a real browser, from `course start`."""

import pytest
from playwright.sync_api import expect

from course.assignments import RELEASE, find_assignment
from tests.browser import chromium_page, jupyter_server, open_notebook, run_cell, select_cell
from tests.notebooks import code_cells

MODULE = find_assignment("02-gradient-descent")
EXERCISE = "mean-squared-error"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def jupyterlab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("work")
    with (
        chromium_page() as page,
        jupyter_server(folder, ("course", "start", str(folder), "--no-browser")) as server,
    ):
        yield page, server


def type_answer(page, exercise_id, code):
    select_cell(page, f"{exercise_id}-answer").locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(code)
    run_cell(page, f"{exercise_id}-answer")
    return run_cell(page, exercise_id).locator(".course-card")


def test_a_student_sees_both_cards_moves_a_lab_and_finds_their_progress(jupyterlab):
    page, server = jupyterlab
    cells = code_cells(MODULE, RELEASE)
    open_notebook(page, server, f"{MODULE.id}/{MODULE.id}.ipynb")
    run_cell(page, cells[0].id)

    card = type_answer(page, EXERCISE, "mse = lambda y, p: np.sum((p.ravel() - y) ** 2)")
    expect(card).to_contain_text("wrong, 0 of")
    expect(card).to_contain_text("sum of the squares")
    card = type_answer(page, EXERCISE, "mse = lambda y, p: np.mean((p.ravel() \u2212 y) ** 2)")
    expect(card).to_contain_text("crashed, 0 of")
    expect(card).to_contain_text("minus sign was pasted")
    card = type_answer(page, EXERCISE, "mse = lambda y, p: np.mean((p.ravel() - y) ** 2)")
    expect(card).to_contain_text("✓")

    lab = run_cell(page, next(c.id for c in cells if 'lab("learning-rate")' in c.source))
    picture = lab.locator(".course-lab-picture")
    before = picture.get_attribute("src")
    slider = lab.locator(".widget-slider", has_text="Learning rate").get_by_role("slider")
    slider.press("ArrowRight")
    expect(picture).not_to_have_attribute("src", before)
    expect(lab.locator(".course-lab-still")).to_be_hidden()

    open_notebook(page, server, "start-here.ipynb")
    overview = run_cell(page, "progress")
    expect(overview.get_by_role("row", name=MODULE.title)).to_contain_text("1 of")
    expect(page.locator(".jp-DirListing")).not_to_contain_text("source")
