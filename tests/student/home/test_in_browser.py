"""The home page, hand-in and the study tools in one JupyterLab, under a base URL."""

import json
import re
from datetime import date

import nbformat
import pytest
import requests
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from course.student.work_folder.progress_file import Review, changing_progress, read_progress
from tests.browser import chromium_page, jupyter_server, run_cell, select_cell

BASE = "user/ana/"
NOTEBOOK = "01-neuron/01-neuron.ipynb"
IDLE = "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("work")


@pytest.fixture(scope="module")
def server(folder, tmp_path_factory):
    settings = tmp_path_factory.mktemp("settings")
    base_url = json.dumps({"ServerApp": {"base_url": BASE}})
    (settings / "jupyter_server_config.json").write_text(base_url)
    # As many systems' profiles do, this one sets PATH afresh for a login shell.
    (settings / ".profile").write_text("PATH=/usr/bin:/bin")
    env = {"JUPYTER_CONFIG_PATH": str(settings), "HOME": str(settings), "SHELL": "/bin/sh"}
    with jupyter_server(folder, ("course", "start", str(folder), "--no-browser"), env) as server:
        yield server


@pytest.fixture(scope="module")
def page(server):
    with chromium_page(viewport={"width": 1366, "height": 768}) as page:
        page.goto(server.url(BASE))
        expect(page.locator("#home-continue")).to_be_focused()
        yield page


@pytest.fixture
def home(page):
    page.get_by_role("button", name="Course home", exact=True).click()
    expect(page.locator('#course-home [aria-busy="false"] [data-page="home"]')).to_be_visible()
    return page.locator("#course-home")


def return_to_tab(page):
    page.get_by_role("tab", name="Course home").click()


def test_it_needs_the_login_and_an_action_needs_the_xsrf_token(server, folder):
    address = f"http://127.0.0.1:{server.port}/{BASE}course/"
    assert "/login" in requests.get(f"{address}home", allow_redirects=False).headers["Location"]
    with requests.Session() as signed_in:
        assert "The neuron" in signed_in.get(server.url(f"{BASE}course/home")).text
        assert signed_in.get(f"{address}home", allow_redirects=False).status_code == 200
        assert signed_in.post(f"{address}reset", {"assignment": "01-neuron"}).status_code == 403
        assert signed_in.get(f"{address}reset?assignment=01-neuron").status_code == 405
    assert not (folder / "earlier-copies").exists()


def test_it_fits_a_laptop_and_follows_the_theme(page, home):
    expect(home.get_by_role("listitem", name="Final project")).to_be_in_viewport(ratio=1)
    assert home.evaluate("node => node.scrollWidth <= node.clientWidth")
    expect(home).to_have_css("background-color", "rgb(255, 255, 255)")
    page.evaluate(
        "jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})"
    )
    expect(home).to_have_css("background-color", "rgb(17, 17, 17)")
    expect(home.locator("h1")).to_have_css("color", "rgb(255, 255, 255)")


def test_continue_then_hand_in_unsaved_work_by_keyboard(page, home, folder):
    with changing_progress(folder) as progress:
        progress.scores["relu-activation"] = 0
    expect(home).to_contain_text("Exercise 1.5")
    home.locator("#home-continue").press("Enter")
    editor = page.locator(".jp-mod-active .cm-content", has_text="def relu")
    expect(editor).to_be_focused()
    expect(page.get_by_role("heading", name="Exercise 1.5")).to_be_in_viewport()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text("from helpers import relu")
    (folder / "01-neuron/helpers.py").write_text("relu = abs")

    page.keyboard.press("Alt+Shift+H")
    expect(home.locator("#home-continue")).to_be_focused()
    for _ in range(2):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(home.get_by_role("progressbar", name="Working")).to_be_visible()
    expect(home).to_contain_text("0 of 39 points")
    expect(home).to_contain_text("Your notebook uses helpers.py")

    home.get_by_role("button", name="Go to").press("Enter")
    expect(page.locator(".jp-mod-active .cm-content", has_text="helpers")).to_be_focused()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text("relu = lambda z: z * (z > 0)")
    return_to_tab(page)
    with page.expect_download() as download:
        home.get_by_role("button", name="Download").press("Enter")
    assert download.value.suggested_filename == "01-neuron.ipynb"
    assert download.value.path().read_bytes() == (folder / NOTEBOOK).read_bytes()
    assert b"z * (z > 0)" in download.value.path().read_bytes()
    expect(home).to_contain_text("You have changed it since this check")
    home.get_by_role("button", name="Check again").press("Enter")
    expect(home).to_contain_text("1 of 39 points")


def test_what_is_due_is_done_on_the_page(page, home, folder):
    with changing_progress(folder) as progress:
        progress.reviews = {"drill:embedding-rows": Review(str(date.today()))}
    home.get_by_role("button", name="By hand").click()
    expect(home.get_by_label("Your answer")).to_be_focused()
    last_id = re.findall(r"\d+", home.locator(".question").inner_text().replace(",", ""))[1]
    page.keyboard.type(f"{int(last_id) + 1}\n")
    expect(home).to_contain_text("comes back for review in 3 days")
    home.get_by_role("button", name="Course home").click()
    expect(home).to_contain_text("Nothing is due until")


def test_the_terminal_finds_the_command(page):
    printed = page.evaluate(
        """async () => {
            const terminal = await jupyterapp.serviceManager.terminals.startNew();
            let printed = '';
            terminal.send({type: 'stdin', content: ['command -v course; echo status $?\\n']});
            await new Promise(resolve => terminal.messageReceived.connect((_, {content}) => {
                if (/status \\d/.test(printed += content)) resolve();
            }));
            await terminal.shutdown();
            return printed;
        }"""
    )
    assert "status 0" in printed


def test_study_tools_in_a_notebook_save_what_is_typed_or_stop_taking_it(page, folder):
    calls = {"practice": "course.practice('mse')", "feynman": "course.feynman('1')"}
    cells = [new_code_cell(f"import course; {call}", id=name) for name, call in calls.items()]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new_notebook(cells=cells, metadata=kernel), folder / "study.ipynb")
    page.evaluate("void jupyterapp.commands.execute('docmanager:open', {path: 'study.ipynb'})")
    page.wait_for_function(f"jupyterapp.shell.currentWidget.title.label == 'study.ipynb' && {IDLE}")

    practice = run_cell(page, "practice")
    answer = practice.get_by_label("Your answer")
    answer.press_sequentially("-1")
    practice.get_by_role("button", name="Next question").click()
    expect(answer).to_have_value("")
    assert "drill:mse" not in read_progress(folder).reviews
    answer.press_sequentially("-12\n")
    expect(practice).to_contain_text("comes back for review tomorrow")

    feynman = run_cell(page, "feynman")
    box = feynman.get_by_placeholder("Your prediction")
    box.press_sequentially("it doubles")
    expect(feynman).to_contain_text("Saved up to “it doubles”")
    assert read_progress(folder).notes == {"01-neuron:prediction": "it doubles"}
    with page.expect_request(lambda sent: sent.method == "PUT" and "study.ipynb" in sent.url):
        box.press("ControlOrMeta+s")

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(select_cell(page, "feynman").get_by_text("Run this cell to open")).to_be_visible()
    expect(box).to_be_hidden()
    expect(answer).to_be_hidden()
