"""Formgrader in a real browser."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

from tests.browser import chromium_page, jupyter_server
from tests.instructor.classroom import AUTO_POINTS, LAB, RICH_OUTPUTS, TAG, WRITTEN

SERVER = ("jupyter_server",)


@pytest.fixture(scope="module")
def page():
    with chromium_page() as page:
        page.set_default_timeout(30_000)
        yield page


def open_submission(page, server, room, student):
    with room.gradebook() as gradebook:
        submission = gradebook.find_submission_notebook(LAB, LAB, student).id
    page.goto(server.url(f"formgrader/submissions/{submission}/"))
    page.wait_for_function("() => formgrader.grades?.loaded && formgrader.comments.loaded")


def saving(page, address):
    return page.expect_response(lambda r: address in r.url and r.request.method != "GET" and r.ok)


def script_ran(page):
    return page.evaluate("() => Boolean(window.studentScriptRan)")


def test_a_mark_given_in_formgrader_reaches_the_export_and_the_feedback(room, page):
    with jupyter_server(room.root, SERVER) as server:
        page.goto(server.url("api/status"))  # Signs in.
        open_submission(page, server, room, "student-01")
        assert "MARK-SCHEME" in page.inner_text("main")
        page.get_by_text("Go to unmarked").click()
        with saving(page, "/api/grade/"):
            page.keyboard.type("2.5")
            page.keyboard.press("Tab")
        with saving(page, "/api/comment/"):
            page.fill(f"#{WRITTEN}-comment", "Say why it is linear.")
            page.keyboard.press("Tab")
        assert float(room.row("student-01")["total"]) == AUTO_POINTS + 2.5

        for button, status in [("Flag for review", "needs review"), ("clear the flag", "graded")]:
            with saving(page, "/flag"):
                page.get_by_text(button).click()
            assert room.row("student-01")["status"] == status

        for listing in (f"gradebook/{LAB}/{LAB}", "manage_students", f"manage_submissions/{LAB}"):
            page.goto(server.url(f"formgrader/{listing}"))
            page.locator("td", has_text="onerror").wait_for()
            assert not script_ran(page)
        with saving(page, "/generate_feedback"):
            page.locator("tr", has_text="student-01").locator(".generate-feedback a").click()
    assert "Say why it is linear." in room.feedback("student-01").read_text(encoding="utf-8")


@pytest.mark.parametrize("started", ["in the course folder", "above it"])
def test_nothing_in_a_submission_runs_or_is_fetched(room, page, started):
    # Grading keeps no rich output, but the view must not depend on that.
    path = room.root / "autograded" / "student-05" / LAB / f"{LAB}.ipynb"
    notebook = nbformat.read(path, as_version=4)
    stored = [new_output("display_data", {kind: content}) for kind, content in RICH_OUTPUTS.items()]
    notebook.cells.append(new_code_cell(outputs=stored, metadata={"tags": [f'">{TAG}']}))
    nbformat.write(notebook, path)

    folder = room.root if started == "in the course folder" else room.root.parent
    with jupyter_server(folder, SERVER) as server:
        page.goto(server.url("api/status"))
        if folder != room.root:
            page.goto(server.url(f"formgrader?path={room.root}"))
        open_submission(page, server, room, "student-05")
        assert "application/javascript" in page.inner_text("main")
        assert "My answer. <img src=x" in page.inner_text("main")
        assert page.locator("main :is(script, iframe, a, [onerror], [onload])").count() == 0
        assert not script_ran(page)
        fetched = page.evaluate("() => performance.getEntriesByType('resource').map(r => r.name)")
        ours = tuple(f"http://127.0.0.1:{server.port}/formgrader/{p}" for p in ("static", "api"))
        assert [name for name in fetched if not name.startswith(ours)] == []

    page.goto(room.feedback("student-05").as_uri())
    assert "My answer. <img src=x" in page.inner_text("main")
    assert not script_ran(page)
