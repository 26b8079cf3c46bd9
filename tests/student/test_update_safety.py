"""An update that is killed, run twice at once, or raced by a save loses nothing."""

import contextlib
import itertools
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import chromium_page, jupyter_server, open_notebook, select_cell
from tests.student.editions import NOTEBOOK, lesson

WRITES = ("replace", "rename", "link", "unlink", "fsync")


@pytest.fixture
def due(course):
    """The student has answered, and the notebook and a side file have changed since."""
    (course.released / "unit" / "lesson.py").write_text("first")
    course.start()
    course.save(course.open().write("one-answer", "one = 1"))
    (course.released / "unit" / "lesson.py").write_text("second")
    course.release(lesson().write("intro", "Better."))
    return course


def assert_updated(course, answer="one = 1"):
    expected = lesson().write("intro", "Better.").write("one-answer", answer)
    assert course.open().texts == expected.texts
    assert (course.work / "unit" / "lesson.py").read_text() == "second"
    assert {path.name for path in course.file.parent.iterdir()} - {".ipynb_checkpoints"} == {
        course.file.name,
        "lesson.py",
    }


@contextlib.contextmanager
def before_write(number, action):
    """Do `action` just before the update's `number`th write. Yields the writes that it reached."""
    reached = []

    def watched(write):
        def call(*arguments, **options):
            reached.append(write.__name__)
            if len(reached) == number + 1:
                action()
            return write(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in WRITES:
            patch.setattr(os, name, watched(getattr(os, name)))
        yield reached


def each_time_afresh(course):
    shutil.copytree(course.work, start := course.work.with_name("at-the-start"))
    for number in itertools.count():
        shutil.rmtree(course.work)
        shutil.copytree(start, course.work)
        yield number


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the update is killed in a forked process")
def test_a_kill_at_any_write_leaves_a_whole_notebook_and_the_next_start_finishes(due):
    before = due.file.read_bytes()
    for number in each_time_afresh(due):
        if not (child := os.fork()):
            try:
                with before_write(number, lambda: os._exit(9)):
                    due.start()
            finally:
                os._exit(0)
        was_killed = os.waitpid(child, 0)[1]
        assert due.open()["one-answer"].source == "one = 1"
        due.start()
        assert_updated(due)
        assert before in due.kept()
        if not was_killed:
            break
    assert number > 10


def test_a_save_just_before_any_write_is_kept(due):
    later = due.open().write("one-answer", "one = 11")
    for number in each_time_afresh(due):
        with before_write(number, lambda: due.save(later)) as reached:
            due.start()
        if len(reached) <= number:
            break
        due.start()
        assert_updated(due, "one = 11")
    assert number > 10


def test_a_drive_without_links_is_updated_too(due, monkeypatch):
    def refuse(*_):
        raise PermissionError

    before = due.file.read_bytes()
    monkeypatch.setattr(Path, "hardlink_to", refuse)
    due.start()
    assert_updated(due)
    assert before in due.kept()


def test_several_starts_at_once_update_once(due):
    with ThreadPoolExecutor() as pool:
        said = list(pool.map(lambda _: due.start(), range(4)))
    assert len(list(filter(None, said))) == 1
    assert_updated(due)
    assert len(due.kept()) == 2


def test_a_notebook_that_is_open_in_jupyterlab_waits_until_it_is_closed(due):
    def command(name):
        page.evaluate(f"void jupyterapp.commands.execute('{name}')")

    def type_and_save(text):
        select_cell(page, "one-answer").locator(".cm-content").click()
        page.keyboard.press("End")
        page.keyboard.type(text)
        said = due.start()
        command("docmanager:save")
        return said

    def wait_until_saved():
        page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")

    runtime = {"JUPYTER_RUNTIME_DIR": os.environ["JUPYTER_RUNTIME_DIR"]}
    with chromium_page() as page, jupyter_server(due.work, env=runtime) as server:
        open_notebook(page, server, NOTEBOOK)
        assert f"Left {NOTEBOOK} as it is. It has an update, but is open" in type_and_save("2")
        wait_until_saved()
        assert due.open()["one-answer"].source == "one = 12"

        # With its kernel gone, the server does not know of the tab, which saves over the update.
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        assert f"Updated {NOTEBOOK}" in type_and_save("3")
        page.get_by_role("button", name="Overwrite").click()
        wait_until_saved()
        assert due.open()["intro"].source == "About intro."

        open_notebook(page, server, NOTEBOOK)
        assert "is open" in due.start()
        page.get_by_role("menuitem", name="File", exact=True).click()
        page.locator(".lm-Menu").get_by_text("Close and Shut Down Notebook").click()
        with page.expect_response(lambda reply: reply.request.method == "DELETE"):
            page.get_by_role("dialog").locator(".jp-mod-accept").click()
        expect(page.locator(".jp-Notebook")).to_have_count(0)
        assert f"Updated {NOTEBOOK}" in due.start()
    assert_updated(due, "one = 123")
