from datetime import datetime

import pytest

from course.errors import CourseError
from course.grading.intake.roster_file import read_roster
from tests.grading.downloads import CANVAS_ROSTER, MOODLE_WORKSHEET, PLAIN_ROSTER, write_roster

SEMICOLONS = PLAIN_ROSTER.replace(",", ";").replace('"King; Jr."', "King, Jr.")


@pytest.mark.parametrize(
    "data",
    [
        PLAIN_ROSTER.encode("utf-8-sig"),
        PLAIN_ROSTER.encode("cp1252"),
        SEMICOLONS.encode("cp1252"),
        PLAIN_ROSTER.replace("\nstudent-01,", "\n  student-01 ,").encode(),
        (PLAIN_ROSTER + PLAIN_ROSTER.splitlines()[1]).encode(),
    ],
    ids=["BOM", "cp1252", "semicolons", "padded ids", "a row repeated"],
)
def test_a_messy_roster_is_the_same_as_a_clean_one(tmp_path, data):
    (tmp_path / "messy.csv").write_bytes(data)
    students = read_roster(tmp_path / "messy.csv").students
    assert students == read_roster(write_roster(tmp_path, PLAIN_ROSTER)).students
    assert [(s.id, s.name) for s in students[:2]] == [
        ("student-01", "King, Jr., One"),
        ("student-02", "Synthetic, Twó"),
    ]


@pytest.mark.parametrize("text", [CANVAS_ROSTER, CANVAS_ROSTER.replace(",101,", ",101.0,")])
def test_a_canvas_gradebook_is_a_roster(tmp_path, text):
    students = read_roster(write_roster(tmp_path, text)).students
    assert [(s.id, s.lms_id) for s in students] == [(f"student-0{n}", f"10{n}") for n in (1, 2, 3)]


def test_a_moodle_worksheet_is_a_roster(tmp_path):
    roster = read_roster(write_roster(tmp_path, MOODLE_WORKSHEET))
    assert roster.out_of == 100
    assert [
        (s.participant, s.worksheet.says("late"), s.worksheet.time) for s in roster.students
    ] == [
        ("51", False, datetime(2027, 3, 1, 14, 15)),
        ("52", True, datetime(2027, 3, 2, 2)),
        ("53", False, None),
    ]


def test_a_blackboard_grade_centre_file_is_a_roster(tmp_path):
    path = tmp_path / "gc.xls"
    text = '"Last Name"\t"First Name"\t"Username"\t"Student ID"\n"Synthetic"\t"One"\t"s01"\t"007"\n'
    path.write_bytes(text.encode("utf-16"))
    roster = read_roster(path)
    assert [student.id for student in roster.with_id("007")] == ["s01"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,mark\nx,1\n", "needs a column called id"),
        (MOODLE_WORKSHEET.replace("Participant 52", "52"), "row 3: the Identifier, '52', is not"),
        ("id,name\n", "lists no students"),
        ("id,name\na,One\nA,Two\n", "rows 2 and 3: two students have the id"),
        ("id,name\n,One\n", "row 2: the student has no id"),
        ("id,name\n../up,One\n", "row 2: '../up' cannot be an id"),
        ("id,name\n1.23457E+11,One\n", "row 2: a spreadsheet has rounded the id"),
    ],
)
def test_a_roster_that_would_mix_students_up_is_refused(tmp_path, text, cause):
    with pytest.raises(CourseError, match=cause):
        read_roster(write_roster(tmp_path, text))


@pytest.mark.parametrize(
    ("name", "first", "last"),
    [
        ("Example, Ann, Jr.", "Ann", "Example, Jr."),
        ("King, Jr., One", "One", "King, Jr."),
        ("Example, Ann Marie, III", "Ann Marie", "Example, III"),
        ("Ann Example, Jr.", "", "Ann Example, Jr."),
    ],
)
def test_a_suffix_is_no_first_name(tmp_path, name, first, last):
    (student,) = read_roster(write_roster(tmp_path, f'id,name\na,"{name}"\n')).students
    assert (student.first_name, student.last_name) == (first, last)
