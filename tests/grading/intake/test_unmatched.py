"""A file that fitted nobody, given to a student by hand as the message advises."""

from datetime import datetime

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
