"""Checking an assignment before it is handed in, and knowing whether the verdict still holds."""

import json
from functools import cached_property

from course.student.check_command import Report
from course.student.home.jobs import Job
from course.student.work_folder.contents import Work
from course.support.digests import digest_of


class Check(Job):
    """`course check`, on the notebooks as they are saved now."""

    def __init__(self, work: Work) -> None:
        self._checked = _text_in(work)
        super().__init__(work.folder.parent, "course", "check", "--json", "--", work.id)

    def is_of(self, work: Work) -> bool:
        """Whether the cells still read as they did. Running them again changes nothing here."""
        return self._checked == _text_in(work)

    @cached_property
    def reports(self) -> list[Report]:
        """One for each notebook, once it has ended; none if it could not get so far."""
        try:
            # An instructor's lesson may print as it loads.
            records = json.loads(self.output.rpartition("\n")[2])
        except ValueError:
            return []
        return [Report.from_record(record) for record in records]


def _text_in(work: Work) -> str:
    return digest_of([(cell["cell_type"], cell["source"]) for cell in work.cells()])
