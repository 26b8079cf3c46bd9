"""A course folder with a synthetic class in it, and one version's commands to run there."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.grading import PATH

ASSIGNMENT = "01-neuron"
WRITE_CLASS = """
import sys, pathlib
try:
    from course.grading.demo.synthetic import write_class
except ImportError:  # Where 0.1.0 has it.
    from course.grading.synthetic import write_class
write_class(pathlib.Path(), sys.argv[1], int(sys.argv[2]))
"""


class Seconds(NamedTuple):
    wall: float
    processor: float


class CourseFolder:
    """`version` is a checkout. It supplies the assignment, the class and the commands."""

    def __init__(self, root: Path, version: Path, students: int) -> None:
        self.root = root
        self.environment = {"PATH": PATH, "PYTHONPATH": str(version)}
        for step in ("source", "release"):
            shutil.copytree(version / step / ASSIGNMENT, root / step / ASSIGNMENT)
        shutil.copy(version / "nbgrader_config.py", root)
        self.python("-c", WRITE_CLASS, ASSIGNMENT, str(students))

    def file(self, step: str, student: str, ending: str) -> Path:
        return self.root / step / student / ASSIGNMENT / f"{ASSIGNMENT}{ending}"

    def course(self, *words: str) -> Seconds:
        return self.python("-m", "course", *words)

    def python(self, *words: str) -> Seconds:
        began, before = time.perf_counter(), os.times()
        ran = subprocess.run(
            [sys.executable, *words],
            cwd=self.root,
            env=os.environ | self.environment,
            capture_output=True,
            check=False,
        )
        if ran.returncode:
            raise subprocess.SubprocessError(f"{words} failed:\n{ran.stderr[-2000:].decode()}")
        wall, after = time.perf_counter() - began, os.times()
        processor = after.children_user + after.children_system
        return Seconds(wall, processor - before.children_user - before.children_system)
