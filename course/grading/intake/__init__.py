"""From a bulk download to `submitted/`. What cannot be matched is listed and kept."""

import contextlib
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from course.errors import CourseError
from course.grading.course_folder import folder_for
from course.grading.intake.attempts import Verdict, digest_of, place_latest
from course.grading.intake.download import Unusable, Upload, open_download, storable_name
from course.grading.intake.matching import Match, Matcher
from course.grading.intake.records import Records
from course.grading.intake.roster import (
    Roster,
    enrol,
    gradebook_roster,
    read_roster,
    under_existing_ids,
)
from course.grading.marks.gradebook import open_gradebook


@dataclass
class Intake:
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    """By student."""
    unmatched: list[tuple[str, str]] = field(default_factory=list)
    """Each file's path in the download, and the reason."""
    sources: set[str] = field(default_factory=set)
    read_times: bool = False


def take_in(
    coursedir: CourseDirectory,
    assignment: str,
    download: Path | None,
    roster_file: Path | None = None,
    zone: tzinfo | None = None,
) -> Intake:
    """Enrol the roster and file the download. `zone` is the site's; None means this computer's."""
    records = Records(Path(coursedir.root), assignment)
    given = read_roster(roster_file) if roster_file else None
    with contextlib.ExitStack() as stack:
        uploads = stack.enter_context(open_download(download)) if download else []
        if download and not uploads:
            raise CourseError(f"{download} holds no files.")
        gradebook = stack.enter_context(open_gradebook(coursedir))
        roster: Roster | None
        if roster_file and given:
            roster = under_existing_ids(given, gradebook_roster(gradebook))
            enrol(gradebook, roster.students)
            records.keep_roster(roster_file)
        else:
            roster = records.roster(gradebook)
        matcher = Matcher(roster or gradebook_roster(gradebook), bool(roster), assignment, uploads)

        intake, handed_in = Intake(), []
        for student, matches in _by_student(uploads, matcher, intake, records).items():
            folder = folder_for(coursedir, coursedir.submitted_directory, student, assignment)
            try:
                intake.verdicts[student] = place_latest(matches, folder, records, zone)
            except Unusable as reason:
                for match in matches:
                    _set_aside(match.upload, reason, intake, records)
                continue
            for match in matches:
                intake.sources.add(match.source)
                intake.read_times |= match.submitted is not None
                if records.unmatched.exists():
                    _kept_as(match.upload, records).unlink(missing_ok=True)
            canvas_id = next((match.account for match in matches if match.source == "Canvas"), "")
            handed_in.append(replace(matches[0].student, lms_id=canvas_id))
        enrol(gradebook, handed_in)
    return intake


def _by_student(
    uploads: list[Upload], matcher: Matcher, intake: Intake, records: Records
) -> dict[str, list[Match]]:
    matches = defaultdict(list)
    for upload in uploads:
        try:
            match = matcher.match(upload)
            upload.read()  # One bad file should not hold back the student's others.
        except Unusable as reason:
            _set_aside(upload, reason, intake, records)
        else:
            matches[match.student.id].append(match)
    return matches


def _set_aside(upload: Upload, reason: Unusable, intake: Intake, records: Records) -> None:
    records.unmatched.mkdir(parents=True, exist_ok=True)
    why = str(reason)
    try:
        _kept_as(upload, records).write_bytes(upload.read())
    except Unusable as unreadable:
        # A note stands in for the file, so that later runs go on reporting it.
        why = f"{unreadable}; it is still in the download"
        note = records.unmatched / storable_name(f"{upload.path}.not-copied")
        note.write_text(f"{upload.path}: {why}\n", encoding="utf-8")
    intake.unmatched.append((upload.path, why))


def _kept_as(upload: Upload, records: Records) -> Path:
    digest = digest_of([upload.path.encode(), upload.read()])
    return records.unmatched / f"{digest}-{storable_name(upload.path)}"
