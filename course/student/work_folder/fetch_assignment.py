"""`nbgrader fetch_assignment`, in a work folder that `course start` has already filled."""

from pathlib import Path

from nbgrader.exchange.default import ExchangeFetchAssignment

from course.assignments import RELEASE, Assignment
from course.student.work_folder.update import update_assignment


class FetchAssignment(ExchangeFetchAssignment):
    """Takes the instructor's release as `course start --from` does, keeping the student's work."""

    def copy_files(self) -> None:
        handout, folder = Assignment(Path(self.src_path)), Path(self.dest_path).parent
        if handout.notebooks:
            update_assignment(folder, RELEASE, handout, lambda news: self.log.info("%s", news))
            self.log.info("Fetched as: %s %s", self.coursedir.course_id, handout.id)
        else:
            super().copy_files()
