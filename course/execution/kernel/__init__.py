"""The process that runs a student's cells, its sandbox, and the grader's hold on both.

`agent`, `shell` and `guard` run inside the kernel; `warm` is the process that kernels are forked
from; `launcher`, `sandbox` and `connection` run in the grader. None of them imports nbgrader.
"""
