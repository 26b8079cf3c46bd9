"""The run behind `course check`."""

import nbformat

from course.assignments import RELEASE, find_assignment
from course.execution.trial import assignment_in, rehearse

NEURON = find_assignment("1")


def test_it_repairs_restarts_and_runs_in_the_notebooks_folder(tmp_path, capfd):
    notebook = nbformat.read(NEURON.notebook(RELEASE), as_version=4)
    cells = {cell.id: cell for cell in notebook.cells}
    cells["row-totals-answer"].source = "import os\nos._exit(1)"
    cells["relu-activation-answer"].source = "print('noise')\nfrom mine import relu"
    notebook.cells.remove(cells["relu-activation"])
    nbformat.write(notebook, tmp_path / "renamed.ipynb")
    (tmp_path / "mine.py").write_text("def relu(z):\n    return z * (z > 0)", encoding="utf-8")

    assert assignment_in(tmp_path / "renamed.ipynb") == NEURON
    results, notes = rehearse(tmp_path / "renamed.ipynb", NEURON.id)
    assert [result.exercise for result in results if result.score] == ["relu-activation"]
    assert "Put back" in notes[0] and "restarted" in notes[1]
    assert {path.name for path in tmp_path.iterdir()} <= {"renamed.ipynb", "mine.py", "__pycache__"}
    assert capfd.readouterr() == ("", "")
