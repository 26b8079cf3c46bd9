"""A record that has no list of grades is marked by the grades that its sentence writes out."""

import pytest

from course.checking import Wrong
from course.lessons.heart_disease.checks.grades import require_case_grades


@pytest.mark.parametrize(
    "label",
    [
        "1 means UCI grade 2 or more; 0 includes grade 1 disease",
        "A 1 is grade two or worse",
        "1 = grades 2, 3 and 4",
        "1: grades 2–4 (0: grades 0-1)",
        "1 stands for grade 2, grade 3 or grade 4",
        "1 means num >= 2",
        "1 means a grade above 1",
        "1 is at least grade 2",
        "1 means grade 2+ disease",
        "1 means grade 2 disease or higher",
        "a 1 covers grades from 2 to 4",
        "1 for grades 2/3/4",
        "0 is grade 0 or 1, and 1 is anything else",
    ],
)
def test_a_sentence_with_the_right_grades_earns_its_mark(label):
    require_case_grades({"label": label})


@pytest.mark.parametrize(
    "label",
    [
        "1 means any heart disease: UCI grades 1, 2, 3 or 4",
        "1 means grade 1 or more",
        "1 means grades 1-4",
        "1 means a grade above 0",
        "1 means a grade above 2",
        "1 means grades 3 and 4",
        "1 means a serious level of disease",
    ],
)
def test_a_sentence_with_other_grades_or_none_does_not(label):
    with pytest.raises(Wrong):
        require_case_grades({"label": label})
