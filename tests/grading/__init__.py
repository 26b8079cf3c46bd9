"""The grading engine, always through the real grader and real confined kernels."""
