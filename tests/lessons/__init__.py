"""Answers as students write them: one module or package per topic in `course.exercises`.

RIGHT maps an exercise id to a list of answer cells that must earn every point.
WRONG maps it to a list of (mistake id, answer cell) that must fail with that diagnosis.
CLAIMS maps each thing that the lesson says about a run to an expression that is true, in the
finished notebook's namespace, when it holds. `python -m benchmarks.seeds` evaluates them.
"""

from importlib import import_module


def answers_for(assignment):
    return import_module(f"{__name__}.{assignment.topic}")
