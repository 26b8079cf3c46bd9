"""Work is filed under its author, whole, or else it is set aside with the cause."""

import io

import pytest

from course.errors import CourseError
from tests.grading.downloads import (
    PLAIN_ROSTER,
    TUESDAY,
    from_moodle,
    windows_zip,
    worksheet,
    write_zip,
)

SHEET = worksheet((7, "ann", "Submitted", "-"), (8, "ben", "Submitted", "-"))
BLIND = """Identifier,Status,Grade,Maximum grade,Last modified (submission),Last modified (grade)
Participant 7,Submitted for grading,,100.00,"Monday, 1 March 2027, 9:00 AM",-
Participant 8,No submission,,100.00,-,-
"""


def canvas(name):
    return f'Student,ID,SIS Login ID,Section\n"{name}",101,s1,A\n'


@pytest.mark.parametrize(
    ("file", "roster"),
    [
        ("Team Red_8_assignsubmission_file/w.ipynb", SHEET),
        ("Team Red_8_assignsubmission_file_w.ipynb", SHEET),
        ("Example_8_assignsubmission_file/w.ipynb", SHEET),
        ("Ann Example_8_assignsubmission_file/w.ipynb", SHEET),
        ("Team Red_8_assignsubmission_file/w.ipynb", BLIND),
        ("teamred_101_900_w.ipynb", canvas("Example, Ann")),
        ("allianceteam_101_900_w.ipynb", canvas("Li, Al")),
    ],
)
def test_a_number_does_not_outweigh_a_name_that_does_not_fit(desk, file, roster):
    ((_, why),) = desk.take({file: "a"}, roster).unmatched
    assert "group" in why
    assert (desk.work(), desk.kept(desk.records.unmatched)) == ({}, ["a"])


def test_a_student_whose_name_has_changed_is_named_and_can_be_taken_in(desk):
    files = {"marriedann_LATE_101_900_w.ipynb": "a"}
    ((_, why),) = desk.take(files, canvas("Example, Ann")).unmatched
    assert "Example, Ann (s1)" in why
    desk.take(files, canvas("Married, Ann"))
    assert (desk.work(), desk.kept(desk.records.unmatched)) == ({"s1": "a"}, [])
    assert desk.last("s1").site_says_late


@pytest.mark.parametrize("with_numbers", [True, False])
@pytest.mark.parametrize(
    ("name", "in_file"),
    [
        ("Örnek, İpek", "örneki\u0307pek"),
        ("उदाहरण, सीमा", "उदाहरणसीमा"),
        ("Ejemplo, José", "ejemplojose\u0301"),
        ("例, 太郎", "例太郎"),
        ("Sample 2nd, Al", "sample2ndal"),
        ("O'Fake-Name, Bo", "ofakenamebo"),
        ("Example, Ann, Jr.", "exampleannjr"),
        ("King, Jr., One", "kingjrone"),
    ],
)
def test_canvas_names_match_in_any_script(desk, name, in_file, with_numbers):
    roster = canvas(name) if with_numbers else f'id,name\ns1,"{name}"\ns2,"उदाहरण, सोमा"\n'
    assert desk.take({f"{in_file}_101_900_w.ipynb": "a"}, roster).unmatched == []
    assert desk.work() == {"s1": "a"}


@pytest.mark.parametrize("name", ["Example Ann", "Ann Marie Example", "Ánn Example", "Participant"])
def test_moodle_may_spell_a_name_its_own_way(desk, name):
    desk.take({f"{name}_7_assignsubmission_file/w.ipynb": "a"}, SHEET)
    assert desk.work() == {"ann@x.org": "a"}


def test_another_assignments_worksheet_is_named_as_the_cause(desk):
    ((_, why),) = desk.take({from_moodle(70, "ann"): "a"}, SHEET).unmatched
    assert "another assignment's" in why


def test_blind_work_stays_where_it_is_when_names_are_revealed(desk):
    desk.take(None, "email\nann@x.org\nben@x.org\n", assignment="03-keras")
    desk.take({"Participant_7_assignsubmission_file/w.ipynb": "a"}, BLIND)
    assert desk.class_list() == ["participant-7", "participant-8"]
    assert desk.class_list("03-keras") == ["ann@x.org", "ben@x.org"]
    assert desk.stamp("participant-7") == "2027-03-01 14:00:00.000000 UTC"
    desk.take({from_moodle(7, "ann"): "a"}, SHEET)
    assert (desk.work(), desk.last("participant-7").hold) == ({"participant-7": "a"}, "")
    assert desk.class_list("03-keras") == desk.class_list("04-architectures")
    assert desk.class_list("03-keras") == ["ann@x.org", "ben@x.org"]


@pytest.mark.parametrize(
    "text",
    [
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung\n"
        'Teilnehmer/in7,Ann Example,ann@x.org,Zur Bewertung abgegeben,,"100,00"\n',
        "ID,フルネーム,Email,ステータス,評定,最大評点\n"
        "参加者7,Ann Example,ann@x.org,下書き,,100.00\n",
    ],
)
def test_a_worksheet_in_another_language_is_refused(desk, text):
    with pytest.raises(CourseError, match="another language than English"):
        desk.take(None, text)


OWN_FILES = {"01-neuron.ipynb": "a", "utils/helpers.py": "b", "figures/run_1_2_loss.png": "c"}


@pytest.mark.parametrize("roster", [None, PLAIN_ROSTER])
@pytest.mark.parametrize("others", [{}, {"student-02/w.ipynb": "d"}], ids=["alone", "in a class"])
@pytest.mark.parametrize("top", ["student-01", "student-01/01-neuron"])
def test_a_students_folder_is_one_attempt_with_its_subfolders(desk, top, others, roster):
    files = {f"{top}/{name}": (text, TUESDAY) for name, text in OWN_FILES.items()}
    files |= {f"{top}/01-neuron.ipynb": "a", f"{top}/__pycache__/h.pyc": ("x", TUESDAY)}
    assert desk.take(files | others, roster).unmatched == []
    assert desk.files("student-01") == OWN_FILES
    assert desk.attempts("student-01") == ["a"]


def test_a_folder_beside_the_notebooks_goes_with_it(desk):
    files = {"student-01/work/w.ipynb": "a", "student-01/data/x.csv": ("b", TUESDAY)}
    desk.take(files, PLAIN_ROSTER)
    assert desk.files("student-01") == {"w.ipynb": "a", "data/x.csv": "b"}


@pytest.mark.parametrize("wrapper", ["", "my lab/", "work/01-neuron/"])
def test_a_students_zip_keeps_its_subfolders(desk, wrapper):
    own = write_zip(io.BytesIO(), {wrapper + name: text for name, text in OWN_FILES.items()})
    desk.take({"a_101_900_work.zip": own.getvalue()})
    assert desk.files("101") == OWN_FILES


def test_a_moodle_folder_keeps_its_subfolders(desk):
    desk.take({from_moodle(7, "ann", name): text for name, text in OWN_FILES.items()}, SHEET)
    assert desk.files("ann@x.org") == OWN_FILES


def test_awkward_paths_in_a_students_zip_stay_inside_and_lose_nothing(desk):
    names = [
        "w.ipynb",
        "../../up.py",
        "/root.py",
        "C:/drive.py",
        "a",
        "a/b.py",
        "A/B.py",
        "c/d",
        "c",
    ]
    names += ["timestamp.txt/x", "deep/" * 300 + "e.py", "con/nul.py"]
    own = write_zip(io.BytesIO(), {name: name for name in names})
    desk.take({"a_101_900_work.zip": own.getvalue()})
    assert sorted(desk.files("101").values()) == sorted(names)
    assert desk.last("101").time_problem == ""


@pytest.mark.parametrize(
    ("code_page", "name"),
    [("cp850", "Søren Ørnek"), ("cp866", "Анна Пример"), ("utf-8", "例 太郎")],
)
def test_the_roster_settles_a_zips_code_page(desk, code_page, name):
    path = windows_zip(desk.outside / "w.zip", {f"{name}/{name}.ipynb": "a"}, code_page)
    assert desk.take(path, f"id,name\ns1,{name}\n").unmatched == []
    assert desk.files("s1") == {f"{name}.ipynb": "a"}


@pytest.mark.parametrize("roster", [None, "id,name\nben,Ben\n"])
def test_a_name_that_may_be_garbled_is_set_aside_with_the_cause(desk, roster):
    files = {"Анна.ipynb": "a", "ben/работа.ipynb": "b"}
    ((_, why),) = desk.take(windows_zip(desk.outside / "w.zip", files, "cp866"), roster).unmatched
    assert "code page" in why
    assert desk.work() == {"ben": "b"}
