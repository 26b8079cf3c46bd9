"""Reading, repairing and running a notebook, for grading and for a student's own check."""
