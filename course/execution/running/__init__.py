"""Running a job: its cells, its checks, and second tries where an answer seems astray."""
