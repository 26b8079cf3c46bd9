"""nbgrader's exchange: collecting every attempt, and returning feedback to its author."""

import glob
import shutil
import tempfile
from datetime import UTC
from functools import partial
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeCollect, ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash, temp_attrs
from traitlets.config import Config

from course.grading.folder.layout import chosen_students, folder_for
from course.grading.folder.submission import SECRET_FILE
from course.grading.intake.kept import (
    Kept,
    current_attempt,
    earlier_attempts,
    keep_earlier,
    make_current,
)
from course.grading.intake.records import Receipt, Records
from course.grading.intake.roster import Roster
from course.grading.intake.terms import note_classes

SOURCE = "the exchange"
Record = dict[str, Any]
"""nbgrader's description of one submission: its username, filename and timestamp."""


def configure_exchange(c: Config) -> None:
    c.ExchangeFactory.collect = f"{__name__}.Collect"
    c.ExchangeFactory.release_feedback = f"{__name__}.ReleaseFeedback"


class Collect(ExchangeCollect):
    """Puts each student's newest attempt in `submitted/`, and keeps all the others."""

    def copy_files(self) -> None:
        if not self.src_records:
            super().copy_files()
            return
        note_classes(self.coursedir, self.coursedir.assignment_id, Roster([]), None)
        chosen, collected = list(self.src_records), 0
        pattern = f"{glob.escape(self.inbound_path)}/*+{self.coursedir.assignment_id}+*"
        inbound = [self._path_to_record(path) for path in glob.glob(pattern)]  # noqa: PTH207
        records = Records(Path(self.coursedir.root), self.coursedir.assignment_id)
        for latest in chosen:
            own = [record for record in inbound if record["username"] == latest["username"]]
            collected += self._collect(records, latest, self._sort_by_timestamp(own)[::-1])
        self.log.info("Collected %d new attempts, from %d students", collected, len(chosen))

    def _collect(self, records: Records, latest: Record, attempts: list[Record]) -> int:
        """File those of one student's attempts that are new, and return how many there were."""
        coursedir, student = self.coursedir, latest["username"]
        folder = folder_for(coursedir, coursedir.submitted_directory, student, records.assignment)
        there = current_attempt(records, student, folder)
        kept = [each for each in (*earlier_attempts(records, student), there) if each]
        known, stamped = [k.receipt.moment for k in kept], [k.receipt for k in kept if k.time]
        vacant = there is None or records.is_from_another_class(there.receipt)
        collected = 0
        for record in attempts:
            moment = record["timestamp"].replace(tzinfo=UTC).isoformat()
            # One that came before an attempt of last term's is last term's too.
            later = [receipt for receipt in stamped if receipt.moment >= moment]
            roster = min(later, key=lambda receipt: receipt.moment).roster if later else ""
            is_due = record == latest and (self._displaces(moment, there) or vacant and not later)
            if moment in known and not is_due:
                continue
            with tempfile.TemporaryDirectory(dir=coursedir.root, prefix=".collect-") as scratch:
                copy = self._copy(record, scratch)
                digest = Kept(copy, copy, None).digest
                receipt = Receipt(SOURCE, moment, digests=[digest], roster=roster)
                if is_due:
                    make_current(records, student, folder, receipt, partial(shutil.move, copy))
                else:
                    keep_earlier(records, student, receipt, partial(shutil.move, copy))
            collected += 1
        return collected

    def _displaces(self, moment: str, there: Kept | None) -> bool:
        if there is None:
            return True
        if self.before_duedate:
            return moment != there.receipt.moment
        return moment > there.receipt.moment

    def _copy(self, record: Record, scratch: str) -> Path:
        """Have nbgrader copy one attempt under `scratch`, with its checks of owner and size."""
        step = Path(scratch).name
        with (
            temp_attrs(self, src_records=[record]),
            temp_attrs(self.coursedir, submitted_directory=step),
        ):
            super().copy_files()
        return folder_for(self.coursedir, step, record["username"], self.coursedir.assignment_id)


class ReleaseFeedback(ExchangeReleaseFeedback):
    """Releases each page under the names of the student's notebooks too, which is how they ask."""

    def copy_files(self) -> None:
        super().copy_files()
        coursedir, assignment = self.coursedir, self.coursedir.assignment_id
        records = Records(Path(coursedir.root), assignment)
        for student in chosen_students(coursedir, coursedir.feedback_directory, assignment):
            feedback = folder_for(coursedir, coursedir.feedback_directory, student, assignment)
            page, secret = feedback / f"{assignment}.html", _secret(feedback)
            if not (secret and page.exists()):
                continue
            handed_in = folder_for(coursedir, coursedir.submitted_directory, student, assignment)
            for folder in (
                handed_in,
                *(kept.folder for kept in earlier_attempts(records, student)),
            ):
                for notebook in folder.glob("*.ipynb") if _secret(folder) == secret else ():
                    name = notebook_hash(secret=secret, notebook_id=notebook.stem)
                    draft = shutil.copy(page, Path(self.dest_path, f"{name}-tmp.html"))
                    Path(draft).replace(Path(self.dest_path, f"{name}.html"))


def _secret(folder: Path) -> str:
    path = folder / SECRET_FILE
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
