"""Files that fit no student. Each is kept, with a record of the name that it came under.

That name may hold its lateness or its time, which must outlast the instructor's renaming it.
"""

import json
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path

from course.errors import CourseError
from course.grading.intake.download import Unusable, Upload, storable_name
from course.grading.intake.kept import digest_of
from course.grading.intake.matching import PLAIN_FILES, Match, Matcher
from course.grading.intake.records import Records
from course.support.files import write_atomically


@dataclass
class _Origin:
    path: str
    modified: str
    content: str
    """A digest."""
    students: list[str] = field(default_factory=list)
    """Those whom the instructor has since given it to."""
    fitted: str = ""
    """The student whom its name fitted, if it was refused all the same."""

    def as_it_came(self, upload: Upload) -> Upload:
        parts, modified = tuple(self.path.split("/")), datetime.fromisoformat(self.modified)
        return replace(upload, parts=parts, modified=modified)


class Unmatched:
    def __init__(self, records: Records) -> None:
        self._folder, self._file = records.unmatched, records.folder / "unmatched.json"
        try:
            stored = json.loads(self._file.read_bytes()) if self._file.exists() else []
            self._origins = [_Origin(**origin) for origin in stored]
        except (ValueError, TypeError) as error:
            raise CourseError(
                f"{self._file} is damaged ({error}). Delete it, and take the download in again."
            ) from error

    def matches(self, upload: Upload, matcher: Matcher) -> list[Match]:
        """Whose the file is, by its name or by what the instructor has done with it before."""
        try:
            match = matcher.match(upload)
        except Unusable:
            if given := self._as_given(upload, matcher):
                return given
            raise
        upload.read()  # One bad file should not hold back the student's others.
        if given := self._as_given(upload, matcher, fitted=match.student.id):
            return given
        origins = self._like(upload) if match.name.source == PLAIN_FILES else []
        for origin in sorted(origins, key=lambda each: bool(each.students)):
            if match.student.id not in origin.students:
                origin.students.append(match.student.id)
                self._save()
            from_site = matcher.match_as(origin.as_it_came(upload), match.student)
            return [match if from_site.name.source == PLAIN_FILES else from_site]
        return [match]

    def set_aside(self, upload: Upload, reason: Unusable, fitted: str = "") -> str:
        """Keep the file, and return why it was not taken in."""
        try:
            write_atomically(self._kept_as(upload), upload.read())
        except Unusable as unreadable:
            # A note stands in for the file, so that later runs go on reporting it.
            why = f"{unreadable}; it is still in the download"
            note = self._folder / storable_name(f"{upload.path}.not-copied")
            write_atomically(note, f"{upload.path}: {why}\n".encode())
            return why
        if not any(origin.path == upload.path for origin in self._like(upload)):
            content, modified = digest_of([upload.read()]), upload.modified.isoformat()
            self._origins.append(_Origin(upload.path, modified, content, fitted=fitted))
            self._save()
        return str(reason)

    def taken_in(self, upload: Upload) -> None:
        if self._folder.exists():
            self._kept_as(upload).unlink(missing_ok=True)

    def _as_given(self, upload: Upload, matcher: Matcher, fitted: str = "") -> list[Match]:
        """Where the instructor put this file, unless its name has since come to fit a student."""
        owners = {
            owner
            for origin in self._like(upload)
            if origin.students and fitted in ("", origin.fitted)
            if matcher.names.are_one_file(upload, origin.as_it_came(upload))
            for owner in origin.students
        }
        students = (student for owner in sorted(owners) for student in matcher.with_id(owner))
        return [matcher.match_as(upload, student) for student in students]

    def _like(self, upload: Upload) -> list[_Origin]:
        content = self._origins and digest_of([upload.read()])
        return [origin for origin in self._origins if origin.content == content]

    def _kept_as(self, upload: Upload) -> Path:
        digest = digest_of([upload.path.encode(), upload.read()])
        return self._folder / f"{digest}-{storable_name(upload.path)}"

    def _save(self) -> None:
        write_atomically(self._file, json.dumps([*map(asdict, self._origins)], indent=1).encode())
