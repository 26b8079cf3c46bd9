"""Formgrader in a real browser. The tests share a server, and each gets the class as first graded.

`early` and `late` have right code, worth 8, and an essay out of 4 that nobody has marked.
"""

import contextlib
import resource
import shutil
import sqlite3
import time
from datetime import timedelta

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser import jupyter_server
from tests.grading.classroom import (
    ASSIGNMENT,
    DENSE,
    ESSAY,
    FILE,
    FORWARD,
    RELU,
    WRONG,
    Classroom,
    Work,
    source_notebook,
)
from tests.grading.marks.conftest import DUE, warm_kernels  # noqa: F401
from tests.grading.pages.marker import SERVER, Marker

ZERO_IF_LATE = "c.LateSubmissionPlugin.penalty_method = 'zero'"
SUBMISSIONS, MANAGE = f"gradebook/{ASSIGNMENT}/{ASSIGNMENT}", f"manage_submissions/{ASSIGNMENT}"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("served"))
    released = room.release()
    room.set_due(DUE)
    for student, day in (("early", 1), ("late", 3)):
        room.hand_in(student, Work(released), DUE.replace(day=day))
    as_graded = shutil.copytree(room.grade().root, tmp_path_factory.mktemp("kept") / "course")
    with jupyter_server(room.root, SERVER) as server:
        yield server, room, as_graded


@pytest.fixture
def room(served):
    _, room, as_graded = served
    for path in room.root.iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    shutil.copytree(as_graded, room.root, dirs_exist_ok=True)
    return room


@pytest.fixture
def first(browser, served, room):
    marker = Marker(browser, served[0], room)
    yield marker
    marker.leave()
    assert not marker.errors


@pytest.fixture
def second(browser, served, room):
    marker = Marker(browser, served[0], room)
    yield marker
    marker.leave()


def saved(room, student="early"):
    with room.gradebook() as gradebook:
        grade = gradebook.find_grade(ESSAY, ASSIGNMENT, ASSIGNMENT, student)
        comment = gradebook.find_comment(ESSAY, ASSIGNMENT, ASSIGNMENT, student)
        return grade.manual_score, grade.extra_credit, comment.manual_comment


def resubmit(room, essay="Second thoughts."):
    room.hand_in("early", Work().change(ESSAY, source=essay), DUE - timedelta(hours=1))


def test_two_markers_never_overwrite_each_other_unseen(room, first, second):
    first.open("early").box("mark").focus()
    second.open("early").box("mark").focus()
    first.save("mark", "3")
    expect(second.enter("mark", "1")).to_contain_text("it is now “3”")
    expect(second.box("mark")).to_have_value("1")
    second.save("extra", "0.5")
    second.save("comment", "Theirs.")
    assert saved(room) == (3, 0.5, "Theirs.")

    second.button("Use mine").press("Enter")
    expect(second.total).to_have_text("9.5 / 12")
    expect(first.enter("comment", "Mine.")).to_contain_text("it is now “Theirs.”")
    expect(first.box("mark")).to_have_value("1")
    first.button("Keep theirs").press("Space")
    expect(first.box("comment")).to_have_value("Theirs.")
    assert saved(room) == (1, 0.5, "Theirs.")

    # Both raise the flag, which a toggle would have left down.
    for marker in (first, second):
        with marker.page.expect_response(lambda reply: "flag" in (reply.request.post_data or "")):
            marker.button("Flag for review").press("Enter")
        expect(marker.standing).to_contain_text("Flagged in Formgrader")
    assert room.totals()["early"] is None
    first.button("clear the flag").press("Enter")
    expect(first.standing).to_be_hidden()
    second.come_back()
    expect(second.total).to_have_text("9.5 / 12")
    assert room.totals()["early"] == 9.5


def test_only_our_page_can_save_and_only_when_signed_in(room, first):
    place, request = first.open("early").submission("early"), first.context.request
    token = {"X-XSRFToken": {c["name"]: c["value"] for c in first.context.cookies()}["_xsrf"]}
    grade, comment = (
        request.get(first.address(f"api/{kind}?submission_id={place}")).json()[0]["id"]
        for kind in ("grades", "comments")
    )
    for method, path in (
        ("PUT", f"grade/{grade}"),
        ("PUT", f"comment/{comment}"),
        ("POST", f"submitted_notebook/{place}/flag"),
    ):
        reply = request.fetch(first.address(f"api/{path}"), method=method, headers=token, data="{}")
        assert reply.status == 409
    page = first.page.url
    assert request.post(page, headers=token).ok
    assert request.post(page, headers=token, data='{"field": "mark"}').status == 400
    assert request.post(page).status == 403
    first.context.clear_cookies(name=f"username-127-0-0-1-{first.server.port}")
    assert request.post(page, headers=token).status == 403
    assert request.get(page, max_redirects=0).status == 302


def test_a_mark_is_the_number_that_was_typed_or_is_refused(room, first):
    first.open("early").save("mark", "2,5")
    first.box("mark").hover()
    first.page.mouse.wheel(0, 100)
    expect(first.box("mark")).to_have_value("2.5")
    for bad in ("25", "4.01", "-1", "two", "nan", "1e0", "1,2,3"):
        expect(first.enter("mark", bad)).to_contain_text("Not saved. Enter a number from 0 to 4.")
        expect(first.box("mark")).to_have_value(bad)
    expect(first.enter("extra", "-1")).to_contain_text("Not saved.")
    for way_out in (first.button("Next"), first.page.locator("#list")):
        way_out.click()
        expect(first.box("mark")).to_be_focused()
    assert saved(room) == (2.5, None, None)

    first.save("extra", "")
    for button, key, total in (("Full credit", "Enter", 12), ("No credit", "Space", 8)):
        first.button(button, ESSAY).press(key)
        expect(first.total).to_have_text(f"{total} / 12")
    first.save("mark", "")
    expect(first.total).to_have_text("withheld (8 / 12 so far)")
    first.save("comment", "Say **why** $x^2$.")
    expect(first.question().locator(".preview :is(p strong, math)")).to_have_count(2)


@contextlib.contextmanager
def unreachable(marker):
    marker.context.route(
        "**/submissions/**", lambda r: r.abort() if r.request.post_data else r.fallback()
    )
    yield "The server cannot be reached."
    marker.context.unroute("**/submissions/**")


@contextlib.contextmanager
def signed_out(marker):
    marker.context.clear_cookies()
    yield "Your login has expired."
    marker.button("Sign in again").click()
    marker.page.locator("#password_input").fill(marker.server.token)
    marker.page.keyboard.press("Enter")


@contextlib.contextmanager
def locked(marker):
    with contextlib.closing(sqlite3.connect(marker.room.root / "gradebook.db")) as viewer:
        viewer.execute("BEGIN EXCLUSIVE")
        yield "database is locked"
        started = time.monotonic()
        assert "database is locked" in marker.context.request.get(marker.page.url).text()
        assert time.monotonic() - started < 20


@contextlib.contextmanager
def unable_to_write(marker):
    server = next(c for c in psutil.Process().children() if SERVER[0] in c.cmdline())
    limits = server.rlimit(resource.RLIMIT_FSIZE)
    server.rlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield "Check the disk"
    finally:
        server.rlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("trouble", [unreachable, signed_out, locked, unable_to_write])
def test_an_entry_that_cannot_be_saved_is_kept_and_tried_again(room, first, trouble):
    first.open("early")
    with trouble(first) as cause:
        expect(first.enter("mark", "3")).to_contain_text(cause)
        if trouble is unreachable:
            warnings = []
            first.page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
            first.page.reload()
            expect(first.note("mark")).to_contain_text(cause)
            expect(first.box("mark")).to_have_value("3")
            assert warnings == ["beforeunload"]
    expect(first.note("mark")).to_have_text("Saved.")
    assert saved(room) == (3, None, None)


def test_closing_the_tab_loses_nothing(room, first):
    first.open("early").box("comment").fill("Last words.")
    first.box("mark").fill("3")
    first.page.close()
    deadline = time.monotonic() + 30
    while saved(room) != (3, None, "Last words."):
        assert time.monotonic() < deadline

    # With no server to take it, the next page that is opened sends it, or says why not.
    first.new_tab()
    first.open("early")
    first.context.set_offline(True)
    first.page.on("dialog", lambda dialog: dialog.accept())
    first.enter("extra", "1")
    expect(first.enter("mark", "9")).to_contain_text("cannot be reached")
    with first.page.expect_event("close"):
        first.page.close(run_before_unload=True)
    first.context.set_offline(False)
    first.new_tab()
    notice = first.open("late").page.locator("#elsewhere")
    expect(notice).to_contain_text("your mark “9”")
    assert saved(room) == (3, 1, "Last words.")
    notice.get_by_role("link").click()
    expect(first.note("mark")).to_contain_text("Enter a number from 0 to 4")


def test_marking_by_keyboard_alone(room, first):
    one, two = sorted(("early", "late"), key=first.submission)
    keys = first.open(one).page.keyboard
    first.button("Go to unmarked").press("Enter")
    expect(first.box("mark")).to_be_focused()
    keys.type("3")
    keys.press("Control+.")
    first.is_at(two)
    expect(first.box("mark")).to_be_focused()
    keys.press("Control+,")
    first.is_at(one)
    expect(first.box("mark")).to_have_value("3")
    for shortcut in ("Control+Enter", "Control+Shift+Enter"):
        first.open(one).box("mark").press(shortcut)
        first.is_at(two)
        expect(first.box("mark")).to_be_focused()
    keys.type("1")
    first.button("Next").click()
    first.page.wait_for_url(f"**/{SUBMISSIONS}*")
    assert room.totals() == {one: 11, two: 9}

    room.submit(two, Work().answer(RELU, WRONG[RELU]))
    room.grade()
    first.open(one).page.keyboard.press("Control+Shift+Period")
    first.is_at(two)
    keys.press("Control+Shift+F")
    expect(first.standing).to_contain_text("It is flagged")
    keys.press("Control+Shift+Comma")
    first.page.wait_for_url(f"**/{SUBMISSIONS}*")


def test_no_mark_is_attached_to_an_attempt_that_the_marker_did_not_see(room, first, second):
    first.open("early").save("mark", "2")
    first.save("comment", "On the first answer.")
    resubmit(room)
    expect(first.enter("mark", "4")).to_contain_text("has to be graded first")

    second.open("early")
    expect(second.standing).to_contain_text("has to be graded first")
    expect(second.box("mark")).to_have_value("2")
    expect(second.box("mark")).not_to_be_editable()
    second.button("Flag for review").click()
    expect(second.standing).to_contain_text("It is flagged")

    room.grade()
    expect(first.note("mark")).to_contain_text("Another attempt has been graded")
    first.button("Reload to see it").click()
    expect(first.question()).to_contain_text("Second thoughts.")
    expect(first.note("mark")).to_contain_text("Another attempt has been graded")
    expect(first.box("mark")).to_have_value("4")
    assert saved(room) == (2, None, None)

    first.button("Discard mine").click()
    first.save("extra", "1")
    expect(first.question().locator(".doubt")).to_contain_text("given for an earlier attempt")
    for button in ("Confirm", "Use it again", "clear the flag"):
        first.button(button).press("Enter")
    expect(first.total).to_have_text("11 / 12")
    expect(first.button("Use it again")).to_be_hidden()
    assert saved(room) == (2, 1, "On the first answer.")


def test_points_and_prose_are_those_of_the_source_now(room, first):
    first.open("early").save("mark", "3")
    room.edit_source(ESSAY, points=2)
    room.edit_source(FORWARD, points=10)
    room.edit_source("about-essay", source="A sharper question.")
    expect(first.enter("mark", "2")).to_contain_text("maximum has changed to 2")
    first.button("Reload to see it").click()
    expect(first.question(FORWARD)).to_contain_text("10 of 10 points")
    expect(first.question().locator(".doubt")).to_contain_text("3 was given out of 4")
    text = first.page.inner_text("main")
    assert "A sharper question." in text and "need activations" not in text

    first.button("Discard mine").click()
    first.button("Confirm").click()
    expect(first.note("mark")).to_contain_text("from 0 to 2")
    first.save("mark", "2")
    expect(first.total).to_have_text("17 / 17")
    room.edit_source(ESSAY, points=4)
    assert "given out of 2" in first.open("early").standing.inner_text()


def test_unreadable_work_can_be_marked_by_hand(room, first):
    room.submit("cut-short", {FILE: Work().bytes()[:300]})
    room.grade()
    expect(first.open("cut-short").standing).to_contain_text("give every question a mark")
    for button in first.button("Full credit").all():
        button.press("Enter")
    first.button("clear the flag").click()
    expect(first.total).to_have_text("12 / 12")
    assert room.totals()["cut-short"] == 12


def test_the_lists_show_the_marksheets_figures(room, first):
    room.mark("late", 2)
    room.edit_source(FORWARD, points=10)
    early, late = first.rows(MANAGE)
    assert early.endswith("needs manual grading withheld (15 / 19 so far)")
    assert late.endswith("graded 17 / 19")
    assert first.rows("gradebook")[0].endswith("17 / 19 (1 of 2 final)")
    assert "17 / 19 (1 of 2 final) 15 / 15 2 / 4" in first.rows(f"gradebook/{ASSIGNMENT}")[0]
    assert {row.split(" ", 2)[2] for row in first.rows(SUBMISSIONS)} == {
        "17 / 19 15 / 15 2 / 4 0 / 0",
        "withheld (15 / 19 so far) 15 / 15 – / 4 0 / 0",
    }
    assert "withheld (15 / 19 so far)" in first.rows("manage_students")[0]
    for listing in ("manage_students/late", f"manage_students/late/{ASSIGNMENT}"):
        assert first.rows(listing) == [f"{ASSIGNMENT} 17 / 19 15 / 15 2 / 4 0 / 0"]

    config = (room.root / "nbgrader_config.py").read_bytes()
    room.configure(ZERO_IF_LATE)
    room.mark("early", 4)
    room.hand_in("early", Work().all_wrong(), DUE + timedelta(minutes=1))
    early, late = first.rows(MANAGE)
    assert early.endswith("graded 19 / 19") and late.endswith("graded 0 / 19")
    expect(first.open("late").standing).to_contain_text("late penalty of 17")
    expect(first.open("early").standing).to_contain_text("would have lost every point")
    room.extend("late", 2)
    assert first.rows(MANAGE)[1].endswith("graded 17 / 19")
    (room.root / "nbgrader_config.py").write_bytes(config)
    assert "needs autograding" in first.rows(MANAGE)[0]


def test_a_broken_or_unknown_assignment_breaks_no_list(room, first):
    for folder in ("source/essays", "submitted/late/essays"):
        (room.root / folder).mkdir()
    room.mark("early", 4)
    assert "12 / 12" in first.rows("gradebook")[0] and len(first.rows("manage_assignments")) == 2
    assert first.rows("manage_students")[0].endswith("12 / 12")
    assert "no assignment called 'essays'" in first.rows("manage_submissions/essays")[0]

    (room.root / "source" / ASSIGNMENT / FILE).write_text("{")
    for listing in ("gradebook", SUBMISSIONS, MANAGE, "manage_students/early"):
        assert "unavailable" in first.rows(listing)[0]
    assert "withheld" in first.rows("manage_students")[0]
    first.visit(f"submissions/{first.submission('early')}/")
    assert "cannot be used" in first.page.inner_text("main")


def test_generate_removes_and_adds_a_question_after_grading_has_begun(room, first):
    def generate(without):
        room.write_source(source_notebook(without))
        first.rows("manage_assignments")
        first.page.locator("td.assign a").click()
        first.page.locator("#success-modal").wait_for()
        room.grade()
        return first.open("early")

    first.open("early").save("mark", "3")
    first.save("comment", "Nearly.")
    expect(generate([ESSAY, DENSE, FORWARD]).total).to_have_text("3 / 3")
    expect(first.page.locator("#removed")).to_contain_text("a mark of 3 out of 4")
    expect(first.page.locator("#removed")).to_contain_text("Nearly.")
    expect(first.question()).to_have_count(0)

    room.submit("short-copy", Work(room.release()))
    expect(generate([]).total).to_have_text("11 / 12")
    expect(first.box("comment")).to_have_value("Nearly.")
    expect(first.open("short-copy").question(DENSE)).to_contain_text("Excused")
    expect(first.total).to_have_text("12 / 12")
