"""A student's feedback: one page that needs no other file, and gives away no test or solution.

The exception is the right letter to a question that a class's copy has answered.
"""

import secrets
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from course.cells import Cell, is_answer, load_notebook, name_of, role_of
from course.checking.result import Result
from course.execution.notebooks.own_copy import copy_of, prompt_of
from course.execution.notebooks.template import Template
from course.grading.folder.submission import SECRET_FILE, TIMESTAMP_FILE
from course.grading.marks.marksheet import Marksheet
from course.grading.marks.scheme import cell_key
from course.grading.marks.totals import Entry, Mark
from course.grading.pages.made_from import is_made_from, marks_digest
from course.grading.pages.rendering import render
from course.support.files import write_atomically


@dataclass
class Section:
    """The answers that lead up to one mark."""

    mark: Mark | None = None
    answers: list[Cell] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    prompt: list[Cell] = field(default_factory=list)
    """The question, where the student had their own form of it."""
    letters: list[str] = field(default_factory=list)
    """What there is to say of each letter that they chose."""

    @property
    def diagnosis(self) -> Result | None:
        if not (self.mark and self.mark.result):
            return None
        result = self.mark.result.for_feedback()
        is_said = any(result.likely in line for line in self.letters)
        return replace(result, likely="") if is_said else result


def feedback_file(sheet: Marksheet, student: str) -> Path:
    return sheet.folder(sheet.coursedir.feedback_directory, student) / f"{sheet.assignment}.html"


def write_feedback(sheet: Marksheet, entry: Entry) -> None:
    """Bring the student's page in `feedback/` up to date, if any of their work has been graded."""
    coursedir, student = sheet.coursedir, entry.student.id
    folder = sheet.folder(coursedir.autograded_directory, student)
    graded = [folder / f"{notebook}.ipynb" for notebook in sheet.scheme.templates]
    if not any(path.exists() for path in graded):
        return
    path = feedback_file(sheet, student)
    made_from = marks_digest(sheet, [entry])
    if not is_made_from(path, made_from):
        sections = [
            each for file in graded if entry.marks for each in _sections(file, entry, sheet)
        ]
        values = {"title": sheet.title, "entry": entry, "made_from": made_from}
        values["has_checks"] = bool(sheet.scheme.setting.exercises)
        write_atomically(path, render("feedback.html", sections=sections, **values).encode())
    _address(coursedir, path, sheet.folder(coursedir.submitted_directory, student))


def _address(coursedir: CourseDirectory, page: Path, handed_in: Path) -> None:
    """Put beside a feedback page the files by which `nbgrader release_feedback` finds its author.

    `handed_in` is the folder of the student's newest attempt.
    """
    for name in (TIMESTAMP_FILE, SECRET_FILE):
        original, copy = handed_in / name, page.with_name(name)
        is_given = original.is_file() and not original.is_symlink()
        if is_given and copy.is_file() and copy.read_bytes() == original.read_bytes():
            continue
        copy.unlink(missing_ok=True)
        if is_given:
            shutil.copyfile(original, copy)
        elif coursedir.course_id:
            # Without both, one student who handed in by email stops the release for the rest.
            copy.write_text("" if name == TIMESTAMP_FILE else secrets.token_hex(32), "utf-8")


def _sections(graded: Path, entry: Entry, sheet: Marksheet) -> list[Section]:
    """Only answers and questions are shown. Other cells may hold a hidden test or a mark scheme."""
    notebook, cells = graded.stem, load_notebook(graded)["cells"]
    marks = {mark.key: mark for mark in entry.marks if mark.notebook == notebook}
    template = sheet.scheme.templates[notebook].for_copy(copy_of(cells))
    sections = [Section()]
    for cell in filter(role_of, cells):
        key, section = cell_key(notebook, name_of(cell)), sections[-1]
        if is_answer(cell):
            section.answers.append(cell)
        if key in entry.comments:
            section.comments.append(entry.comments[key])
        if key in marks:
            section.mark = marks.pop(key)
            _add_own_questions(section, name_of(cell), template)
            sections.append(Section())
    sections += map(Section, marks.values())
    return [section for section in sections if section.mark or section.answers or section.comments]


def _add_own_questions(section: Section, check: str, template: Template) -> None:
    exercise, result = template.exercises.get(check), section.diagnosis
    if not (template.copy and exercise and exercise.questions and result):
        return
    section.prompt = prompt_of(template.cells[: [*map(name_of, template.cells)].index(check)])
    section.letters = [
        each.explain(result.letters[each.name], template.copy)
        for each in exercise.choices
        if each.name in result.letters
    ]
