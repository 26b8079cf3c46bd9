"""For nbgrader's exchange, if your class uses it. `course start` has already made each folder."""

from importlib.util import find_spec

c = get_config()  # type: ignore[name-defined]  # noqa: F821

c.ExchangeFetchAssignment.replace_missing_files = True
# On a shared server, nbgrader may run in another environment than the course.
if find_spec("course"):
    c.ExchangeFactory.fetch_assignment = (
        "course.student.work_folder.fetch_assignment.FetchAssignment"
    )
