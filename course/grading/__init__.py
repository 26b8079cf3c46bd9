"""Grading a class on top of nbgrader. It knows exercises only by the records that checks leave."""
