"""The link between a check and the notebook that it judges.

A check never holds an object of the student's. It sends calls to a `Bench` in the notebook's
process, and gets back plain data or a `Handle`. In grading the two ends are separate processes.
In a student's notebook they are one, and exchange the same bytes, so that the verdict is the same.
"""
