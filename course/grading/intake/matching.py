"""Telling from a file's name whose it is, and which attempt it belongs to."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from course.assignments import ASSIGNMENTS
from course.grading.intake.download import NOTEBOOK_ENDING, Unusable, Upload
from course.grading.intake.roster import USABLE_ID, Roster, Student, id_from_name

# Each pattern is tried on the path from every folder down, as a zip may wrap its files in a folder.
MOODLE = re.compile(
    r"(?P<name>[^/]*?)_(?P<number>\d+)_assignsubmission_[a-z]+_?/?(?P<file>.*)", re.DOTALL
)
BLACKBOARD = re.compile(
    r"(?P<lead>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
CANVAS = re.compile(
    r"(?P<name>\w+?)_(?P<late>LATE_|late_)?(?P<number>[1-9]\d*)_"
    r"(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<typed>text\.html|link\.html))"
)
CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_\w+_\d+_.+")
NAME_AND_DATE = re.compile(r"[^\W_]+_20\d\d_\d\d?_")
COPY_NUMBER = re.compile(r"( ?\(\d+\)|-\d|-Copy\d+| - Copy| copy( \d+)?)$")
NOBODYS_NAME = re.compile(r"(untitled|notebook|submission|assignment|homework)\d*", re.IGNORECASE)


@dataclass(frozen=True)
class Match:
    upload: Upload
    student: Student
    source: str
    attempt: str
    """The same for files that were handed in together."""
    file: str
    late: bool = False
    submitted: datetime | None = None
    """By the clock of the site that it came from."""
    account: str = ""
    """The student's number there."""
    serial: int = 0
    """Canvas numbers files in the order they were uploaded."""

    @property
    def title(self) -> str:
        return COPY_NUMBER.sub("", NOTEBOOK_ENDING.sub("", self.file))


class Matcher:
    """With a roster, only its students match. Without one, a file can introduce a student."""

    def __init__(self, known: Roster, is_roster: bool, assignment: str, uploads: Sequence[Upload]):
        self._known, self._is_roster, self._assignment = known, is_roster, assignment
        self._wrappers = len(os.path.commonprefix([upload.parts[:-1] for upload in uploads]))
        self._stems = {self._stem(upload).casefold() for upload in uploads}
        self._introduced: dict[str, Student] = {}

    def match(self, upload: Upload) -> Match:
        if upload.escapes:
            raise Unusable("its path points outside the download")
        for depth in range(len(upload.parts)):
            path = "/".join(upload.parts[depth:])
            if found := MOODLE.fullmatch(path):
                return self._moodle(upload, found)
            if found := BLACKBOARD.fullmatch(path):
                return self._blackboard(upload, found)
            if CANVAS_ANONYMOUS.fullmatch(path):
                raise Unusable("Canvas has hidden its author; turn off anonymous grading")
            if (found := CANVAS.fullmatch(path)) and not NAME_AND_DATE.match(path):
                return self._canvas(upload, found)
        return self._plain(upload)

    def _canvas(self, upload: Upload, found: re.Match[str]) -> Match:
        name, number = found["name"], found["number"]
        students = self._known.with_lms_id(number)
        if not students and self._is_roster:
            students = {student for student in self._known.with_name(name) if not student.lms_id}
        student = self._one(students, Student(number, last_name=name, lms_id=number))
        file, serial = found["file"] or found["typed"], int(found["attachment"] or 0)
        late = bool(found["late"])
        return Match(upload, student, "Canvas", "", file, late, None, number, serial)

    def _moodle(self, upload: Upload, found: re.Match[str]) -> Match:
        name, number = found["name"], found["number"]
        new_id = id_from_name(f"{name} {number}" if name == "Participant" else name)
        students = self._known.with_participant(number) or {
            student
            for student in self._known.with_name(name) or self._known.with_id(new_id)
            if not student.participant
        }
        student = self._one(students, Student(new_id, last_name=name))
        late, submitted = student.late, student.submitted
        return Match(upload, student, "Moodle", "", found["file"], late, submitted, number)

    def _blackboard(self, upload: Upload, found: re.Match[str]) -> Match:
        # The assignment's title and the username may both hold underscores. The longest id wins.
        words = found["lead"].split("_")
        endings = ["_".join(words[start:]) for start in range(1, len(words))]
        students = next(filter(None, map(self._known.with_id, endings)), set())
        if len(endings) > 1 and not students and not self._is_roster:
            raise Unusable("underscores hide where the username starts; give a roster")
        student = self._one(students, Student(words[-1]))
        try:
            submitted = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError as error:
            raise Unusable(f"{found['time']} is not a time") from error
        file = found["file"] or "blackboard.txt"
        return Match(upload, student, "Blackboard", found["time"], file, submitted=submitted)

    def _plain(self, upload: Upload) -> Match:
        """The student is named by the file, or by a folder above it."""
        stem, name = self._stem(upload), upload.parts[-1]
        folders = [part for part in upload.parts[:-1] if part != self._assignment]
        unshared = [part for part in upload.parts[self._wrappers : -1] if part != self._assignment]
        for other in ASSIGNMENTS:
            if other.id != self._assignment and other.id in (*unshared, stem):
                raise Unusable(f"it is named for {other.id}")

        in_folder = set().union(*map(self._called, folders))
        has_own_folder = bool(in_folder or unshared)
        if not (has_own_folder or NOTEBOOK_ENDING.search(name) or name.lower().endswith(".zip")):
            raise Unusable("it is not a notebook")
        certain = self._is_roster or has_own_folder
        uncopied = COPY_NUMBER.sub("", stem) if certain else self._without_roster(stem)
        students = in_folder | (self._called(stem) or self._called(uncopied))
        names = [*unshared, "" if NOBODYS_NAME.fullmatch(uncopied) else uncopied, *folders[-1:]]
        new_id = next(filter(None, names), "")
        newcomer = Student(new_id if USABLE_ID.fullmatch(new_id) else id_from_name(new_id))
        attempt = "/".join(upload.parts[:-1]) if has_own_folder else upload.path
        return Match(upload, self._one(students, newcomer), "plain files", attempt, name)

    def _without_roster(self, stem: str) -> str:
        """The stem without its copy number, except that a final "-1" may be part of an id."""
        if not re.search(r"-\d$", stem):
            return COPY_NUMBER.sub("", stem)
        shorter = stem[:-2]
        if not self._called(stem) and (shorter.casefold() in self._stems or self._called(shorter)):
            raise Unusable(f"it may be a copy by {shorter}, or another student's; give a roster")
        return stem

    def _stem(self, upload: Upload) -> str:
        """The file's name without its ending, or the assignment's name beside the student's."""
        stem = re.sub(r"(?i)\.zip$", "", NOTEBOOK_ENDING.sub("", upload.parts[-1]))
        if COPY_NUMBER.sub("", stem) == self._assignment:
            return ""
        return re.sub(rf"[-_ ]*{re.escape(self._assignment)}", "", stem).strip("-_ ")

    def _called(self, text: str) -> set[Student]:
        return self._known.with_id(text) or self._known.with_name(text)

    def _one(self, students: set[Student], newcomer: Student) -> Student:
        if len(students) > 1:
            raise Unusable(f"it could be by {' or '.join(sorted(s.id for s in students))}")
        if students:
            return students.pop()
        if self._is_roster:
            raise Unusable("nobody on the roster matches its name")
        if not USABLE_ID.fullmatch(newcomer.id):
            raise Unusable("its name does not say whose it is")
        return self._introduced.setdefault(newcomer.id.casefold(), newcomer)
