"""Labelling work with the roster that it came under, before another takes that roster's place."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from course.assignments import assignments_in
from course.grading.folder.layout import folder_for, source_folder, students_in
from course.grading.intake.kept import Kept, current_attempt, earlier_attempts
from course.grading.intake.records import Records
from course.grading.intake.roster import Roster
from course.grading.intake.rosters import are_different_classes


def note_classes(
    coursedir: CourseDirectory, assignment: str, enrolled: Roster, coming: Roster | None
) -> None:
    """Label the work, of every assignment, that came by the exchange or by hand.

    `coming` is the roster that is being given for `assignment`. With none, there is something to
    do only once, in a course folder that has rosters and no labels.
    """
    root = Path(coursedir.root)
    ours = Records(root, assignment).rosters
    ours.archive_own()
    if not coming and (ours.are_archived or not ours.last):
        return
    known = (each.id for each in assignments_in(source_folder(coursedir)))
    everyone = [Records(root, name) for name in sorted({assignment, *known})]
    for records in everyone:
        records.rosters.archive_own()
    stand_in = "" if ours.last else ours.archive_enrolled(enrolled)
    for records in everyone:
        rosters, is_ours = records.rosters, records.assignment == assignment
        name = (
            rosters.current if rosters.are_archived else rosters.own or rosters.last
        ) or stand_in
        if name:
            new = coming if is_ours or not coming else coming.for_another_assignment()
            leaving = bool(new and are_different_classes(rosters.read(name), new))
            _label(coursedir, records, name, leaving, being_graded=is_ours and bool(coming))
    ours.finish_archiving()


def _label(
    coursedir: CourseDirectory, records: Records, roster: str, leaving: bool, being_graded: bool
) -> None:
    for student in students_in(coursedir, coursedir.submitted_directory, records.assignment):
        folder = folder_for(coursedir, coursedir.submitted_directory, student, records.assignment)
        there = current_attempt(records, student, folder)
        for kept in filter(None, (*earlier_attempts(records, student), there)):
            receipt = kept.receipt
            if not receipt.roster:
                if being_graded and _is_ungraded(coursedir, student, records.assignment, kept):
                    continue  # It was collected just now, to be graded under the coming roster.
                if records.rosters.are_archived or not _has_other_number(records, kept):
                    receipt = replace(receipt, roster=roster)
            if kept is there and leaving:
                receipt = replace(receipt, left_as=kept.digest)
            if receipt is not kept.receipt:
                receipt.write(kept.receipt_path)


def _has_other_number(records: Records, kept: Kept) -> bool:
    """Whether it came from Moodle under a worksheet that was replaced before labels were kept."""
    rosters = records.rosters
    return rosters.current == rosters.own and records.is_from_another_class(kept.receipt)


def _is_ungraded(coursedir: CourseDirectory, student: str, assignment: str, kept: Kept) -> bool:
    steps = (coursedir.autograded_directory, coursedir.feedback_directory)
    folders = [folder_for(coursedir, step, student, assignment) for step in steps]
    written = [path.stat().st_mtime for folder in folders for path in folder.glob("*")]
    if not written:
        return True
    graded = datetime.fromtimestamp(max(written), UTC)
    return bool(kept.time and graded < kept.time.replace(tzinfo=UTC) <= datetime.now(UTC))
