"""Evidence of copying and its flags, from handing in to the report, on a plain assignment."""

import json
from datetime import UTC, datetime

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course.copy_number import new_copy
from course.execution.notebooks.own_copy import own_cells
from course.grading.copying.solution import MAY_BE_THE_SOLUTION
from course.grading.folder.classes import Class, Published, save_class
from course.grading.folder.layout import load_course
from course.grading.intake import take_in
from course.grading.marks.class_copies import NOT_OUR_COPY
from tests.grading.classroom import Classroom, role
from tests.grading.sample_class import TAG

LAB, AUTUMN, SPRING = "lab", "AAAA", "SSSS"
HIDDEN = "\n".join(f"assert double({n}) == {2 * n}, 'doubling {n} goes wrong'" for n in range(5))
ESSAY = f"I wrote {TAG} and " + " ".join(f"thought{number}" for number in range(40))
HELPER = f"""def table(rows):
    widths = [max(len(str(row[i])) for row in rows) + 2 for i in range(len(rows[0]))]
    for number, row in enumerate(sorted(rows, key=lambda row: (-row[1], row[0].lower()))):
        if number % 10 == 0 and number > 0:
            print("</pre>{TAG}" * sum(widths), end="", flush=True)
        print("|".join(str(cell).ljust(width) for cell, width in zip(row, widths)).rstrip())
        while row and row[-1] in (None, "", float("inf")):
            row = row[:-1]
    return {{row[0]: round(100 * row[1] / sum(each[1] for each in rows), 1) for row in rows}}"""


def source():
    answer = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    test = f"assert double(1) == 2\n### BEGIN HIDDEN TESTS\n{HIDDEN}\n### END HIDDEN TESTS"
    cells = [
        new_markdown_cell("# Doubling", id="title"),
        role(new_code_cell(answer, id="double"), "double", solution=True),
        role(new_code_cell(test, id="test"), "test", 2, grade=True, locked=True),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def work(released, copy="", *added):
    cells = own_cells(released.cells, {}, copy) if copy else list(released.cells)
    cells[1] = {**cells[1], "source": "def double(x):\n    return 2 * x"}
    return {"lab.ipynb": json.dumps({**released, "cells": [*cells, *added]}).encode()}


def publish(room, class_id, *assignments):
    save_class(load_course(room.root), Class(class_id, [Published([*assignments])]))


def report(room):
    room.course("report", LAB)
    return BeautifulSoup((room.root / "marks/lab-report.html").read_bytes(), "html.parser")


def flagged(room, why=NOT_OUR_COPY):
    rows = room.export()
    assert all(bool(row["total"]) == (row["status"] == "graded") for row in rows.values())
    return {student for student, row in rows.items() if why in row["notes"] and not row["total"]}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("alike"), LAB)
    (room.root / "source" / LAB).mkdir()
    nbformat.write(source(), room.root / "source" / LAB / "lab.ipynb")
    room.released = released = room.release()
    copies = [new_copy(AUTUMN, serial) for serial in range(7)]
    renamed = HELPER.replace("row", "line").replace("width", "size")
    unmarked = source()
    for cell in unmarked.cells:
        cell.source = "\n".join(line for line in cell.source.splitlines() if "###" not in line)
    room.submit("ana", work(released, copies[0], new_code_cell(HELPER), new_markdown_cell(ESSAY)))
    room.submit("ben", work(released, copies[1], new_code_cell(renamed), new_markdown_cell(ESSAY)))
    room.submit("cy", work(released, copies[2]))
    room.submit("di", work(released, copies[2]))
    room.submit("public", work(released))
    room.submit("spring", work(released, new_copy(SPRING, 0)))
    room.submit("source", {"lab.ipynb": nbformat.writes(unmarked).encode()})
    room.submit("unreadable", {"lab.ipynb": b"{"})
    for day, cells in ((1, [new_markdown_cell(ESSAY)]), (2, [])):
        path = room.root / f"Lab_eve_attempt_{datetime(2027, 1, day):%Y-%m-%d-%H-%M-%S}_lab.ipynb"
        path.write_bytes(work(released, copies[3], *cells)["lab.ipynb"])
        take_in(load_course(room.root), LAB, path, None, UTC)
    room.course("grade", LAB)
    return room


@pytest.fixture
def room(graded, tmp_path):
    return graded.copy(tmp_path / "course")


def test_the_report_sets_the_evidence_side_by_side_as_text(room):
    page = report(room)
    written, numbered = page.select(".pair")
    assert written.summary.strong.text == "ana · ben"
    assert numbered.summary.text == "cy · diThe same copy number"
    assert new_copy(AUTUMN, 2) in numbered.text and "shared a computer" in numbered.text
    shown = [pre.text.strip() for pre in written("pre")]
    assert shown.count(ESSAY) == 2
    assert HELPER in shown
    assert "line = line[:-1]" in [mark.text for mark in written("mark")]
    assert not page("img") and not page("script")


def test_the_report_is_made_again_only_when_something_in_it_could_change(room):
    def written():
        return report(room), (room.root / "marks/lab-report.html").stat().st_ino

    assert written() == written()
    # The marks stay as they were, through both changes.
    room.submit("di", work(room.released, new_copy(AUTUMN, 5)))
    room.grade()
    (pair,) = report(room).select(".pair")
    assert ESSAY in pair.text
    with_the_essay = source()
    with_the_essay.cells[0].source += f"\n\n{ESSAY}"
    nbformat.write(with_the_essay, room.root / "source" / LAB / "lab.ipynb")
    (pair,) = report(room).select(".pair")
    assert ESSAY not in pair.text


def test_being_alike_changes_no_mark_and_reaches_no_student(room):
    before = room.export()
    report(room)
    assert room.export() == before
    for student, other in (("ana", "ben"), ("cy", "di")):
        assert (before[student]["total"], before[student]["notes"]) == ("2", "")
        assert other not in room.feedback(student).get_text().split()
    assert "solution" not in room.feedback("source").get_text()


def test_the_solution_is_told_by_its_hidden_tests_and_not_by_a_short_answer(room):
    assert flagged(room, MAY_BE_THE_SOLUTION) == {"source"}
    assert "the hidden part of test" in report(room).select_one("#flagged").text


def test_flags_follow_publishing_with_no_new_run(room):
    assert flagged(room) == set()
    publish(room, AUTUMN, "another-assignment")
    assert flagged(room) == set()
    publish(room, AUTUMN, LAB)
    assert flagged(room) == {"public", "spring", "source"}
    assert room.grade().ran == set()
    assert len(report(room).select("#flagged tr")) == 1 + 3
    assert "edition" not in room.feedback("public").get_text()
    (room.root / "classes.json").unlink()
    assert flagged(room) == set() and room.totals()["public"] == 2


def test_a_cleared_flag_stays_cleared(room):
    publish(room, AUTUMN, LAB)
    flagged(room)
    with room.gradebook() as gradebook:
        gradebook.find_submission_notebook(LAB, LAB, "public").flagged = False
        gradebook.db.commit()
    assert flagged(room) == {"spring", "source"}
    room.folder("public", "autograded").joinpath("lab.ipynb").unlink()
    assert room.grade().ran == {"public"} and room.totals()["public"] == 2


def test_a_class_is_not_flagged_because_next_terms_edition_is_out(room):
    publish(room, AUTUMN, LAB)
    publish(room, SPRING, "another-assignment")
    assert flagged(room) == {"public", "source"}
    publish(room, SPRING, LAB)
    assert flagged(room) == {"public", "source"}

    room.submit("new", work(room.released, new_copy(SPRING, 1)))
    room.submit("resits", work(room.released, new_copy(AUTUMN, 9)))
    (room.root / "spring.csv").write_text("id\nresits\nnew\n", encoding="utf-8")
    room.course("grade", LAB, "--roster", "spring.csv")
    assert flagged(room) == {"resits"}
    assert not report(room).select(".pair")
