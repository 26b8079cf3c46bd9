"""A new term or section in the same course folder."""

import json
import os
import re

import pytest

from course.grading.folder.gradebook import open_gradebook
from course.grading.intake.roster import Student, enrol
from tests.grading.downloads import TUESDAY, from_moodle, worksheet
from tests.grading.intake.desk import LAB

OTHER = "03-keras"


def listed(ids):
    return "id\n" + "\n".join(ids)


def by_hand(desk, student, text="old", assignment=LAB):
    """Work that was put in `submitted/`, and then graded."""
    desk.put(desk.folder(student, assignment), {"w.ipynb": text})
    desk.put(desk.root / "autograded" / student / assignment, {"outcome.json": "{}"})


@pytest.mark.parametrize(
    ("before", "after", "is_new_term"),
    [
        ("abcdefgh", "abcdefxy", False),
        ("abc", "abx", False),
        ("abcd", "a", False),
        ("a", "axyz", False),
        ("ab", "ax", True),
        ("abc", "axy", True),
        ("abcdefgh", "axyz", True),
    ],
)
def test_a_resitters_old_work_is_held_and_a_classmates_is_not(desk, before, after, is_new_term):
    desk.take({"a.ipynb": "old"}, listed(before))
    by_hand(desk, "a", assignment=OTHER)
    desk.take(None, listed(after))
    assert desk.class_list() == desk.class_list(OTHER) == sorted(after)
    assert bool(desk.last("a").hold) == bool(desk.last("a", OTHER).hold) == is_new_term
    desk.take(None, listed(before))
    assert (desk.last("a").hold, desk.last("a", OTHER).hold) == ("", "")
    assert desk.work() == desk.work(OTHER) == {"a": "old"}


def test_a_new_class_replaces_every_assignments_own_roster(desk):
    desk.take({"a.ipynb": "old"}, listed("abc"), assignment=OTHER)
    desk.take(None, listed("abd"))
    assert desk.class_list(OTHER) == list("abcd")
    desk.take(None, listed("axy"))
    assert desk.class_list(OTHER) == list("axy")
    assert desk.last("a", OTHER).hold


def test_the_same_class_under_other_ids_is_no_new_term(desk):
    desk.take({"s1.ipynb": "a"}, "id,name\ns1,Ann Example\ns2,Ben Example\n")
    rows = [(7, "ann", "No submission", "-"), (8, "ben", "No submission", "-")]
    desk.take(None, worksheet(*rows), assignment=OTHER)
    assert (desk.class_list(), desk.last("s1").hold) == (["s1", "s2"], "")


def test_this_terms_work_replaces_last_terms_whatever_its_date(desk):
    desk.take({"a.ipynb": "older"}, listed("abc"))
    desk.take({"a.ipynb": "old"}, dated=TUESDAY)
    assert desk.take({"a.ipynb": "new"}, listed("axy")).verdicts == {"a": "new"}
    assert (desk.attempts("a"), desk.last("a").hold) == (["new"], "")
    assert desk.kept(desk.records.earlier) == ["old", "older"]


def test_new_files_put_there_by_hand_are_this_terms(desk):
    desk.take({"a_LATE_101_900_w.ipynb": "old"}, "id,lms_user_id\na,101\nb,102\n")
    desk.put(desk.folder("a"), {"w.ipynb": "old, mended by the instructor"})
    desk.take(None, listed("axy"))
    assert desk.last("a").hold
    by_hand(desk, "a", "new")
    assert (desk.last("a").hold, desk.last("a").site_says_late) == ("", None)
    desk.take(None, listed("apq"))
    assert desk.last("a").hold


def test_work_that_came_just_before_the_new_roster_is_the_new_terms(desk):
    desk.take(None, listed("abc"))
    desk.put(desk.folder("x"), {"w.ipynb": "new"})
    desk.take(None, listed("axy"))
    assert desk.last("x").hold == ""


def test_the_command_in_the_reason_releases_the_work(desk):
    desk.take(None, listed("abc"))
    by_hand(desk, "a")
    desk.put(desk.folder("a"), {"timestamp.txt": "2020-03-01 14:00:00 UTC", "utils/h.py": "b"})
    desk.take(None, listed("axy"))
    files = desk.files("a")
    desk.take(desk.root / re.search(r"--from (.*)`", desk.last("a").hold)[1])
    assert (desk.last("a").hold, desk.files("a")) == ("", files)


def test_the_same_people_in_a_new_moodle_assignment_are_a_new_class(desk):
    old, new = (worksheet((n, "ann", "Submitted", f"1 March {2000 + n} 9:00")) for n in (26, 27))
    desk.take({from_moodle(26, "ann"): "same"}, old)
    desk.take(None, new)
    assert desk.last("ann@x.org").hold
    assert desk.take({from_moodle(27, "ann"): "same"}, new).unmatched == []
    assert [(h.time.year, h.hold) for h in desk.hand_ins("ann@x.org")] == [(2027, "")]


@pytest.mark.parametrize(
    ("columns", "held"), [("Lab (6),Quiz (7)", True), ("Lab (5),Quiz (7)", False)]
)
def test_the_same_people_in_a_new_canvas_course_are_a_new_class(desk, columns, held):
    roster = "Student,ID,Section,{}\nAnn,101,A\n".format
    desk.take({"ann_101_900_w.ipynb": "a"}, roster("Lab (5)"))
    desk.take(None, roster(columns), assignment=OTHER)
    assert bool(desk.last("101").hold) == held


def test_a_class_that_never_had_a_roster_is_known_from_the_gradebook(desk):
    with open_gradebook(desk.coursedir) as gradebook:
        enrol(gradebook, map(Student, "abc"))
    by_hand(desk, "a")
    desk.take(None, listed("axy"))
    assert desk.last("a").hold
    desk.take(None, listed("abcd"))
    assert desk.last("a").hold == ""


def test_two_terms_in_a_folder_from_the_first_version(desk):
    by_hand(desk, "a", assignment=OTHER)
    by_hand(desk, "ann@x.org")
    receipt = {"source": "Moodle", "moment": "2026-03-01T09:00:00+00:00", "account": "26"}
    desk.put(desk.root / "intake" / OTHER, {"roster.csv": "email\na\nb\nc\n"})
    desk.put(
        desk.records.folder, {"receipts/ann@x.org.json": json.dumps(receipt | {"digests": ["0"]})}
    )
    desk.put(desk.records.folder, {"roster.csv": worksheet((27, "ann", "No submission", "-"))})
    os.utime(desk.root / "intake" / OTHER / "roster.csv", (0, 0))
    for _ in ("as it was left", "after more is taken in"):
        assert desk.class_list(OTHER) == ["ann@x.org"]
        assert desk.last("a", OTHER).hold
        assert desk.last("ann@x.org").hold
        desk.take({"stray.ipynb": "x"})
