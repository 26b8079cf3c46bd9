import jsonschema
import pytest
from nbformat.v4 import new_code_cell
from nbgrader.nbgraderformat import MetadataValidator

import course.grading.config  # noqa: F401 - it wraps nbgrader

ROLE = {"grade": False, "solution": True, "locked": False, "grade_id": "a", "schema_version": 3}


@pytest.mark.parametrize("fault", [{"grade": "yes"}, {"points": -1}, {"colour": "red"}])
def test_a_faulty_cell_is_refused_in_nbgraders_own_words(fault):
    validator = MetadataValidator()
    validator.validate_cell(new_code_cell(metadata={"nbgrader": ROLE}))
    with pytest.raises(jsonschema.ValidationError) as stock:
        jsonschema.validate(ROLE | fault, validator.schema)
    with pytest.raises(jsonschema.ValidationError) as ours:
        validator.validate_cell(new_code_cell(metadata={"nbgrader": ROLE | fault}))
    assert ours.value.message == stock.value.message
