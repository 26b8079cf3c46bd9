"""`course publish`: choosing the assignments, numbering the edition and writing its zip."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock
from nbgrader.coursedir import CourseDirectory

from course.assignments import Assignment, assignments_in, choose_assignment
from course.edition import Edition
from course.errors import CourseError
from course.grading.commands import open_course
from course.grading.folder.classes import RECORD_FILE, Class, Published, current_class, save_class
from course.grading.folder.layout import folder_for, source_folder
from course.grading.folder.private_state import state_folder
from course.publishing.archive import with_project, zipped
from course.publishing.handed_out import release
from course.publishing.package import package_for
from course.support.digests import digest_of
from course.support.files import new_file_beside, write_atomically
from course.support.garbage import kept_until_exit


def publish(
    assignments: Sequence[str],
    out: Path,
    instant_replies: bool = False,
    only: bool = False,
    new_class: bool = False,
) -> None:
    coursedir, out = open_course(), out.expanduser()
    require_usable(out, coursedir)
    with FileLock(state_folder(coursedir) / "publishing"), kept_until_exit():
        last = current_class(coursedir)
        taught = Class() if new_class or not last else last
        chosen = _chosen(coursedir, assignments, taught, only)
        releases = {source: release(coursedir, source) for source in chosen}
        files = with_project(package_for(releases, instant_replies, print))
        digest = digest_of(*((n, hashlib.sha256(files[n]).digest()) for n in sorted(files)))
        published = Published([each.id for each in chosen], instant_replies, digest)
        is_repeat = taught.editions[-1:] == [published]
        taught = Class(taught.id, taught.editions + [published] * (not is_repeat))
        edition = Edition(taught.id, instant_replies, len(taught.editions))
        # The record is saved between the two, so that there is never a zip that it lacks.
        with new_file_beside(out) as whole:
            write_atomically(whole, zipped(files, edition))
            save_class(coursedir, taught)
            whole.replace(out)
    print(_summary(out, taught, is_repeat))


def require_usable(out: Path, coursedir: CourseDirectory) -> None:
    if out.is_dir() or out.suffix.lower() != ".zip":
        raise CourseError(f"--out takes a file whose name ends in .zip, and {out} is not one.")
    released = folder_for(coursedir, coursedir.release_directory, ".", "any").parent
    for folder in (source_folder(coursedir), released):
        if folder.resolve() in out.resolve().parent.parents:
            raise CourseError(f"{out} would be among an assignment's files. Write it elsewhere.")


def _chosen(
    coursedir: CourseDirectory, names: Sequence[str], taught: Class, only: bool
) -> list[Assignment]:
    """Those named, and any before them that the class already has.

    An edition takes the place of the last. One that the class has from further on is neither
    dropped nor handed out unasked, since the last edition may have been only a trial.
    """
    source = source_folder(coursedir)
    if not (known := assignments_in(source)):
        raise CourseError(f"{source} holds no assignment. Make one with `course new NAME`.")
    named = {choose_assignment(name, known, source) for name in names} or set(known)
    held = set() if only or not taught.editions else set(taught.editions[-1].assignments)
    so_far = known[: max(map(known.index, named)) + 1]
    chosen = [each for each in so_far if each in named or each.id in held]
    if lacking := sorted(held - {each.id for each in chosen}):
        raise CourseError(
            f"The class's last edition also has {', '.join(lacking)}. Students' checks there "
            f"would stop working with this one. Name each too (it must be in {source}), or add "
            "--only to leave them out."
        )
    return chosen


def _summary(out: Path, taught: Class, is_repeat: bool) -> str:
    edition, again = taught.editions[-1], ", unchanged" * is_repeat
    whose = "the new class" if len(taught.editions) == 1 and not is_repeat else "class"
    replies = "Multiple-choice answers are recorded, and explained in the feedback."
    if edition.instant_replies:
        replies = "Multiple-choice answers get instant replies, so their keys are in the zip."
    elif any(each.instant_replies for each in taught.editions):
        replies += " An earlier edition had instant replies, and so held its keys."
    return (
        f"Wrote {out}: edition {len(taught.editions)}{again}, for {whose} {taught.id}.\n"
        f"It holds {', '.join(edition.assignments)}.\n{replies}\n"
        "Students unzip it and run `python3 run.py`.\n"
        f"Keep {RECORD_FILE} and source/.releases/: later editions and grading need them."
    )
