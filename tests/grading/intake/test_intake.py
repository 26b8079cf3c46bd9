import io
import zipfile

import pytest

from course.errors import CourseError
from course.grading.intake import download
from tests.grading.downloads import (
    CANVAS_ROSTER,
    MONDAY,
    MOODLE_WORKSHEET,
    PLAIN_ROSTER,
    TUESDAY,
    write_zip,
)
from tests.grading.intake.desk import LAB


def test_canvas_files_match_by_number_under_any_notebook_name(desk):
    intake = desk.take(
        {
            "syntheticone_101_900_01-neuron-1.ipynb": "a",
            "synthetictwo_LATE_102_901_01-neuron (1).ipynb": "b",
            "synthetictwo_103_902_01-neuron.ipynb.json": "c",
            "stranger_104_903_01-neuron.ipynb": "d",
            "__MACOSX/._syntheticone_101_900_01-neuron-1.ipynb": "litter",
        },
        CANVAS_ROSTER,
    )
    assert desk.work() == {"student-01": "a", "student-02": "b", "student-03": "c"}
    assert [desk.records.receipt(f"student-0{n}").late for n in (1, 2)] == [False, True]
    assert [name for name, _ in intake.unmatched] == ["stranger_104_903_01-neuron.ipynb"]
    assert desk.kept(desk.records.unmatched) == ["d"]


@pytest.mark.parametrize("joint", ["/", "_/", "_"], ids=["folders", "older folders", "flat"])
def test_moodle_namesakes_are_told_apart_by_the_worksheet(desk, joint):
    desk.take(
        {
            f"One Synthetic_51_assignsubmission_file{joint}work.ipynb": "a",
            f"Two Synthetic_52_assignsubmission_file{joint}work.ipynb": "b",
            f"Two Synthetic_53_assignsubmission_file{joint}work.ipynb": "c",
        },
        MOODLE_WORKSHEET,
    )
    assert desk.work() == {f"student-0{n}@example.org": text for n, text in enumerate("abc", 1)}
    assert desk.stamp("student-01@example.org") == "2027-03-01 19:15:00.000000 UTC"
    assert desk.last("student-02@example.org").site_says_late


@pytest.mark.parametrize("roster", [None, PLAIN_ROSTER])
def test_moodle_namesakes_are_never_guessed(desk, roster):
    names = {51: "Three Synthetic", 52: "Twó Synthetic", 53: "Twó Synthetic"}
    files = {f"{name}_{n}_assignsubmission_file/w.ipynb": str(n) for n, name in names.items()}
    intake = desk.take(files, roster)
    assert list(desk.work().values()) == ["51"]
    assert "accounts 52 and 53 both fit" in intake.unmatched[0][1]
    assert desk.kept(desk.records.unmatched) == ["52", "53"]


def test_blackboards_latest_attempt_wins_and_keeps_its_time(desk):
    desk.take(
        {
            "Lab_1_student_03_attempt_2027-03-02-23-30-00_work.ipynb": "second",
            "Lab_1_student_03_attempt_2027-03-02-23-30-00.txt": "receipt",
            "Lab_1_student_03_attempt_2027-03-01-10-00-00_work.ipynb": ("first", TUESDAY),
        },
        PLAIN_ROSTER,
    )
    assert desk.work() == {"student_03": "second"}
    assert desk.stamp("student_03") == "2027-03-03 04:30:00.000000 UTC"
    assert "first" in desk.kept(desk.records.earlier)


@pytest.mark.parametrize(
    "name",
    [
        "student-02.ipynb",
        "student-02-1.ipynb",
        "student-02 (1).ipynb",
        "STUDENT-02.ipynb.json",
        "student-02_01-neuron.ipynb",
        "01-neuron - student-02 (2).ipynb",
        "student-02@example.org.ipynb",
        "Two\u0301 Synthetic.ipynb",
        "all/student-02/01-neuron/01-neuron (1).ipynb",
        "student-02\\work.ipynb",
    ],
)
def test_plain_files_match_the_roster(desk, name):
    assert desk.take({name: "a"}, PLAIN_ROSTER).unmatched == []
    assert desk.work() == {"student-02": "a"}


def test_without_a_roster_names_introduce_students(desk):
    names = ["s-1.ipynb", "b (1).ipynb", "c/01-neuron.ipynb", "d_104_9_x.ipynb", "e.ipynb"]
    doubtful = ["e-1.ipynb", "Untitled.ipynb", "01-neuron (3).ipynb", "notes.pdf", "03-keras.ipynb"]
    intake = desk.take({f"week/{name}": name for name in names + doubtful})
    assert desk.work() == dict(zip(["s-1", "b", "c", "104", "e"], names, strict=True))
    assert desk.kept(desk.records.unmatched) == sorted(doubtful)
    assert len(intake.unmatched) == len(doubtful)


def test_a_roster_given_later_does_not_split_a_student_in_two(desk):
    desk.take({"syntheticone_101_900_w.ipynb": "a"})
    desk.take({"syntheticone_101_950_w.ipynb": "b"}, CANVAS_ROSTER)
    assert desk.work() == {"101": "b"}


def test_the_roster_is_remembered_but_not_its_moodle_numbers(desk):
    desk.take(None, MOODLE_WORKSHEET)
    files = {"One Synthetic_52_assignsubmission_file/w.ipynb": "a", "stranger.ipynb": "b"}
    desk.take(files, assignment="03-keras")
    assert desk.work("03-keras") == {"student-01@example.org": "a"}


def test_two_attempts_of_the_same_date_are_listed(desk):
    intake = desk.take({"student-01.ipynb": "a", "student-01 (1).ipynb": "b"}, PLAIN_ROSTER)
    assert desk.work() == {}
    assert "none is the latest" in intake.unmatched[0][1]
    assert desk.kept(desk.records.unmatched) == ["a", "b"]


def test_a_file_in_one_students_folder_under_anothers_name_is_listed(desk):
    intake = desk.take({"student-01/student-02.ipynb": "a"}, PLAIN_ROSTER)
    assert intake.unmatched[0][1] == "it could be by student-01 or student-02"


ATTEMPTS = {
    "Canvas": ("a_101_900_w.ipynb", "a_101_950_w-1.ipynb"),
    "Moodle": ("A_5_assignsubmission_file/w.ipynb", "A_5_assignsubmission_file/x.ipynb"),
    "Blackboard": tuple(f"L_a_attempt_2027-03-0{day}-09-00-00_w.ipynb" for day in (1, 2)),
    "plain": ("a.ipynb", "a (1).ipynb"),
}


@pytest.mark.parametrize("order", ["old new old", "new old", "new old new", "old old new"])
@pytest.mark.parametrize("site", ATTEMPTS)
def test_the_newer_attempt_wins_in_any_order_of_downloads(desk, site, order):
    old, new = ATTEMPTS[site]
    downloads = {"old": {old: ("old", MONDAY)}, "new": {new: ("new", TUESDAY)}}
    for which in order.split():
        assert desk.take(downloads[which]).unmatched == []
    assert list(desk.work().values()) == ["new"]
    assert "old" in desk.kept(desk.records.earlier)


def test_a_notebook_uploaded_twice_to_canvas_is_the_later_one(desk):
    desk.take({"a_101_950_w-1.ipynb": "new", "a_101_900_w.ipynb": "old"})
    assert desk.work() == {"101": "new"}


def test_an_old_file_with_a_renewed_date_is_still_old(desk):
    desk.take({"a.ipynb": "old"})
    desk.take({"a.ipynb": "new"}, dated=TUESDAY)
    assert desk.take({"a.ipynb": "old"}, dated=(2027, 4, 1, 0, 0, 0)).verdicts == {"a": "older"}


def test_a_download_does_not_replace_later_work_from_the_exchange(desk):
    folder = desk.root / "submitted" / "a" / LAB
    folder.mkdir(parents=True)
    (folder / "w.ipynb").write_text("collected", encoding="utf-8")
    (folder / "timestamp.txt").write_text("2027-03-09 10:00:00.000000 UTC", encoding="utf-8")
    assert desk.take({"a.ipynb": "emailed"}).verdicts == {"a": "older"}
    assert desk.work() == {"a": "collected"}


def test_a_file_stops_waiting_once_a_better_roster_matches_it(desk):
    desk.take({"student-09.ipynb": "a"}, PLAIN_ROSTER)
    desk.take({"student-09.ipynb": "a"}, PLAIN_ROSTER + "student-09,,,\n")
    assert (desk.work(), desk.kept(desk.records.unmatched)) == ({"student-09": "a"}, [])


def test_a_students_own_zip_is_opened_but_cannot_set_the_time(desk):
    own = write_zip(io.BytesIO(), {"../lab/w.ipynb": "a", "timestamp.txt": "2000-01-01"})
    desk.take({"a_101_900_work.zip": own.getvalue()})
    assert desk.work() == {"101": "a"}
    assert not list(desk.outside.rglob("timestamp.txt"))


def test_a_folder_is_taken_in_and_its_links_are_not_followed(desk):
    folder = desk.outside / "handed-in"
    folder.mkdir()
    (folder / "a.ipynb").write_text("a", encoding="utf-8")
    (folder / "b.ipynb").symlink_to(folder / "a.ipynb")
    assert [name for name, _ in desk.take(folder).unmatched] == ["b.ipynb"]
    assert desk.work() == {"a": "a"}


def test_an_archive_cannot_write_outside_its_folder(desk):
    names = ["../../a.ipynb", f"{desk.outside}/b.ipynb", "..\\c.ipynb", "C:/d.ipynb"]
    assert len(desk.take(dict.fromkeys(names, "x")).unmatched) == 4
    assert {path.parent for path in desk.outside.rglob("*.ipynb")} == {desk.records.unmatched}


def test_one_damaged_file_costs_nobody_else(desk):
    path = desk.outside / "damaged.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.ipynb", "first notebook")
        archive.writestr("b.ipynb", "second notebook")
    path.write_bytes(path.read_bytes().replace(b"first", b"wrong"))
    ((name, why),) = desk.take(path).unmatched
    assert (name, desk.work()) == ("a.ipynb", {"b": "second notebook"})
    assert "cannot be read" in why


def test_an_archive_past_the_limit_is_refused_before_anything_is_written(desk, monkeypatch):
    monkeypatch.setattr(download, "MAX_DOWNLOAD_MEGABYTES", 1)
    with pytest.raises(CourseError, match="more than the limit of 1 MB"):
        desk.take({"a.ipynb": "a", "b.ipynb": "0" * 2**20})
    assert [path.name for path in desk.root.iterdir()] == ["gradebook.db"]


def test_a_download_cut_short_is_refused(desk):
    path = write_zip(desk.outside / "cut.zip", {"a.ipynb": "a"})
    path.write_bytes(path.read_bytes()[:40])
    with pytest.raises(CourseError, match="not a whole zip"):
        desk.take(path)
