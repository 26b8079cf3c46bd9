"""A file that fitted nobody, given to a student by hand as the message advises."""

from datetime import datetime

import pytest

from tests.grading.downloads import CANVAS_ROSTER, MOODLE_WORKSHEET, PLAIN_ROSTER


def give_to(desk, *students):
    (kept,) = desk.records.unmatched.iterdir()
    content = kept.read_text(encoding="utf-8")
    kept.unlink()
    for student in students:
        assert not desk.take({f"{student}.ipynb": content}).unmatched


def test_it_keeps_canvass_lateness_and_is_known_in_the_next_download(desk):
    download = {"teamred_LATE_102_900_w.ipynb": "a"}
    assert desk.take(download, CANVAS_ROSTER).unmatched
    give_to(desk, "student-01", "student-02")
    assert [desk.hand_ins(f"student-0{n}")[-1].site_says_late for n in (1, 2)] == [True, True]
    assert [student.lms_id for student in desk.roster().students] == ["101", "102", "103"]
    assert desk.records.receipt("student-01").account == "101"

    again = desk.take(download)
    assert set(again.verdicts.values()) == {"unchanged"} and not again.unmatched
    assert not list(desk.records.unmatched.iterdir())


def test_it_keeps_blackboards_time(desk):
    desk.take({"Lab_stranger_attempt_2027-03-02-23-30-00_w.ipynb": "a"}, PLAIN_ROSTER)
    give_to(desk, "student-01")
    assert desk.hand_ins("student-01")[-1].time == datetime(2027, 3, 3, 4, 30)


def test_it_keeps_what_moodles_worksheet_says_of_the_student(desk):
    worksheet = MOODLE_WORKSHEET.replace("Submitted for grading,", "Draft (not submitted),")
    for number in (1, 2):
        desk.take({f"New Name_5{number}_assignsubmission_file/w.ipynb": str(number)}, worksheet)
        give_to(desk, f"student-0{number}@example.org")
    draft, late = (desk.hand_ins(f"student-0{n}@example.org")[-1] for n in (1, 2))
    assert "draft" in draft.hold and late.site_says_late
    desk.take(None, worksheet)
    assert desk.hand_ins("student-02@example.org")[-1].time == datetime(2027, 3, 2, 7)


@pytest.mark.parametrize(
    "again", ["teamred_102_900_w.ipynb", "submissions/teamred_LATE_102_900_w.ipynb"]
)
def test_it_is_known_after_an_extension_and_in_an_unpacked_download(desk, again):
    desk.take({"teamred_LATE_102_900_w.ipynb": "a"}, CANVAS_ROSTER)
    give_to(desk, "student-01")
    second = desk.take({again: "a"})
    assert second.verdicts == {"student-01": "unchanged"} and not second.unmatched
    assert desk.last("student-01").site_says_late == ("LATE" in again)


def test_the_same_file_from_another_account_is_not_given_to_that_student(desk):
    desk.take({"teamred_102_900_w.ipynb": "a"}, CANVAS_ROSTER)
    give_to(desk, "student-01")
    assert desk.take({"teamblue_103_901_w.ipynb": "a"}).unmatched


def test_it_is_known_once_a_roster_gives_the_students_number(desk):
    download = {"teamred_102_900_w.ipynb": "a"}
    desk.take(download, PLAIN_ROSTER)
    give_to(desk, "student-01")
    second = desk.take(download, CANVAS_ROSTER)
    assert second.verdicts == {"student-01": "unchanged"} and not second.unmatched


def test_files_of_two_accounts_that_fitted_one_student_stay_where_they_were_put(desk):
    download = {"syntheticthree_7_900_w.ipynb": "a", "syntheticthree_8_901_w.ipynb": "b"}
    assert len(desk.take(download, PLAIN_ROSTER).unmatched) == 2
    desk.take({"student_03.ipynb": "a", "student-01.ipynb": "b"})
    second = desk.take(download)
    assert not second.unmatched and desk.work() == {"student_03": "a", "student-01": "b"}
