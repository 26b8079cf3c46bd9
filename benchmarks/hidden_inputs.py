"""Mark the sample answers on many students' hidden inputs, and count the marks that differ.

python -m benchmarks.hidden_inputs [ASSIGNMENT ...] [--students 1000] [--seconds 5] [--only ID]
"""

import argparse
import contextlib
import io
import random
import sys
import tempfile
import time
from collections import Counter

import matplotlib

from course.assignments import find_assignment
from course.authoring.solutions import Solutions
from course.catalogue import exercises_of
from course.checking.card import card_text
from course.checking.judge import judge, judge_unseen
from tests.lessons import answers_for
from tests.notebooks import ASSIGNMENTS, SOURCE, code_cells, grade_id


def answers_to(assignment, exercise):
    """Each by name, with whether it is right."""
    answers = answers_for(assignment)
    cells = {grade_id(cell): cell.source for cell in code_cells(assignment)}
    yield "the solution", True, cells[f"{exercise}-answer"]
    for index, code in enumerate(answers.RIGHT.get(exercise, ())):
        yield f"RIGHT {index}", True, code
    for index, (_, code) in enumerate(answers.WRONG.get(exercise, ())):
        yield f"WRONG {index}", False, code


def misjudged(exercise, namespace, is_right, seeds, seconds):
    """For each seed that there is time for, the result if it was the wrong verdict, or None."""
    deadline = time.process_time() + seconds
    for seed in seeds:
        # Passing once on hidden inputs is enough, so a wrong answer needs no second look.
        result = (judge_unseen if is_right else judge)(exercise, namespace, seed)
        yield None if (result.status == "right") == is_right else (seed, result)
        if time.process_time() > deadline:
            return


def sweep(assignment, students, seconds, only):
    solutions, counts = Solutions(assignment.notebook(SOURCE)), Counter()
    for exercise in exercises_of(assignment):
        if len(exercise.questions) == len(exercise.parts) or (only and exercise.id not in only):
            continue
        for name, is_right, code in answers_to(assignment, exercise.id):
            with contextlib.redirect_stdout(io.StringIO()):
                namespace = solutions.answered(exercise.id, code)
            seeds = (random.SystemRandom().getrandbits(128) for _ in range(students))
            budget = seconds if is_right else seconds / 5
            tried = list(misjudged(exercise, namespace, is_right, seeds, budget))
            faults, kind = list(filter(None, tried)), "right" if is_right else "wrong"
            counts.update({f"{kind} answers marked": len(tried), f"{kind} misjudged": len(faults)})
            for seed, result in faults[:1]:
                print(f"{exercise.id}, {name}: {len(faults)} of {len(tried)}, as with seed {seed}")
                print(card_text(judge(exercise, namespace, seed) if is_right else result))
                sys.stdout.flush()
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignments", nargs="*", type=find_assignment, default=ASSIGNMENTS)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=5, help="at most, for a right answer")
    parser.add_argument("--only", action="append", metavar="ID")
    arguments = parser.parse_args()
    matplotlib.use("Agg")
    faults = 0
    for assignment in arguments.assignments:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            counts = sweep(assignment, arguments.students, arguments.seconds, arguments.only)
        print(assignment.id, ", ".join(f"{what} {n}" for what, n in counts.items()), flush=True)
        faults += counts["right misjudged"]
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
