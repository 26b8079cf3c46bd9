"""nbgrader checks its own schema afresh for every cell, which is half of reading a notebook."""

from types import SimpleNamespace
from typing import Any

from jsonschema import exceptions, validators
from nbgrader.nbgraderformat import common


def _validate(metadata: Any, schema: dict[str, Any]) -> None:
    """What `jsonschema.validate` does once it has found the schema itself to be sound."""
    errors = validators.validator_for(schema)(schema).iter_errors(metadata)
    if error := exceptions.best_match(errors):
        raise error


common.jsonschema = SimpleNamespace(validate=_validate)
