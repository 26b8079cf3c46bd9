"""Feedback on its way back: a zip for Canvas or Moodle to deal out, or files named by student."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from course.errors import CourseError
from course.grading.intake.download import NOTEBOOK_ENDING
from course.grading.marks.marksheet import Marksheet
from course.grading.marks.totals import Entry
from course.grading.pages.feedback import feedback_file
from course.grading.pages.feedback_notebook import as_notebook
from course.grading.sites.export import why_not_final
from course.support.files import write_atomically, write_if_changed

FOLDER = ""
ADVICE = {
    "Canvas": "In Canvas, open the assignment and choose Re-Upload Submissions. Every upload adds "
    "a comment for each student in it, so after one mark changes, export with --student.",
    "Moodle": "Upload the marks first. Then, in the assignment's grading table, choose Upload "
    "multiple feedback files in a zip. Feedback files must be among its feedback types.",
    FOLDER: "Each is one page to send as it is.",
}


@dataclass
class Returned:
    files: dict[str, dict[str, bytes]] = field(default_factory=lambda: defaultdict(dict))
    """By site or `FOLDER`, and then by name."""
    left_out: list[tuple[str, str]] = field(default_factory=list)
    unaddressed: list[str] = field(default_factory=list)
    """Those whose work came from one of the sites, but under no name that it would take back."""


def returned_feedback(sheet: Marksheet, entries: list[Entry], to: str | None) -> Returned:
    """Each page goes back the way that its work came, unless `to` names another site."""
    returned = Returned()
    for entry in entries:
        author = entry.student.id
        if entry.total is None:
            returned.left_out.append((author, why_not_final(entry)))
            continue
        page, receipt = feedback_file(sheet, author).read_bytes(), sheet.records.receipt(author)
        site, address = (receipt.source, receipt.reply_to) if receipt else (FOLDER, "")
        site = site if site in ADVICE and to in (None, site.lower()) else FOLDER
        if site == "Moodle" and address:
            folder = f"{author.replace('_', '-')}_{address}_assignsubmission_file"
            returned.files[site][f"{folder}/{sheet.assignment}-feedback.html"] = page
        elif site == "Canvas" and (content := _in_form_of(address, page, sheet.assignment)):
            returned.files[site][f"feedback_{address}"] = content
        else:
            returned.unaddressed += [author] * bool(site)
            for student in sheet.groups.get(author, [author]):
                returned.files[FOLDER][f"{student}.html"] = page
    return returned


def _in_form_of(name: str, page: bytes, assignment: str) -> bytes | None:
    """Canvas shows the file under the name of the student's own, so it must be of that kind."""
    if name.lower().endswith(".zip"):
        return _zipped({f"{assignment}-feedback.html": page})
    return as_notebook(page) if NOTEBOOK_ENDING.search(name) else None


def save(files: Mapping[str, bytes], site: str, path: Path, students: Iterable[str]) -> None:
    """A folder loses any earlier page of `students` that is not among the files."""
    if (path.suffix.lower() == ".zip") != bool(site):
        kind = f"a file whose name ends in .zip, for {site}" if site else "a folder"
        raise CourseError(f"--out takes {kind}, and {path} is not one.")
    if site:
        return write_atomically(path, _zipped(files))
    for name in {f"{student}.html" for student in students} - files.keys():
        (path / name).unlink(missing_ok=True)
    for name, page in files.items():
        write_if_changed(path / name, page)


def _zipped(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
