"""nbgrader's exchange: collecting every attempt, and returning feedback to its author."""

import secrets
import shutil
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from course.grading.submission import TIMESTAMP_FILE

SECRET_FILE = "submission_secret.txt"


def address_feedback(coursedir: CourseDirectory, page: Path, handed_in: Path) -> None:
    """Put beside a feedback page the files by which `nbgrader release_feedback` finds its author.

    `handed_in` is the folder of the student's newest attempt.
    """
    for name in (TIMESTAMP_FILE, SECRET_FILE):
        original, copy = handed_in / name, page.with_name(name)
        copy.unlink(missing_ok=True)
        if original.is_file() and not original.is_symlink():
            shutil.copyfile(original, copy)
        elif coursedir.course_id:
            # Without both, one student who handed in by email stops the release for the rest.
            copy.write_text("" if name == TIMESTAMP_FILE else secrets.token_hex(32), "utf-8")
