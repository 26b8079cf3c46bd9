"""Formgrader runs and fetches nothing that a student wrote, however it was opened."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output
from playwright.sync_api import expect

from tests.browser import jupyter_server
from tests.grading.pages.marker import SERVER, Marker
from tests.grading.sample_class import AUTO_POINTS, LAB, RICH_OUTPUTS, TAG, WRITTEN


def script_ran(page):
    return page.evaluate("() => Boolean(window.studentScriptRan)")


@pytest.mark.parametrize("started", ["in the course folder", "above it"])
def test_nothing_in_a_submission_runs_or_is_fetched(room, browser, started):
    # Grading keeps no rich output, but the view must not depend on that.
    path = room.root / "autograded" / "student-05" / LAB / f"{LAB}.ipynb"
    notebook = nbformat.read(path, as_version=4)
    stored = [new_output("display_data", {kind: content}) for kind, content in RICH_OUTPUTS.items()]
    notebook.cells.append(new_code_cell(outputs=stored, metadata={"tags": [f'">{TAG}']}))
    nbformat.write(notebook, path)

    folder = room.root if started == "in the course folder" else room.root.parent
    with jupyter_server(folder, SERVER) as server:
        marker = Marker(browser, server, room)
        page = marker.page
        if folder != room.root:
            marker.visit(f"?path={room.root}")
        marker.open("student-05")
        assert "MARK-SCHEME" in page.inner_text("main")
        assert "application/javascript" in page.inner_text("main")
        assert "My answer. <img src=x" in page.inner_text("main")
        marker.save("mark", "2.5", WRITTEN)
        marker.save("comment", f"Say why it is linear. {TAG}", WRITTEN)
        if folder != room.root:
            marker.context.request.get(marker.address(""))  # Back to the server's own folder.
            marker.enter("extra", "0", WRITTEN).get_by_role(
                "button", name="Open the course"
            ).click()
            expect(marker.note("extra", WRITTEN)).to_have_text("Saved.")
        assert float(room.export()["student-05"]["total"]) == AUTO_POINTS + 2.5
        assert page.locator("main :is(script, iframe, a, [onerror], [onload])").count() == 0
        assert not script_ran(page)
        fetched = page.evaluate("() => performance.getEntriesByType('resource').map(r => r.name)")
        ours = (marker.address("static"), page.url, marker.address("").rstrip("/") + "?path=")
        assert [name for name in fetched if not name.startswith(ours)] == []

        for listing in (f"gradebook/{LAB}/{LAB}", "manage_students", f"manage_submissions/{LAB}"):
            marker.visit(listing)
            page.locator("td", has_text="onerror").wait_for()
            assert not script_ran(page)
        with page.expect_response("**/generate_feedback"):
            page.locator("tr", has_text="student-05").locator(".generate-feedback a").click()

    page.goto(room.feedback_file("student-05").as_uri())
    assert "My answer. <img src=x" in page.inner_text("main")
    assert "Say why it is linear." in page.inner_text("main")
    assert not script_ran(page)
    page.context.close()
