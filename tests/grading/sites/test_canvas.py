import pytest

from course.errors import CourseError
from course.grading.sites.canvas import canvas_table
from tests.grading.classroom import run
from tests.grading.intake.desk import LAB
from tests.grading.sites.mock_sites import Canvas, exported


def gradebook(columns):
    headings, maxima = (",".join(f'"{c}"' for c in cells) for cells in (columns, columns.values()))
    return f"""Student,ID,SIS User ID,SIS Login ID,Section,{headings},Current Score (2027)
,,,,,Manual Posting
    Points Possible,,,,,{maxima},(read only)
"Example, Ann",101,S1,ann,A
"Sample, Ben",102,S2,ben,A
"""


def upload(desk, site, totals, column=None, assignment=LAB):
    path, advice = exported(desk, canvas_table, totals, column, assignment=assignment)
    site.upload(path)
    return advice


@pytest.mark.parametrize(
    ("written", "worth"),
    [("100.00", 100), ("100,00", 100), ("39", 39), ("1,200.00", 1200), ("1.200,00", 1200)]
    + [("1\u202f200,00", 1200), ("١٠٠٫٠٠", 100), ("7.5", 7.5), ("1.00E+02", 100)],
)
def test_marks_and_corrections_land_on_the_columns_own_scale(desk, written, worth):
    desk.take(None, gradebook({"First lab (555)": written}))
    site = Canvas({555: ("Renamed since", worth)})
    upload(desk, site, {"ann": 39, "ben": 13})
    assert site.scores == {(555, 101): worth, (555, 102): round(worth / 3, 2)}
    upload(desk, site, {"ann": 0, "ben": 19.5})
    assert site.scores == {(555, 101): 0, (555, 102): worth / 2}


@pytest.mark.parametrize(("written", "cause"), [("1,200", "two ways"), ("0.00", "worth no points")])
def test_a_maximum_that_would_give_wrong_marks_is_refused(desk, written, cause):
    desk.take(None, gradebook({"Lab (5)": written}))
    with pytest.raises(CourseError, match=cause):
        upload(desk, Canvas({}), {"ann": 39})


@pytest.mark.parametrize("title", ["01-neuron", "Module 1", "The Neuron", "Module 1: The neuron"])
def test_a_column_is_found_by_its_title(desk, title):
    desk.take(None, gradebook({"Module 10 (4)": "5", f"{title} (5)": "10", "Module 2 (6)": "5"}))
    site = Canvas({5: (title, 10)})
    upload(desk, site, {"ann": 39})
    assert site.scores == {(5, 101): 10}


@pytest.mark.parametrize("column", ["Lab 17", "lab 17", "Lab 17 (7)", "7"])
def test_an_unclear_column_is_asked_for_once(desk, column):
    desk.take(None, gradebook({"Lab 17 (7)": "10", "Lab 1 (77)": "20"}))
    site = Canvas({7: ("Lab 17", 10), 77: ("Lab 1", 20), 8: ("Lab 17", 30)})
    with pytest.raises(CourseError, match=r"--column.*'Lab 17 \(7\)', 'Lab 1 \(77\)'"):
        upload(desk, site, {"ann": 39})
    upload(desk, site, {"ann": 0}, column)
    upload(desk, site, {"ann": 39})
    desk.take(None, gradebook({"Lab 17 (8)": "30", "Lab 1 (88)": "20"}))
    upload(desk, site, {"ann": 39})
    assert site.scores == {(7, 101): 10, (8, 101): 30}


@pytest.mark.parametrize(("title", "given_for"), [("Lab", LAB), ("Module 1", "03-keras")])
def test_the_only_column_is_not_used_for_another_assignment(desk, title, given_for):
    desk.take(None, gradebook({f"{title} (5)": "10"}), assignment=given_for)
    with pytest.raises(CourseError, match="not clear which"):
        upload(desk, Canvas({}), {"ann": 39}, assignment="03-keras")


@pytest.mark.parametrize(
    ("assignments", "score"), [({1: ("Lab", 100)}, 97.44), ({1: ("Lab", 39)}, 38), ({}, 38)]
)
def test_with_no_column_known_the_mark_is_right_whatever_it_is_worth(desk, assignments, score):
    desk.take(None, "id,lms_user_id\nann,101\n")
    site = Canvas(dict(assignments))
    assert "percentages" in upload(desk, site, {"ann": 38}, "Lab")
    assert site.scores == {(1, 101): score}


def test_a_column_is_looked_for_again_in_each_new_gradebook(desk):
    site = Canvas({5: ("Lab（one）", 10), 6: ("Practical", 20)})
    desk.take(None, "id,lms_user_id\nann,101\n")
    exported(desk, canvas_table, {"ann": 39}, None)
    for heading in ("Lab（one）（5）", "Practical (6)"):
        desk.take(None, gradebook({heading: "10" if "Lab" in heading else "20"}))
        upload(desk, site, {"ann": 39})
    assert site.scores == {(5, 101): 10, (6, 101): 20}


def test_a_mark_that_was_sent_and_is_now_withheld_is_named(desk):
    desk.take(None, gradebook({"Lab (5)": "100"}))
    site = Canvas({5: ("Lab", 100)})
    upload(desk, site, {"ann": 39, "ben": None})
    for _ in range(2):
        advice = upload(desk, site, {"ann": None, "ben": None})
        assert "gave ann 100" in advice and "ben" not in advice


def test_canvas_gets_final_marks_only_and_the_rest_are_named(room):
    room.mark("student-01", 3)
    printed = run("export", "--to", "canvas", "--column", "Lab 1")
    site = Canvas({5: ("Lab 1", 100)})
    site.upload(room.root / f"marks/{LAB}-canvas.csv")
    assert site.scores == {(5, 101): 100}
    assert "Left out (awaiting manual marks): student-02, student-05." in printed
    assert "Left out (missing): student-04." in printed
