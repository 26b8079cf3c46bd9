"""Telling from a file's name whose it is, and which attempt it belongs to."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from course.assignments import Assignment
from course.grading.intake.download import NOTEBOOK_ENDING, Unusable, Upload
from course.grading.intake.names import could_be, id_from_name
from course.grading.intake.roster import USABLE_ID, Roster, Student, anonymous_id
from course.support.zip_names import UNSURE_NAMES

# Each pattern is tried on the path from every folder down, as a zip may wrap its files in a folder.
MOODLE = re.compile(
    r"(?P<name>[^/]*?)_(?P<number>\d+)_assignsubmission_[a-z]+_?/?(?P<file>.*)", re.DOTALL
)
BLACKBOARD = re.compile(
    r"(?P<lead>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
CANVAS = re.compile(
    r"(?P<name>[\w\x80-\U0010ffff]+?)_(?P<late>LATE_|late_)?(?P<number>[1-9]\d*)_"
    r"(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<typed>text\.html|link\.html))"
)
CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_\w+_\d+_.+")
NAME_AND_DATE = re.compile(r"[^\W_]+_20\d\d_\d\d?_")
COPY_NUMBER = re.compile(r"( ?\(\d+\)|-\d|-Copy\d+| - Copy| copy( \d+)?)$")
NOBODYS_NAME = re.compile(r"(untitled|notebook|submission|assignment|homework)\d*", re.IGNORECASE)
PLAIN_FILES = "plain files"


@dataclass(frozen=True)
class Match:
    upload: Upload
    student: Student
    source: str
    attempt: str
    """The same for files that were handed in together."""
    file: str
    """Its path, which may start with folders that wrap the whole attempt."""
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

    def __init__(
        self,
        known: Roster,
        is_roster: bool,
        assignment: str,
        uploads: Sequence[Upload],
        course: Sequence[Assignment],
    ):
        """`course` is all of the course's assignments."""
        self._others = [each.id for each in course if each.id != assignment]
        notebooks = (path for each in course if each.id == assignment for path in each.notebooks)
        self._notebooks = [path.stem for path in notebooks]
        self._known, self._is_roster, self._assignment = known, is_roster, assignment
        works = [upload for upload in uploads if is_work(upload.parts[-1]) and not upload.escapes]
        self._wrappers = len(os.path.commonprefix([work.parts[:-1] for work in works]))
        self._works: dict[tuple[str, ...], list[Upload]] = defaultdict(list)
        for work in works:
            self._works[work.parts[:-1]].append(work)
        self._has_one_work = len(works) == 1
        self._stems = {self._stem(upload).casefold() for upload in uploads}
        self._introduced: dict[str, Student] = {}
        self._owners: dict[tuple[str, ...], Match | None] = {}

    def match(self, upload: Upload) -> Match:
        if upload.escapes:
            raise Unusable("its path points outside the download")
        if not is_work(upload.parts[-1]):
            for depth in range(1, len(upload.parts)):
                if owner := self._owner(upload.parts[:depth]):
                    return replace(owner, upload=upload, file=upload.path)
        try:
            match = self._by_name(upload)
        except Unusable as reason:
            if upload.unsure_name:
                raise Unusable(f"{reason}; {UNSURE_NAMES}") from reason
            raise
        is_new = match.student.id.casefold() in self._introduced
        if upload.unsure_name and is_new and not match.student.id.isascii():
            raise Unusable(f"{UNSURE_NAMES}, or give a roster")
        return match

    def match_as(self, upload: Upload, student: Student) -> Match:
        """The file as this student's. Its name gives the rest, but its number may be a group's."""
        for depth in range(len(upload.parts)):
            path = "/".join(upload.parts[depth:])
            if found := MOODLE.fullmatch(path):
                account = student.participant
                return Match(upload, student, "Moodle", "", found["file"], account=account)
            if found := BLACKBOARD.fullmatch(path):
                return _from_blackboard(upload, found, student)
            if (found := CANVAS.fullmatch(path)) and not NAME_AND_DATE.match(path):
                return _from_canvas(upload, found, student, student.lms_id)
            if found := CANVAS_ANONYMOUS.fullmatch(path):
                return Match(
                    upload, student, "Canvas", "", path, bool(found[1]), None, student.lms_id
                )
        return Match(upload, student, PLAIN_FILES, upload.path, upload.path)

    def with_id(self, text: str) -> list[Student]:
        return [student for student in self._known.with_id(text) if student.id == text]

    def _owner(self, folder: tuple[str, ...]) -> Match | None:
        """The match of the notebook in `folder`, if that is one student's own folder."""
        if folder not in self._owners:
            try:
                matches = [self.match(work) for work in self._works.get(folder, ())]
            except Unusable:
                matches = []
            own = all(m.source == PLAIN_FILES and not _is_loose(m) for m in matches)
            alone = len({match.student for match in matches}) == 1
            self._owners[folder] = matches[0] if own and alone else None
        return self._owners[folder]

    def _by_name(self, upload: Upload) -> Match:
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
        _refuse_other_names(name, students)
        if not students and self._is_roster:
            students = {student for student in self._known.with_name(name) if not student.lms_id}
        student = self._one(students, Student(number, last_name=name, lms_id=number))
        return _from_canvas(upload, found, student, number)

    def _moodle(self, upload: Upload, found: re.Match[str]) -> Match:
        name, number = found["name"], found["number"]
        hidden = name == "Participant"
        new_id = anonymous_id(number) if hidden else id_from_name(name)
        students = self._known.with_participant(number)
        if students and not hidden:
            if self._known.is_blind:
                raise Unusable(
                    f"it is named for {name}, which may be a group, and the worksheet hides names; "
                    "download the submissions and the worksheet together"
                )
            _refuse_other_names(name, students)
        if not students:
            named = self._known.with_name(name) or self._known.with_id(new_id)
            students = {student for student in named if not student.participant}
            if named and not students:
                raise Unusable(
                    f"the worksheet gives {name} another number than {number}, so it may be "
                    "another assignment's; give this one's worksheet to --roster"
                )
        student = self._one(students, Student(new_id, last_name=name))
        return Match(upload, student, "Moodle", "", found["file"], account=number)

    def _blackboard(self, upload: Upload, found: re.Match[str]) -> Match:
        # The assignment's title and the username may both hold underscores. The longest id wins.
        words = found["lead"].split("_")
        endings = ["_".join(words[start:]) for start in range(1, len(words))]
        students = next(filter(None, map(self._known.with_id, endings)), set())
        if len(endings) > 1 and not students and not self._is_roster:
            raise Unusable("underscores hide where the username starts; give a roster")
        return _from_blackboard(upload, found, self._one(students, Student(words[-1])))

    def _plain(self, upload: Upload) -> Match:
        """The student is named by the file, or by a folder above it."""
        stem, name = self._stem(upload), upload.parts[-1]
        folders = [part for part in upload.parts[:-1] if part != self._assignment]
        unshared = [part for part in upload.parts[self._wrappers : -1] if part != self._assignment]
        for other in self._others:
            if other in (*unshared, stem):
                raise Unusable(f"it is named for {other}")

        in_folder = set().union(*map(self._called, folders))
        has_own_folder = bool(in_folder or unshared)
        if not (in_folder or is_work(name) or (unshared and not self._is_roster)):
            raise Unusable("it is not a notebook")
        certain = self._is_roster or has_own_folder
        uncopied = COPY_NUMBER.sub("", stem) if certain else self._without_roster(stem)
        students = in_folder | (self._called(stem) or self._called(uncopied))
        names = [*unshared, "" if NOBODYS_NAME.fullmatch(uncopied) else uncopied, *folders[-1:]]
        new_id = next(filter(None, names), "")
        newcomer = Student(new_id if USABLE_ID.fullmatch(new_id) else id_from_name(new_id))
        student = self._one(students, newcomer)
        named_by_folder = self._has_one_work and not names[len(unshared)] and bool(folders)
        attempt = self._attempt(upload) if has_own_folder or named_by_folder else upload.path
        if attempt == upload.path and len(self._notebooks) > 1:
            attempt = f"{'/'.join(upload.parts[:-1])}/"  # Its other notebooks lie beside it.
        return Match(upload, student, PLAIN_FILES, attempt, upload.path)

    def _attempt(self, upload: Upload) -> str:
        """The outermost of the student's folders that holds a notebook, and is above the file."""
        folders = upload.parts[:-1]
        named = (depth for depth, name in enumerate(folders) if self._called(name))
        depths = range(next(named, self._wrappers) + 1, len(folders))
        return "/".join(next((folders[:d] for d in depths if folders[:d] in self._works), folders))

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
        for name in sorted({self._assignment, *self._notebooks}, key=len, reverse=True):
            if COPY_NUMBER.sub("", stem) == name:
                return ""
            stem = re.sub(rf"[-_ ]*(?<![^\W_]){re.escape(name)}(?![^\W_])", "", stem)
        return stem.strip("-_ ")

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


def _from_canvas(upload: Upload, found: re.Match[str], student: Student, account: str) -> Match:
    file, serial = found["file"] or found["typed"], int(found["attachment"] or 0)
    return Match(upload, student, "Canvas", "", file, bool(found["late"]), None, account, serial)


def _from_blackboard(upload: Upload, found: re.Match[str], student: Student) -> Match:
    try:
        submitted = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
    except ValueError as error:
        raise Unusable(f"{found['time']} is not a time") from error
    file = found["file"] or "blackboard.txt"
    return Match(upload, student, "Blackboard", found["time"], file, submitted=submitted)


def _is_loose(match: Match) -> bool:
    """Whether the file lies among other students', and not in a folder of its own."""
    return match.attempt == match.upload.path or match.attempt.endswith("/")


def is_work(name: str) -> bool:
    """Whether the file is a notebook, or a zip that may hold one."""
    return bool(NOTEBOOK_ENDING.search(name)) or name.lower().endswith(".zip")


def _refuse_other_names(name: str, students: set[Student]) -> None:
    """A group's work carries the group's name, beside a number that may be any student's."""
    for student in students:
        if student.name and not could_be(name, student.name):
            raise Unusable(
                f"it is named for {name}, but its number is that of {student.name} ({student.id}). "
                "It may be a group's. If the student's name has changed, take it in again with a "
                "roster that spells it as the site does"
            )
