"""One class of module 1 under each route of confinement, and going on after a kill."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.grading import _course, timed
from course.execution.kernel.confining import jail, routes
from course.grading.marks.outcome import OUTCOME_FILE, Outcome
from tests.notebooks import ASSIGNMENTS

ASSIGNMENT, STUDENTS = ASSIGNMENTS[0].id, 40
GRADE = ("course", "grade", ASSIGNMENT)
ONLY_ROUTE = """
from course.execution.kernel import confining
route = confining.routes()[{0!r}]
confining.routes = lambda: {{{0!r}: route}}
"""


def measure():
    """Every run must give the same results. A route that this machine lacks is an error."""
    with tempfile.TemporaryDirectory() as scratch:
        first = _course(Path(scratch, "first"), ASSIGNMENT, STUDENTS)
        timed(first, *GRADE)  # This makes the secret, so that the copies get the same inputs.

        def ungraded(name):
            graded = shutil.ignore_patterns("autograded", "feedback", "gradebook.db")
            root = shutil.copytree(first, Path(scratch, name), ignore=graded)
            timed(root, "nbgrader", "generate_assignment", ASSIGNMENT, "--force")
            return root

        def row(work, root, seconds, note):
            if _results(root) != _results(first):
                raise RuntimeError(f"{work}: the results differ.")
            return {"work": work, "ours": seconds, "unit": "s", "note": note}

        for route in routes():
            if route == "Jail" and os.geteuid():
                continue  # Only root can make one.
            with ((root := ungraded(route)) / "nbgrader_config.py").open("a") as config:
                config.write(ONLY_ROUTE.format(route))
            seconds = _in_jail(root) if route == "Jail" else timed(root, *GRADE)
            yield row(
                f"Grade {STUDENTS} of {ASSIGNMENT}: {route}", root, seconds, "the same results"
            )

        left = STUDENTS - _kill_half_way(root := ungraded("killed"))
        yield row("Go on after a kill", root, timed(root, *GRADE), f"{left} were left to grade")


def _results(root):
    folders = sorted(root.glob(f"autograded/*/{ASSIGNMENT}"))
    return [[(r.score, r.status, r.mistake) for r in Outcome.read(f).results] for f in folders]


def _in_jail(root):
    """Gradescope copies the system into it once, for its image. Here that part is mounted."""
    folder = root.with_name("container") / "jail"
    command = [shutil.which("bwrap"), "--dev-bind", "/", "/", "--cap-add", "ALL"]
    large = {Path(sys.prefix, "lib"), Path(sys.base_prefix, "lib"), Path("/usr")}
    for path in sorted(each.resolve() for each in large):
        for side in ("kernels", "judges"):
            command += ["--ro-bind", path, f"{folder}/{side}{path}"]
    variables = {jail.VARIABLE: str(folder), "COURSE_CACHE": str(root.with_name("cache"))}
    command += [sys.executable, "-m", *GRADE]
    began = time.perf_counter()
    subprocess.run(command, cwd=root, env=os.environ | variables, check=True, capture_output=True)
    return time.perf_counter() - began


def _kill_half_way(root):
    """How many had been graded."""

    def done():
        return len(list(root.glob(f"autograded/*/*/{OUTCOME_FILE}")))

    command, nowhere = [sys.executable, "-m", *GRADE], subprocess.DEVNULL
    with subprocess.Popen(command, cwd=root, stdout=nowhere, stderr=nowhere) as grader:
        while grader.poll() is None and done() < STUDENTS // 2:
            time.sleep(0.02)
        grader.kill()
    return done()
