"""A course folder that takes in downloads, with nothing graded."""

from zoneinfo import ZoneInfo

from nbgrader.coursedir import CourseDirectory

from course.grading.folder.gradebook import open_gradebook
from course.grading.intake import take_in
from course.grading.intake.hand_ins import hand_ins
from course.grading.intake.records import Records
from tests.grading.downloads import MONDAY, write_roster, write_zip
from tests.notebooks import SOURCE

LAB = "01-neuron"
NEW_YORK = ZoneInfo("America/New_York")


class Desk:
    def __init__(self, folder):
        self.outside, self.root = folder, folder / "course"
        self.root.mkdir()
        self.coursedir = CourseDirectory(root=str(self.root), source_directory=str(SOURCE))

    @property
    def records(self):
        return Records(self.root, LAB)

    def take(self, files, roster=None, dated=MONDAY, assignment=LAB, zone=NEW_YORK):
        if isinstance(files, dict):
            files = write_zip(self.outside / "download.zip", files, dated)
        roster = roster and write_roster(self.outside, roster)
        return take_in(self.coursedir, assignment, files, roster, zone)

    def folder(self, student, assignment=LAB):
        return self.root / "submitted" / student / assignment

    def put(self, folder, files):
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")

    def files(self, student):
        folder = self.folder(student)
        paths = (path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}

    def work(self, assignment=LAB):
        found = self.root.glob(f"submitted/*/{assignment}/*.ipynb")
        work = [(path.parent.parent.name, path.read_text(encoding="utf-8")) for path in found]
        assert len(work) == len(dict(work)), "a student has two notebooks"
        return dict(work)

    def stamp(self, student):
        return (self.folder(student) / "timestamp.txt").read_text("utf-8")

    def kept(self, folder):
        paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".json")
        return sorted(path.read_text("utf-8") for path in paths)

    def hand_ins(self, student, assignment=LAB):
        return hand_ins(Records(self.root, assignment), student, self.folder(student, assignment))

    def last(self, student, assignment=LAB):
        return self.hand_ins(student, assignment)[-1]

    def attempts(self, student):
        """The text of each attempt's notebook, oldest first."""
        return [next(h.folder.glob("*.ipynb")).read_text("utf-8") for h in self.hand_ins(student)]

    def roster(self, assignment=LAB):
        with open_gradebook(self.coursedir) as gradebook:
            return Records(self.root, assignment).roster(gradebook)

    def class_list(self, assignment=LAB):
        return sorted(student.id for student in self.roster(assignment).students)
