"""A student's feedback: one page that needs no other file, and gives away no test or solution."""

from dataclasses import dataclass, field
from typing import Any

import nbformat
from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from nbgrader.coursedir import CourseDirectory

from course.checking.result import Result
from course.grading.intake.roster import as_student
from course.grading.marks.gradebook import open_gradebook
from course.grading.marks.marksheet import Entry, Mark, Marksheet
from course.grading.nbgrader.exchange import address_feedback
from course.grading.pages.rendering import render


@dataclass
class Section:
    """The answers that lead up to one mark."""

    mark: Mark | None = None
    answers: list[NotebookNode] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)

    @property
    def diagnosis(self) -> Result | None:
        return self.mark.result.for_feedback() if self.mark and self.mark.result else None


def write_feedback(coursedir: CourseDirectory, sheet: Marksheet, entry: Entry) -> str:
    """Leave the page in `feedback/<student>/<assignment>/`, with nothing secret beside it."""
    name = entry.student.id
    graded = sheet.folder(coursedir.autograded_directory, name) / f"{sheet.assignment}.ipynb"
    cells = nbformat.read(graded, as_version=4).cells if entry.marks and graded.exists() else []
    page = render("feedback.html", title=sheet.title, entry=entry, sections=_sections(cells, entry))

    folder = sheet.folder(coursedir.feedback_directory, name)
    folder.mkdir(parents=True, exist_ok=True)
    # nbgrader copies here every file from `autograded/`, with the instructor's notes among them.
    for copied in graded.parent.glob("*"):
        (folder / copied.name).unlink(missing_ok=True)
    (folder / f"{sheet.assignment}.html").write_text(page, encoding="utf-8")
    handed_in = sheet.folder(coursedir.submitted_directory, name)
    address_feedback(coursedir, folder / f"{sheet.assignment}.html", handed_in)
    return page


class FeedbackExporter(Exporter):
    """Gives `nbgrader generate_feedback`, and Formgrader's button, the same page."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.file_extension = ".html"

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        coursedir, names = self.parent.coursedir, resources["nbgrader"]  # type: ignore[union-attr]
        with open_gradebook(coursedir) as gradebook:
            sheet = Marksheet(coursedir, gradebook, names["assignment"])
            entry = sheet.entry(as_student(gradebook.find_student(names["student"])))
        return write_feedback(coursedir, sheet, entry), {**resources, "output_extension": ".html"}


def _sections(cells: list[NotebookNode], entry: Entry) -> list[Section]:
    """Only answer cells are shown. The others may hold a hidden test or a mark scheme."""
    marks = {mark.id: mark for mark in entry.marks}
    sections = [Section()]
    for cell in cells:
        role = cell.metadata.get("nbgrader", {})
        cell_id, section = role.get("grade_id"), sections[-1]
        if role.get("solution"):
            section.answers.append(cell)
        if cell_id in entry.comments:
            section.comments.append(entry.comments[cell_id])
        if cell_id in marks:
            section.mark = marks.pop(cell_id)
            sections.append(Section())
    sections += map(Section, marks.values())
    return [section for section in sections if section.mark or section.answers or section.comments]
