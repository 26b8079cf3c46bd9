from tests.grading.sample_class import AUTO_POINTS, LAB, RELU, WRITTEN


def test_no_total_is_shown_until_it_is_final(room):
    rows = room.table()
    assert [(row["status"], row["total"], row["marks_so_far"]) for row in rows] == [
        ("needs review", "", str(AUTO_POINTS)),
        ("needs review", "", "0"),
        ("unreadable", "", ""),
        ("missing", "", ""),
        ("needs review", "", str(AUTO_POINTS)),
    ]
    assert [row[RELU] for row in rows[1:4]] == ["0", "", ""]
    assert (rows[0][WRITTEN], rows[0]["notes"]) == ("", f"Awaiting marking: {WRITTEN}.")

    room.mark("student-01", 2.5)
    row = room.export()["student-01"]
    assert (row["status"], float(row["total"])) == ("graded", AUTO_POINTS + 2.5)


def test_names_stay_text_in_their_own_columns(room):
    first, second, *_ = room.table()
    assert (first["last_name"], first["first_name"]) == ("King, Jr.", "One")
    assert second["last_name"] == "'=1+1"


def test_work_changed_since_grading_has_no_total(room):
    room.mark("student-01", 3)
    (notebook,) = (room.root / "submitted" / "student-01" / LAB).glob("*.ipynb")
    notebook.write_bytes(notebook.read_bytes().replace(b"maximum", b"minimum"))
    row = room.export()["student-01"]
    assert (row["status"], row["total"], row[RELU]) == ("needs review", "", "")


def test_unreadable_work_can_be_marked_wholly_by_hand(room):
    with room.gradebook() as gradebook:
        notebook = gradebook.find_submission_notebook(LAB, LAB, "student-03")
        notebook.flagged = False
        gradebook.db.commit()
        assert room.export()["student-03"]["status"] == "unreadable"
        for grade in notebook.grades:
            grade.manual_score, grade.needs_manual_grade = grade.max_score, False
        gradebook.db.commit()
    assert int(room.export()["student-03"]["total"]) == AUTO_POINTS + 3
