"""A model that gives the right account of itself, and computes nothing, earns nothing."""

import pytest

from course.authoring.solutions import run_code
from course.catalogue import find_exercise
from course.checking.judge import judge
from tests.notebooks import ASSIGNMENTS, code_cells, grade_id

pytestmark = pytest.mark.xdist_group("03-keras")

BUILDERS = {
    "sequential-model": "build_chain",
    "functional-model": "build_shortcut",
    "subclassed-model": "Corrector",
    "build-a-cnn": "build_cnn",
}


@pytest.mark.parametrize(("exercise", "name"), BUILDERS.items())
def test_its_layers_and_weights_are_not_believed(exercise, name):
    cells = {grade_id(cell): cell.source for each in ASSIGNMENTS[2:4] for cell in code_cells(each)}
    namespace = {}
    run_code(f"import keras\nfrom keras import layers\n{cells[f'{exercise}-answer']}", namespace)
    build = namespace[name]

    def hollow(*arguments):
        model = build(*arguments)
        call = model.call
        vars(model)["call"] = lambda inputs, **_: 0 * call(inputs) + 0.1
        return model

    assert judge(find_exercise(exercise), namespace).status == "right"
    result = judge(find_exercise(exercise), {name: hollow})
    assert (result.score, result.status) == (0, "wrong")
