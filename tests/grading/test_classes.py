"""The record of classes and their editions."""

import pytest
from nbgrader.coursedir import CourseDirectory

from course.errors import CourseError
from course.grading.folder.classes import Class, Published, current_class, read_classes, save_class


def test_a_new_class_becomes_current_and_the_earlier_one_stays(tmp_path):
    coursedir = CourseDirectory(root=str(tmp_path))
    assert current_class(coursedir) is None
    autumn = Class(editions=[Published(["a"])])
    save_class(coursedir, autumn)
    autumn.editions.append(Published(["b"]))
    save_class(coursedir, autumn)
    assert current_class(coursedir).assignments == {"a", "b"}

    save_class(coursedir, spring := Class(editions=[Published(["a"])]))
    assert spring.id != autumn.id
    assert read_classes(coursedir) == [autumn, spring]


@pytest.mark.parametrize(
    ("content", "complaint"), [("{", "damaged"), ("[]", "damaged"), ('{"version": 2}', "newer")]
)
def test_a_record_that_cannot_be_read_is_not_replaced(tmp_path, content, complaint):
    (tmp_path / "classes.json").write_text(content)
    with pytest.raises(CourseError, match=complaint):
        save_class(CourseDirectory(root=str(tmp_path)), Class())
    assert (tmp_path / "classes.json").read_text() == content
