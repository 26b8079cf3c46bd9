"""The one exception meant for users."""


class CourseError(Exception):
    """A problem that the user can fix. Its message names the cause, so no traceback is shown."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return [str(self)]
