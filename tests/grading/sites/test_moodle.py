from zoneinfo import ZoneInfo

import pytest

from course.errors import CourseError
from course.grading.sites.moodle import moodle_table
from tests.grading.classroom import run
from tests.grading.downloads import worksheet, write_roster, write_zip
from tests.grading.sample_class import LAB
from tests.grading.sites.mock_sites import Moodle, exported

ANN, BEN = "ann@x.org", "ben@x.org"
ROWS = [(51, "ann", "Submitted", "-"), (52, "ben", "Submitted", "-")]


def upload(desk, site, totals):
    path, advice = exported(desk, moodle_table, totals)
    site.upload(path)
    return advice


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "UTC", "Pacific/Pago_Pago"])
def test_a_corrected_upload_lands_in_any_zone(desk, zone):
    desk.take(None, worksheet(*ROWS, maximum="100,00"))
    site = Moodle(100, ZoneInfo(zone))
    upload(desk, site, {ANN: 39, BEN: 13})
    assert site.grades == {51: 100, 52: 33.33}
    advice = upload(desk, site, {ANN: None, BEN: 26})
    assert site.grades == {51: 100, 52: 66.67}
    assert f"gave {ANN} 100" in advice


def test_extra_credit_is_cut_to_the_maximum_and_said(desk):
    desk.take(None, worksheet(*ROWS))
    site = Moodle(100)
    advice = upload(desk, site, {ANN: 41, BEN: 39})
    assert site.grades == {51: 100, 52: 100}
    assert f"cut to 100: {ANN} (105.13)." in advice


def test_a_locked_grade_is_named(desk):
    desk.take(None, worksheet(*ROWS).replace("Yes", "No", 1))
    assert f"gradebook: {ANN}." in upload(desk, Moodle(100), {ANN: 39, BEN: 39})


def test_a_scale_of_words_is_refused(desk):
    desk.take(None, worksheet(*ROWS, maximum="Fail\nPass").replace("Maximum grade", "Scale"))
    with pytest.raises(CourseError, match="scale of words"):
        upload(desk, Moodle(100), {ANN: 39})


def test_blind_marking_from_the_download_to_the_upload(room):
    (notebook,) = (room.root / "submitted/student-01" / LAB).glob("*.ipynb")
    files = {"Participant_51_assignsubmission_file/w.ipynb": notebook.read_bytes()}
    write_zip(room.root / "blind.zip", files)
    write_roster(room.root, "Identifier,Status,Maximum grade\nParticipant 51,Submitted,100.00\n")
    run("grade", LAB, "--from", "blind.zip", "--roster", "class.csv")
    room.mark("participant-51", 3)
    run("export", "--to", "moodle")
    site = Moodle(100)
    site.upload(room.root / f"marks/{LAB}-moodle.csv")
    assert site.grades == {51: 100}
