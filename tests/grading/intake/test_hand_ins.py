"""Every attempt is offered for marking, with what is known of when it came."""

import json
import shutil
from datetime import datetime

import pytest

from course.grading.intake import rosters
from course.grading.intake.hand_ins import hand_ins
from course.grading.intake.worksheet import read_time
from tests.grading.downloads import TUESDAY, from_moodle, worksheet
from tests.grading.intake.desk import LAB

ANN, HERS = "ann@x.org", from_moodle(51, "ann")
SUBMITTED, LATE, DRAFT = "Submitted for grading", "Submitted for grading - 2 days late", "Draft"
EXTENDED = f"{SUBMITTED} - Graded - Extension granted until: Friday, 5 March 2027, 5:00 PM"
ON_MONDAY, ON_WEDNESDAY = "Monday, 1 March 2027, 9:00 AM", "Wednesday, 3 March 2027, 9:00 AM"
MONDAY_UTC, WEDNESDAY_UTC = datetime(2027, 3, 1, 14), datetime(2027, 3, 3, 14)
FRIDAY_UTC = datetime(2027, 3, 5, 22)


def sheet(status=SUBMITTED, time=ON_MONDAY):
    return worksheet((51, "ann", status, time))


def facts(hand_in):
    return hand_in.time, hand_in.site_says_late, bool(hand_in.time_problem), bool(hand_in.hold)


def blackboard(day):
    return {f"L_a_attempt_2027-03-0{day}-09-00-00_w.ipynb": f"day {day}"}


@pytest.mark.parametrize("order", [(1, 2, 3), (3, 1, 2), (2, 3, 1, 3, 2)])
def test_attempts_are_oldest_first_whatever_order_they_came_in(desk, order):
    for day in order:
        desk.take(blackboard(day))
    assert desk.attempts("a") == ["day 1", "day 2", "day 3"]
    assert [h.time for h in desk.hand_ins("a")] == [datetime(2027, 3, d, 14) for d in (1, 2, 3)]


def test_each_canvas_attempt_keeps_its_own_lateness(desk):
    desk.take({"a_101_900_w.ipynb": "first"})
    desk.take({"a_LATE_101_950_w-1.ipynb": "second"})
    assert [h.site_says_late for h in desk.hand_ins("101")] == [False, True]
    desk.take({"a_101_950_w-1.ipynb": "second"})
    assert [h.site_says_late for h in desk.hand_ins("101")] == [False, False]


def test_plain_files_say_nothing_of_lateness(desk):
    desk.take({"a.ipynb": "first"})
    desk.take({"a.ipynb": "second"}, dated=TUESDAY)
    assert [facts(h) for h in desk.hand_ins("a")] == [(None, None, False, False)] * 2


@pytest.mark.parametrize("bring", [shutil.copy, shutil.move])
def test_an_earlier_attempt_put_in_submitted_counts_with_its_own_facts(desk, bring):
    names = ["a_101_900_w.ipynb", "a_LATE_101_950_w.ipynb", "a_LATE_101_990_w.ipynb"]
    for name in names:
        desk.take({name: name})
    first = desk.hand_ins("101")[0].folder / "w.ipynb"
    bring(first, desk.folder("101") / "w.ipynb")
    desk.take({names[2]: names[2]})
    assert desk.attempts("101") == names[:1]
    assert desk.last("101").site_says_late is False


def test_a_folder_from_the_first_version_opens_whole(desk):
    intake = desk.records.folder
    receipt = {"source": "Moodle", "moment": "2027-03-04T09:00:00+00:00", "late": False}
    receipt |= {"account": "51", "serial": 0, "digests": ["0123456789ab"]}
    stamp = "2027-03-0{} 14:00:00.000000 UTC".format
    desk.put(desk.folder(ANN), {"w.ipynb": "third", "timestamp.txt": stamp(3)})
    desk.put(intake, {"roster.csv": sheet(EXTENDED, ON_WEDNESDAY)})
    desk.put(intake, {f"receipts/{ANN}.json": json.dumps(receipt)})
    for folder, text, day in [
        ("fedcba987654", "first", 1),
        (f"replaced-b/{LAB}", "first", 1),
        (f"replaced-a/{LAB}", "second", 2),
    ]:
        desk.put(intake / "earlier" / ANN / folder, {"w.ipynb": text, "timestamp.txt": stamp(day)})
    for _ in ("as it was left", "after another roster"):
        assert desk.attempts(ANN) == ["first", "second", "third"]
        assert facts(desk.last(ANN)) == (WEDNESDAY_UTC, False, False, False)
        assert desk.last(ANN).extended_until.date() in (
            FRIDAY_UTC.date(),
            datetime(2027, 3, 6).date(),
        )
        desk.take(None, f"email\n{ANN}\n", assignment="03-keras")


def test_an_extension_holds_for_every_attempt(desk):
    desk.take({HERS: "first"}, sheet(LATE))
    desk.take({HERS: "second"}, sheet(EXTENDED, ON_WEDNESDAY), TUESDAY)
    assert [(h.time, h.extended_until, h.site_says_late) for h in desk.hand_ins(ANN)] == [
        (MONDAY_UTC, FRIDAY_UTC, False),
        (WEDNESDAY_UTC, FRIDAY_UTC, False),
    ]


def test_a_worksheet_alone_grants_an_extension_in_the_remembered_zone(desk):
    desk.take({HERS: "a"}, sheet(LATE, ON_WEDNESDAY))
    assert (desk.last(ANN).site_says_late, desk.last(ANN).extended_until) == (True, None)
    assert not desk.take(None, sheet(EXTENDED, ON_WEDNESDAY), zone=None).read_times
    assert facts(desk.last(ANN)) == (WEDNESDAY_UTC, False, False, False)
    assert desk.last(ANN).extended_until == FRIDAY_UTC


@pytest.mark.parametrize("files", [None, {HERS: "a"}], ids=["alone", "with the download"])
def test_a_draft_is_held_until_a_worksheet_shows_it_submitted(desk, files):
    desk.take({HERS: "a"}, sheet("Draft (not submitted)"))
    assert "draft" in desk.last(ANN).hold
    desk.take(files, sheet(LATE, ON_WEDNESDAY))
    assert facts(desk.last(ANN)) == (WEDNESDAY_UTC, True, False, False)
    desk.take({HERS: "finished"}, sheet(LATE, ON_WEDNESDAY), TUESDAY)
    assert bool(desk.last(ANN).time_problem) == bool(files)


@pytest.mark.parametrize("roster", [None, sheet()], ids=["remembered", "given again"])
def test_replaced_work_has_no_time_until_the_current_worksheet_comes(desk, roster):
    desk.take({HERS: "first"}, sheet())
    desk.take({HERS: "second"}, roster, TUESDAY)
    first, second = desk.hand_ins(ANN)
    assert facts(first) == (MONDAY_UTC, False, False, False)
    assert facts(second) == (None, None, True, False)
    assert "current grading worksheet" in second.time_problem
    desk.take(None, sheet(LATE, ON_WEDNESDAY))
    assert facts(desk.last(ANN)) == (WEDNESDAY_UTC, True, False, False)
    desk.take(None, sheet())
    assert facts(desk.last(ANN)) == (WEDNESDAY_UTC, True, False, False)


def test_a_download_after_the_worksheet_may_be_newer_than_it(desk):
    desk.take(None, sheet())
    desk.take({HERS: "a"})
    assert facts(desk.last(ANN)) == (None, None, True, False)
    desk.take(None, sheet())
    assert facts(desk.last(ANN)) == (MONDAY_UTC, False, False, False)


@pytest.mark.parametrize(
    ("now_there", "attempts", "time"),
    [
        ("third", ["first", "second", "third"], WEDNESDAY_UTC),
        ("second", ["first", "second"], MONDAY_UTC),
        ("first", ["first", "second", "first"], WEDNESDAY_UTC),
    ],
)
def test_work_that_moodle_has_replaced_is_held_until_it_is_downloaded(
    desk, now_there, attempts, time
):
    desk.take({HERS: "first"}, sheet(time="1 Feb 2027 9:00"))
    desk.take({HERS: "second"}, sheet(), TUESDAY)
    desk.take(None, sheet(LATE, ON_WEDNESDAY))
    assert facts(desk.last(ANN)) == (MONDAY_UTC, False, False, True)
    desk.take({HERS: now_there}, sheet(LATE, ON_WEDNESDAY), (2027, 3, 4, 0, 0, 0))
    assert desk.attempts(ANN) == attempts
    assert facts(desk.last(ANN)) == (time, time == WEDNESDAY_UTC, False, False)
    assert not any(attempt.hold for attempt in desk.hand_ins(ANN))


@pytest.mark.parametrize(
    "bad",
    [
        sheet(time="01/02/2027 09:00"),
        sheet(f"{SUBMITTED} - Extension granted until: 05/03/27 17:00"),
    ],
)
def test_a_time_that_cannot_be_read_is_said_and_can_be_mended(desk, bad):
    desk.take({HERS: "a"}, bad)
    assert "could be read two ways" in desk.last(ANN).time_problem
    desk.take(None, sheet())
    assert facts(desk.last(ANN)) == (MONDAY_UTC, False, False, False)


def test_a_status_in_another_language_holds_the_work(desk):
    desk.take({HERS: "a"}, sheet("Entwurf (nicht abgegeben)"))
    assert "Entwurf" in desk.last(ANN).hold


@pytest.mark.parametrize(
    "text",
    [
        "Tuesday, 2 March 2027, 5:00 PM",
        "Tuesday, 2 Mar 2027, 5:00\u202fpm",
        "Tuesday, March 2, 2027, 17:00",
        "2 Mar 2027 17:00",
        "2027-03-02 17:00",
        "2027/03/02 17:00:00",
    ],
)
def test_a_time_is_read_however_it_is_spelt(text):
    assert read_time(text) == datetime(2027, 3, 2, 17)


@pytest.mark.parametrize(
    "text", ["02/03/2027 17:00", "2.3.2027 17:00", "13/03/27 17:00", "2 Mar 2027", "17:00", "-", ""]
)
def test_a_time_is_never_guessed(text):
    assert read_time(text) is None


def test_a_roster_is_read_once_for_a_whole_class(desk, monkeypatch):
    names = ["ann", "ben", "cat"]
    rows = [(number, name, SUBMITTED, ON_MONDAY) for number, name in enumerate(names, 51)]
    desk.take({from_moodle(row[0], row[1]): row[1] for row in rows}, worksheet(*rows))
    desk.take(None, worksheet(*rows[:2]))
    reads, read = [], rosters.read_roster
    monkeypatch.setattr(rosters, "read_roster", lambda p, **k: reads.append(p) or read(p, **k))
    records = desk.records
    for name in names:
        assert hand_ins(records, f"{name}@x.org", desk.folder(f"{name}@x.org"))[-1].time
    assert len(reads) == len(set(reads)) == 2


def test_work_replaced_under_the_first_version_does_not_get_the_old_time(desk):
    receipt = {"source": "Moodle", "moment": "2027-03-04T09:00:00+00:00", "account": "51"}
    kept = {"w.ipynb": "first", "timestamp.txt": f"{MONDAY_UTC} UTC"}
    desk.put(desk.records.earlier / ANN / "replaced-a" / LAB, kept)
    desk.put(desk.folder(ANN), {"w.ipynb": "second"})
    desk.put(
        desk.records.folder, {f"receipts/{ANN}.json": json.dumps(receipt | {"digests": ["0"]})}
    )
    desk.put(desk.records.folder, {"roster.csv": sheet()})
    desk.take(None, sheet())
    assert facts(desk.last(ANN)) == (None, None, True, False)
    desk.take(None, sheet(LATE, ON_WEDNESDAY))
    assert [attempt.time for attempt in desk.hand_ins(ANN)] == [MONDAY_UTC, WEDNESDAY_UTC]
