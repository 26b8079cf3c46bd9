"""The exercise that the authors' guide adds, typed in as it stands there."""

import re

from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.authoring.desks import NAME, course_command, editing, notebook_in, replace_in
from tests.notebooks import ROOT


def cell(source, name, **role):
    role = {"grade": False, "solution": False, "locked": False, "schema_version": 3, **role}
    return new_code_cell(source.strip(), metadata={"nbgrader": {"grade_id": name, **role}})


def test_it_verifies(room):
    guide = (ROOT / "docs" / "authoring.md").read_text("utf-8")
    check, answer, test, samples, *_ = re.findall(r"(?s)```python\n(.*?)```", guide)
    source = room.root / "source"

    replace_in(source / NAME / "lesson.py", "LESSON =", f"{check}\nLESSON =")
    replace_in(source / NAME / "lesson.py", "exercises=[", "exercises=[GRADIENT, ")
    with editing(notebook_in(source)) as draft:
        draft.cells += [
            new_markdown_cell("### Exercise x: The leak's gradient"),
            cell(answer, f"{NAME}-gradient-answer", solution=True),
            cell(test, f"{NAME}-gradient", grade=True, locked=True, points=1),
        ]
    (source / NAME / "lesson_answers.py").write_text(
        f"RIGHT, WRONG = {{}}, {{}}\n{samples}", "utf-8"
    )

    code, printed = course_command(room.root, "verify", NAME, "--seeds", 1)
    assert code == 0, printed
    assert "as grading runs it: 3 of 3" in printed and "wrong answers: 2 of 2" in printed
