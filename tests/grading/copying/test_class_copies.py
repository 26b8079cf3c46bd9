"""Whose copy is not the class's, by what was published and by what the class handed in."""

import pytest

from course.grading.folder.classes import Class, Published
from course.grading.marks.class_copies import ClassCopies
from course.grading.marks.outcome import Outcome


@pytest.mark.parametrize(
    ("published_for", "handed_in", "flagged"),
    [
        ("", "-OX", ""),
        ("N", "-", "-"),
        ("N", "NNO-X", "O-X"),
        ("N", "-----N", ""),  # It was handed out as a file, and published afterwards.
        ("N", "-----X", "X"),
        ("ON", "OO", "OO"),
        ("ON", "OOOOO-N", "-"),  # Last term's class, with next term's edition already out.
        ("O", "OO-", "-"),
        ("O", "--O", ""),  # This term it was handed out as a file.
    ],
)
def test_who_is_flagged(published_for, handed_in, flagged):
    """O is the old class, N the new one, X nobody's, and - stands for no number."""
    classes = [Class(id, [Published(["lab"] * (id in published_for))]) for id in "ON"]
    outcomes = [
        Outcome(id, "lab", "graded", copies={"lab": "" if id == "-" else f"{id}-1"})
        for id in handed_in
    ]
    copies = ClassCopies(classes, "lab", lambda: outcomes)
    assert "".join(each.student for each in outcomes if copies.flags(each)) == flagged
