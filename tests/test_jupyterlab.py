"""The student's path in a real browser, from `course start`."""

import pytest
from playwright.sync_api import expect

from course.assignments import RELEASE, find_assignment
from tests.browser import (
    LAPTOP,
    chromium_page,
    jupyter_server,
    open_notebook,
    run_cell,
    select_cell,
)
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
    run_cell(page, "setup-imports")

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

    page.get_by_role("button", name="Course home").click()
    expect(page.get_by_role("listitem", name=MODULE.title)).to_contain_text("1 of 28")
    expect(page.locator(".jp-DirListing")).not_to_contain_text("source")


def test_a_slow_check_shows_a_sign_and_its_outcome_takes_the_place(jupyterlab, tmp_path):
    page, server = jupyterlab
    open_notebook(page, server, f"{MODULE.id}/{MODULE.id}.ipynb")
    go = tmp_path / "go"
    waits = f"[time.sleep(0.05) for _ in iter(lambda: os.path.exists({str(go)!r}), True)]"
    answer = f"import os, time; mse = lambda y, p: ({waits}, np.mean((p.ravel() - y) ** 2))[1]"

    def start_checking():
        select_cell(page, f"{EXERCISE}-answer").locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(answer)
        run_cell(page, f"{EXERCISE}-answer")
        cell = select_cell(page, EXERCISE)
        page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
        expect(cell).to_contain_text("Checking")
        return cell

    cell = start_checking()
    page.evaluate("jupyterapp.commands.execute('notebook:interrupt-kernel')")
    expect(cell).to_contain_text("Interrupted while your code")
    expect(cell).not_to_contain_text("Checking")

    start_checking()
    go.touch()
    expect(cell.locator(".course-card")).to_contain_text("✓")
    expect(cell.locator(".course-note")).to_have_count(0)


CELLS = """jupyterapp.shell.currentWidget.content.widgets.map(
    ({model}) => [model.id, model.type, model.sharedModel.source, model.executionCount])"""
NOTEBOOK_KEYS = (
    *"xrmyabvzdd00",
    *("Shift+M", "Control+Shift+ArrowUp", "Control+z", "Alt+Enter", "Shift+Enter"),
)


def tab_to(page, control):
    for _ in range(30):
        page.keyboard.press("Tab")
        if control.evaluate("control => control === document.activeElement"):
            return
    pytest.fail(f"Tab does not reach {control}")


def test_a_lab_works_by_keyboard_alone_and_no_key_in_it_edits_the_notebook(jupyterlab):
    page, server = jupyterlab
    cells = code_cells(MODULE, RELEASE)
    open_notebook(page, server, f"{MODULE.id}/{MODULE.id}.ipynb")
    run_cell(page, "setup-imports")
    lab = run_cell(page, next(c.id for c in cells if 'lab("learning-rate")' in c.source))
    sentence, options = lab.get_by_role("status"), lab.get_by_role("radio")
    expect(sentence).to_contain_text("valley")
    before = page.evaluate(CELLS)

    lab.focus()
    tab_to(page, options.first)
    page.keyboard.press("ArrowUp")
    expect(options.last).to_be_checked()
    expect(lab.locator("summary")).to_be_visible()
    tab_to(page, lab.locator("summary"))
    page.keyboard.press("Enter")
    expect(lab.get_by_text("It never gets there")).to_be_visible()
    tab_to(page, lab.get_by_role("textbox", name="Learning rate"))
    page.keyboard.type("0.137\n")
    expect(sentence).to_contain_text("Learning rate 0.137 on")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("ArrowRight")
    expect(sentence).to_contain_text("Learning rate 0.2 on")
    tab_to(page, lab.get_by_role("combobox"))
    page.keyboard.press("r")
    expect(sentence).to_contain_text("round bowl")
    page.keyboard.press("ArrowDown")
    expect(sentence).to_contain_text("on the valley")

    for role in ("radio", "combobox", "slider", "textbox", "checkbox", "button"):
        control = lab.locator(".course-lab").get_by_role(role).last
        control.focus()
        for key in NOTEBOOK_KEYS:
            page.keyboard.press(key)
        expect(control).to_be_focused()
    lab.locator(".course-lab-picture").click()
    page.keyboard.press("x")
    lab.get_by_role("textbox", name="Learning rate").focus()
    with page.expect_request(
        lambda request: request.method == "PUT" and "/contents/" in request.url
    ):
        page.keyboard.press("ControlOrMeta+s")
    assert page.evaluate(CELLS) == before

    page.keyboard.press("Escape")
    expect(lab).to_be_focused()
    page.keyboard.press("b")
    page.wait_for_function(f"{CELLS}.length === {len(before) + 1}")

    # The tallest lab, in what a browser leaves of a screen of 1366 by 768.
    page.set_viewport_size({"width": 1366, "height": 600})
    lab = run_cell(page, next(c.id for c in cells if 'lab("playground")' in c.source))
    pattern, sentence = lab.get_by_role("combobox", name="Pattern"), lab.get_by_role("status")
    expect(sentence).to_contain_text("circle")
    lab.focus()
    tab_to(page, pattern)
    for part in (pattern, lab.locator(".course-lab-picture"), sentence):
        expect(part).to_be_in_viewport(ratio=0.99)
    page.keyboard.press("x")
    expect(sentence).to_contain_text("XOR")
    page.set_viewport_size(LAPTOP)
