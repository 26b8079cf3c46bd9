"""Each lesson's tests. Its `answers` holds answers as students write them.

RIGHT maps an exercise id to a list of answer cells that must earn every point.
WRONG maps it to a list of (mistake id, answer cell) that must fail with that diagnosis.
CLAIMS maps each thing that the lesson says about a run to an expression that is true, in the
finished notebook's namespace, when it holds. `python -m benchmarks.seeds` evaluates them.
"""

from importlib import import_module

from course.catalogue import built_in_lessons


def answers_for(assignment):
    topics = {lesson.assignment: topic for topic, lesson in built_in_lessons().items()}
    return import_module(f"{__name__}.{topics[assignment.id]}.answers")
