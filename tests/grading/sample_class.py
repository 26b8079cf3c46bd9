"""A small course folder, graded for real: two of module 1's exercises, and one written answer."""

import contextlib

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell

from course.catalogue import find_exercise
from course.grading.demo.synthetic import SyntheticClass
from course.grading.intake.names import name_key
from tests.grading.classroom import ESSAY, Classroom, role, run
from tests.grading.downloads import write_roster, write_zip

LAB = "01-neuron"
RELU, SIGMOID, WRITTEN = "relu-activation", "sigmoid-activation", ESSAY
AUTO_POINTS = find_exercise(RELU).points + find_exercise(SIGMOID).points
SECRETS = ("MODEL-ANSWER", "MARK-SCHEME", "HIDDEN-TEST")
SCRIPT = "window.top.studentScriptRan = true"
TAG = f"<img src=x onerror='{SCRIPT}'>"
LIVELY_NAME = f"{TAG}, </script><script>{SCRIPT}</script>"
ROSTER = f"""Student,ID,SIS Login ID,Section
"King, Jr., One",101,student-01,Demo
=1+1,102,student-02,Demo
"Synthetic, Three",103,student-03,Demo
"Synthetic, Four",104,student-04,Demo
"{LIVELY_NAME}",105,student-05,Demo
"""
RICH_OUTPUTS = {
    "text/html": f"<script>{SCRIPT}</script>{TAG}",
    "application/javascript": SCRIPT,
    "image/svg+xml": f'<svg xmlns="http://www.w3.org/2000/svg" onload="{SCRIPT}"/>',
    "image/png": f'x" onerror="{SCRIPT}',
    "text/markdown": f"{TAG} [link](javascript:{SCRIPT})",
    "text/latex": TAG,
    "application/vnd.jupyter.widget-view+json": {"model_id": f"</script>{TAG}"},
}
LIVELY_OUTPUTS = f"""from IPython.display import display
print({TAG!r})
for kind, content in {RICH_OUTPUTS!r}.items():
    display({{kind: content, "text/plain": kind}}, raw=True)
raise ValueError({TAG!r})"""


def graded_class(root):
    """student-01 is right, -02 wrong and late, -03 cut short, -04 absent, -05 full of script."""
    room = Classroom(root)
    room.write_source(_source_notebook())
    room.release()
    made_up = SyntheticClass(
        *(root / step / LAB / f"{LAB}.ipynb" for step in ("source", "release"))
    )
    write_zip(root / "download.zip", _submissions(made_up))
    write_roster(root, ROSTER)
    with contextlib.chdir(root):
        room.closing_words = run("grade", LAB, "--from", "download.zip", "--roster", "class.csv")
    return room


def _source_notebook():
    cells = [role(new_code_cell("import numpy as np\nimport course"), "setup", locked=True)]
    for exercise, name, body in [
        (RELU, "relu", "np.maximum(z, 0)"),
        (SIGMOID, "sigmoid", "np.exp(-np.logaddexp(0, -z))"),
    ]:
        answer = f"def {name}(z):\n    ### BEGIN SOLUTION\n    return {body}\n    ### END SOLUTION"
        check = f'import course\n\ncourse.check("{exercise}")'
        hidden = "### BEGIN HIDDEN TESTS\n# HIDDEN-TEST\n### END HIDDEN TESTS\n"
        points = find_exercise(exercise).points
        cells += [
            new_markdown_cell(f"### Exercise: {name}"),
            role(new_code_cell(answer), f"{exercise}-answer", solution=True),
            role(new_code_cell(hidden + check), exercise, points, grade=True, locked=True),
        ]
    scheme = "=== BEGIN MARK SCHEME ===\nMARK-SCHEME\n=== END MARK SCHEME ==="
    prompt = f"### Exercise: explain\n\nWhy is $W_2 W_1 x$ not enough?\n\n{scheme}"
    cells += [
        role(new_markdown_cell(prompt), "prompt", 0, task=True, locked=True),
        role(new_markdown_cell("MODEL-ANSWER"), WRITTEN, 3, grade=True, solution=True),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


def _submissions(made_up):
    efforts = dict.fromkeys([*made_up.code_answers, WRITTEN], "right")
    right = made_up.submission("student-01", efforts)
    wrong = made_up.submission("student-02", efforts)
    wrong.cells[3].source = "def relu(z):\n    return np.abs(z)"
    wrong.cells[6].source = "def sigmoid(z):\n    raise KeyError(f'INPUT {z}')"

    lively = made_up.submission("student-05", efforts)
    lively.cells[3].source += f"\n# </pre>{TAG}"
    lively.cells[-1].source = f"My answer. {TAG} $\\href{{javascript:{SCRIPT}}}{{x}}$"
    lively.cells += [
        new_markdown_cell(f"{TAG}<iframe srcdoc='<script>{SCRIPT}</script>'></iframe>[a](a.html)"),
        nbformat.v4.new_raw_cell(TAG, metadata={"raw_mimetype": "text/html"}),
        new_code_cell(LIVELY_OUTPUTS, metadata={"tags": [f'">{TAG}'], "magics_language": TAG}),
    ]
    lively.metadata.title = f"</title>{TAG}"
    return {
        "kingjrone_101_901_lab-1.ipynb": nbformat.writes(right),
        "11_LATE_102_902_lab (1).ipynb": nbformat.writes(wrong),
        "syntheticthree_103_903_lab.ipynb": nbformat.writes(right)[:500],
        f"{name_key(LIVELY_NAME)}_105_905_lab.ipynb.json": nbformat.writes(lively),
        "stray[red].ipynb": nbformat.writes(right),
    }
