"""Who is in the class: a plain list, a Canvas or Blackboard gradebook, or a Moodle worksheet."""

import contextlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.api import Student as EnrolledStudent

from course.errors import CourseError
from course.support.tables import Row, Table, plain_key, read_table

EMAIL_COLUMNS = ("email", "email address")
ID_COLUMNS = ("username", "SIS Login ID", "id", "student id", "user id", "student number")
OTHER_ID_COLUMNS = ("SIS User ID", "ID number", "login", *EMAIL_COLUMNS)
FIRST_NAME_COLUMNS = ("first name", "given name", "forename")
LAST_NAME_COLUMNS = ("last name", "surname", "family name")
FULL_NAME_COLUMNS = ("full name", "name", "student name", "student")
CANVAS_NON_STUDENTS = ("", "Points Possible", "Student, Test")
MOODLE_TIME_FORMATS = ("%A, %d %B %Y, %I:%M %p", "%A, %d %B %Y, %H:%M", "%A, %B %d, %Y, %I:%M %p")

# An id names a folder, and nbgrader puts it unescaped into glob patterns, addresses and scripts.
USABLE_ID = re.compile(r"\w([\w.@+-]{0,98}\w)?")


@dataclass(frozen=True)
class Student:
    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_id: str = ""
    """The number by which Canvas knows the student."""
    other_ids: tuple[str, ...] = ()
    participant: str = ""
    """The number by which Moodle knows the student. It differs from one assignment to the next."""
    late: bool = False
    submitted: datetime | None = None

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (self.last_name, self.first_name)))

    @property
    def ids(self) -> set[str]:
        return {text.casefold() for text in (self.id, self.email, *self.other_ids) if text}


class Roster:
    def __init__(self, students: Iterable[Student], out_of: float | None = None) -> None:
        self.students = list(students)
        self.out_of = out_of
        """The assignment's maximum in Moodle, if the roster is its worksheet."""
        self._index: dict[tuple[str, str], set[Student]] = defaultdict(set)
        for student in self.students:
            first, last = student.first_name, student.last_name
            keys = [("id", text) for text in student.ids]
            keys += [("name", plain_key(first + last)), ("name", plain_key(last + first))]
            keys += [("lms", student.lms_id), ("participant", student.participant)]
            for key in keys:
                if key[1]:
                    self._index[key].add(student)

    def with_id(self, text: str) -> set[Student]:
        return self._find("id", text.casefold())

    def with_name(self, text: str) -> set[Student]:
        return self._find("name", plain_key(text))

    def with_lms_id(self, number: str) -> set[Student]:
        return self._find("lms", number)

    def with_participant(self, number: str) -> set[Student]:
        return self._find("participant", number)

    def _find(self, kind: str, key: str) -> set[Student]:
        return set(self._index.get((kind, key), ()))


def read_roster(path: Path) -> Roster:
    names = (*FIRST_NAME_COLUMNS, *LAST_NAME_COLUMNS, *FULL_NAME_COLUMNS)
    table = read_table(path, optional=(*ID_COLUMNS, *OTHER_ID_COLUMNS, *names))
    if not any(map(table.has, (*ID_COLUMNS, *OTHER_ID_COLUMNS))):
        raise CourseError(
            f"{path.name} needs a column called id, username or email. "
            f"Its columns seem to be: {', '.join(table.headings)[:200]}."
        )
    canvas = table.has("ID") and table.has("Section") and table.has("SIS Login ID")
    canvas |= [plain_key(heading) for heading in table.headings[:3]] == ["student", "id", "section"]
    found: dict[str, tuple[int, Student]] = {}
    for row in table.rows:
        if canvas and (row["Student"] or row["LastName"]) in CANVAS_NON_STUDENTS:
            continue
        student = _student(table, row, canvas)
        number, earlier = found.setdefault(student.id.casefold(), (row.number, student))
        if earlier != student:
            raise CourseError(
                f"{path.name}, rows {number} and {row.number}: two students have the id "
                f"{student.id!r}. Correct or remove one."
            )
    if not found:
        raise CourseError(f"{path.name} lists no students.")
    return Roster((student for _, student in found.values()), _moodle_maximum(table))


def gradebook_roster(gradebook: Gradebook) -> Roster:
    return Roster(map(as_student, gradebook.students))


def as_student(enrolled: EnrolledStudent) -> Student:
    details = (enrolled.first_name, enrolled.last_name, enrolled.email, enrolled.lms_user_id)
    first_name, last_name, email, lms_id = (detail or "" for detail in details)
    return Student(enrolled.id, first_name, last_name, email, lms_id)


def under_existing_ids(roster: Roster, enrolled: Roster) -> Roster:
    """Students who were graded before the roster came keep their ids, and so their marks."""
    namesakes = Counter(id_from_name(f"{s.first_name} {s.last_name}") for s in roster.students)
    taken = {student.id.casefold() for student in roster.students}

    def settled(student: Student) -> Student:
        same = {s for s in enrolled.with_id(student.id) if s.id.casefold() == student.id.casefold()}
        if not same:
            same = enrolled.with_lms_id(student.lms_id).union(*map(enrolled.with_id, student.ids))
            from_name = id_from_name(f"{student.first_name} {student.last_name}")
            if not same and namesakes[from_name] == 1:
                same = {s for s in enrolled.with_id(from_name) if not s.email}
            same = {s for s in same if s.id.casefold() not in taken}
        if len(same) != 1:
            return student
        known = same.pop()
        taken.add(known.id.casefold())
        return replace(
            student,
            id=known.id,
            lms_id=student.lms_id or known.lms_id,
            other_ids=(student.id, *student.other_ids),
        )

    return Roster(map(settled, roster.students), roster.out_of)


def enrol(gradebook: Gradebook, students: Iterable[Student]) -> None:
    """Add or update students. A detail that is blank here never erases one that is known."""
    known = {student.id: student for student in gradebook.students}
    for student in students:
        entry = known.setdefault(student.id, EnrolledStudent(id=student.id))
        entry.first_name = student.first_name or entry.first_name
        entry.last_name = student.last_name or entry.last_name
        entry.email = student.email or entry.email
        entry.lms_user_id = student.lms_id or entry.lms_user_id
        gradebook.db.add(entry)
    gradebook.db.commit()


def id_from_name(name: str) -> str:
    return "-".join(re.findall(r"\w+", unicodedata.normalize("NFC", name).casefold()))


def _student(table: Table, row: Row, canvas: bool) -> Student:
    def first_of(columns: Iterable[str]) -> str:
        return next(filter(None, (row[column] for column in columns)), "")

    ids = [_whole(row[column]) for column in (*ID_COLUMNS, *OTHER_ID_COLUMNS) if row[column]]
    place = f"{table.name}, row {row.number}"
    if not ids:
        raise CourseError(f"{place}: the student has no id. Give one, or remove the row.")
    if any(re.fullmatch(r"\d[.,]\d+E\+\d+", text, re.IGNORECASE) for text in ids):
        raise CourseError(
            f"{place}: a spreadsheet has rounded the id, as in 1.23E+11, and its digits are lost. "
            "Download the roster again, or format that column as text."
        )
    student_id = ids[0].replace("'", "").replace("’", "")
    if not USABLE_ID.fullmatch(student_id):
        raise CourseError(
            f"{place}: {ids[0]!r} cannot be an id. Use letters and digits, with . @ + - _ between."
        )
    first, last = first_of(FIRST_NAME_COLUMNS), first_of(LAST_NAME_COLUMNS)
    if not first and not last:
        last = first_of(FULL_NAME_COLUMNS)
        if ", " in last:
            last, first = last.rsplit(", ", 1)
    participant = re.fullmatch(r"Participant\s*(\d+)", row["Identifier"])
    return Student(
        student_id,
        first,
        last,
        first_of(EMAIL_COLUMNS),
        lms_id=_whole(row["ID" if canvas else "lms_user_id"]),
        other_ids=tuple(ids),
        participant=participant[1] if participant else "",
        late=bool(participant and re.search(r"\blate\b", row["Status"])),
        submitted=_moodle_time(row["Last modified (submission)"]),
    )


def _whole(text: str) -> str:
    """A tool that takes ids for numbers writes 101 as 101.0."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text)


def _moodle_time(text: str) -> datetime | None:
    """Only Moodle's own spelled-out forms: a spreadsheet's 01/02/2027 could be either month."""
    for form in MOODLE_TIME_FORMATS:
        with contextlib.suppress(ValueError):
            return datetime.strptime(text, form)
    return None


def _moodle_maximum(table: Table) -> float | None:
    text = next(filter(None, (row["Maximum Grade"] for row in table.rows)), "")
    if text and not re.fullmatch(r"\d+([.,]\d+)?", text):
        raise CourseError(f"{table.name}: the Maximum Grade, {text!r}, is not a number.")
    return float(text.replace(",", ".")) if text else None
