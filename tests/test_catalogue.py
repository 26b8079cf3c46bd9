"""Finding a lesson, and what is in it."""

import pytest

import course.lessons
from course import catalogue
from course.assignments import Assignment
from course.errors import CourseError

ONE_FILE = """
from course.checking import Drill, Exercise, Problem, by_hand
from course.labs.kit import Lab
from course.lesson import Lesson

TWICE = Problem("What is twice 2?", 4)

class Doubler(Lab):
    title = "The doubler"

LESSON = Lesson(
    [Exercise("twice-two", "Twice two", "Doubling", [by_hand("answer", TWICE)], ["Add."])],
    drills=[Drill("twice", "Twice", lambda rng: TWICE)],
    labs={"doubler": Doubler},
    assignment="doubling",
)
"""


def test_one_file_can_be_a_whole_lesson(tmp_path, monkeypatch):
    (tmp_path / "lesson.py").write_text(ONE_FILE, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    assert catalogue.find_exercise("twice-two").title == "Twice two"
    assert catalogue.all_drills()["twice"].title == "Twice"
    assert catalogue.find_lab("doubler").title == "The doubler"
    assert catalogue.reflection_of(Assignment(tmp_path)) is None


def test_an_unknown_lab_lists_the_real_ones():
    with pytest.raises(CourseError, match="no lab called 'learning_rate'.* learning-rate,"):
        course.lab("learning_rate")
