"""From a bulk download to `submitted/`. What cannot be matched is listed and kept."""

import contextlib
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from course.assignments import assignments_in
from course.errors import CourseError
from course.grading.folder.gradebook import open_gradebook
from course.grading.folder.layout import folder_for, source_folder
from course.grading.intake.attempts import Verdict, place_latest
from course.grading.intake.download import Unusable, Upload, open_download
from course.grading.intake.kept import current_attempt, write_timestamp
from course.grading.intake.matching import Match, Matcher
from course.grading.intake.mistaken_download import refuse_anothers
from course.grading.intake.records import Records
from course.grading.intake.roster import Roster, enrol, gradebook_roster, under_existing_ids
from course.grading.intake.roster_file import read_roster
from course.grading.intake.terms import note_classes
from course.grading.intake.unmatched import Unmatched
from course.grading.intake.worksheet import Standing, in_utc, updated
from course.grading.intake.zones import move_to_zone


@dataclass
class Intake:
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    """By student."""
    unmatched: list[tuple[str, str]] = field(default_factory=list)
    """Each file's path in the download, and the reason."""
    strangers: set[str] = field(default_factory=set)
    """Named on a group's work, and not on the roster."""
    sources: set[str] = field(default_factory=set)
    read_times: bool = False
    """Whether times were read in this computer's zone, as the site's is not known."""


def take_in(
    coursedir: CourseDirectory,
    assignment: str,
    download: Path | None,
    roster_file: Path | None = None,
    zone: tzinfo | None = None,
) -> Intake:
    """Enrol the roster and file the download. `zone` is the site's, and is remembered."""
    root = Path(coursedir.root)
    given = read_roster(roster_file) if roster_file else None
    with contextlib.ExitStack() as stack:
        gradebook = stack.enter_context(open_gradebook(coursedir))
        enrolled, records = gradebook_roster(gradebook), Records(root, assignment)
        roster = under_existing_ids(given, enrolled) if given else records.roster(gradebook)
        known = roster or enrolled
        uploads = (
            stack.enter_context(open_download(download, known.is_named_in)) if download else []
        )
        if download and not uploads:
            raise CourseError(f"{download} holds no files.")
        if download and download.is_dir():
            above = _students_folder(download.resolve(), assignment, known)
            uploads = [replace(upload, parts=(*above, *upload.parts)) for upload in uploads]

        course = assignments_in(source_folder(coursedir))
        if download:
            refuse_anothers(uploads, assignment, course, download.name)
        note_classes(coursedir, assignment, enrolled, given)
        if roster_file and roster:
            enrol(gradebook, roster.students)
            records.rosters.keep(roster_file, roster.is_blind)
        if zone and str(zone) != str(records.zone):
            move_to_zone(coursedir, zone)
            records.keep_zone(str(zone))

        intake, handed_in, records = Intake(), [], Records(root, assignment)
        matcher = Matcher(known, bool(roster), assignment, uploads, course)
        from_moodle, unmatched = set(), Unmatched(records)
        for student, matches in _by_student(uploads, matcher, intake, unmatched).items():
            folder = folder_for(coursedir, coursedir.submitted_directory, student, assignment)
            try:
                intake.verdicts[student] = place_latest(matches, folder, records)
            except Unusable as reason:
                for upload in (match.upload for match in matches):
                    why = unmatched.set_aside(upload, reason, fitted=student)
                    intake.unmatched.append((upload.path, why))
                continue
            for match in matches:
                intake.sources.add(match.name.source)
                intake.read_times |= bool(match.name.submitted and not match.name.submitted.tzinfo)
                unmatched.taken_in(match.upload)
                if match.name.source == "Moodle" and intake.verdicts[student] != "older":
                    from_moodle.add(student)
            canvas_id = next(
                (match.name.account for match in matches if match.name.source == "Canvas"), ""
            )
            handed_in.append(replace(matches[0].student, lms_id=canvas_id))
            handed_in += matcher.members_of(matches[0].student)
        enrol(gradebook, handed_in)
        intake.strangers = matcher.strangers
    if given and roster:
        _regroup(records, roster)
        intake.read_times |= _apply_worksheet(coursedir, records, roster, from_moodle)
    intake.read_times &= records.zone is None
    return intake


def _students_folder(folder: Path, assignment: str, known: Roster) -> tuple[str, ...]:
    """The end of the folder's path, if that says whose it is: `ana` or `ana/01-neuron`."""
    ending = folder.parts[-2:] if folder.name == assignment else folder.parts[-1:]
    return ending if known.with_id(ending[0]) else ()


def _regroup(records: Records, roster: Roster) -> None:
    """A corrected roster moves a group's mark to those who are in it now."""
    handed_in = records.groups()
    for group in roster.groups:
        if group.id in handed_in and (receipt := records.receipt(group.id)):
            changed = replace(receipt, members=list(group.members), account=group.participant)
            records.keep_receipt(group.id, changed)


def _apply_worksheet(
    coursedir: CourseDirectory,
    records: Records,
    roster: Roster,
    downloaded: set[str],
) -> bool:
    """Bring up to date what is known of each student's work from Moodle. True if any has a time."""
    has_times = False
    for student in (*roster.students, *roster.groups):
        step, row = coursedir.submitted_directory, student.worksheet
        folder = folder_for(coursedir, step, student.id, records.assignment)
        there = current_attempt(records, student.id, folder) if row else None
        if not row or not there or there.receipt.source != "Moodle":
            continue
        if there.receipt.account != student.participant:
            continue
        old = there.receipt.standing or Standing()
        new = updated(old, row, records.zone, student.id in downloaded)
        if new.stated and (new.stated != old.stated or not there.time):
            write_timestamp(folder, in_utc(datetime.fromisoformat(new.stated), records.zone))
        records.keep_receipt(student.id, replace(there.receipt, standing=new))
        has_times |= bool(new.stated)
    return has_times


def _by_student(
    uploads: list[Upload], matcher: Matcher, intake: Intake, unmatched: Unmatched
) -> dict[str, list[Match]]:
    matches = defaultdict(list)
    for upload in uploads:
        try:
            if matcher.names.is_listing(upload):
                continue
            for match in unmatched.matches(upload, matcher):
                matches[match.student.id].append(match)
        except Unusable as reason:
            intake.unmatched.append((upload.path, unmatched.set_aside(upload, reason)))
    return matches
