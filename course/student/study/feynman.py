"""The lab that ends each module: explain the idea simply, and find where the explanation fails."""

import html
from datetime import date
from typing import Any

import ipywidgets as widgets

from course.assignments import RELEASE, choose_assignment
from course.catalogue import reflection_of
from course.errors import CourseError
from course.labs.kit.controls import steps
from course.lesson import Experiment
from course.student.study.controls import reveal_after, say, show_tool, text, writing_box
from course.student.study.schedule import reschedule
from course.student.work_folder.contents import assignments_at_hand
from course.student.work_folder.progress_file import (
    changing_progress,
    enclosing_work_folder,
    read_progress,
)
from course.support import markup


def feynman(assignment: str) -> None:
    """Open a module's Feynman lab. What you write is kept in your progress file."""
    advice = "Run this cell to open the Feynman lab, with what you have written in it."
    show_tool(FeynmanPanel(assignment).widget, advice)


class FeynmanPanel:
    def __init__(self, name: str) -> None:
        assignment = choose_assignment(str(name), assignments_at_hand(), RELEASE)
        if (about := reflection_of(assignment)) is None:
            raise CourseError(f"{assignment.id} has no Feynman lab: no lesson gives a reflection.")
        self._assignment_id = assignment.id
        self._folder = enclosing_work_folder()
        self._saved = read_progress(self._folder).notes
        self.boxes: dict[str, widgets.Textarea] = {}
        self.states: dict[str, widgets.HTML] = {}
        rows = [
            text("What you write is saved as you type, once the line below its box says so."),
            *self._step("sentence", "Say it in one sentence", about.idea, about.sentence),
            *self._step(
                "teach-back",
                "Teach it back",
                "Scroll the lesson out of sight and explain it aloud for two minutes, to someone "
                "who knows no maths. Define each term, work one small example and name one "
                "limitation. Note your example and your limitation here.",
                f"An example: {about.example}\nA limitation: {about.limitation}",
            ),
            *self._step("self-check", "Answer before you look", about.question, about.answer),
            *self._step(
                "gap",
                "Write down the gap",
                "Where exactly did you stumble or hide behind a term? Name the section, then go "
                "back and rework its example.",
            ),
            *self._step(
                "simpler",
                "Say it again, more simply",
                "From memory, and in fewer words. Review will ask you once more tomorrow.",
            ),
            *self._experiment(about.experiment),
        ]
        self.widget = widgets.VBox(rows)

    def _step(self, key: str, title: str, task: str, model: str = "") -> list[widgets.Widget]:
        heading = _heading(len(self.boxes) + 1, title)
        box, state = self._box(key, title)
        comparison = reveal_after(box, "Compare with ours", lambda: model) if model else []
        return [heading, text(task), box, state, *comparison]

    def _box(self, key: str, label: str) -> tuple[widgets.Textarea, widgets.HTML]:
        """A box that saves itself, and a line that says how much of it is saved."""
        note, state = f"{self._assignment_id}:{key}", widgets.HTML()
        box = self.boxes[key] = writing_box(label, self._saved.get(note, ""))
        self.states[key] = state

        def save(change: Any) -> None:
            try:
                self._save(note, change.new)
            except (CourseError, OSError) as error:
                say(state, f"Not saved, so copy it into a text cell. {error}", markup.ORANGE)
            else:
                state.value = _saved_up_to(change.new)

        state.value = _saved_up_to(box.value)
        box.observe(save, "value")
        return box, state

    def _experiment(self, experiment: Experiment) -> list[widgets.Widget]:
        self.number = steps(experiment.label, experiment.values, experiment.values[0])
        heading = _heading(len(self.boxes) + 1, "Change one number")
        guess, state = self._box("prediction", "Your prediction, and why")
        show, result = reveal_after(guess, "Check", lambda: experiment.outcome(self.number.value))

        def start_afresh(_change: Any) -> None:
            result.value = ""

        self.number.observe(start_afresh, "value")
        task = (
            f"{experiment.outcome(experiment.values[0])}\n"
            "Move the slider, and predict what that sentence becomes."
        )
        return [heading, text(task), self.number, guess, state, show, result]

    def _save(self, note: str, written: str) -> None:
        if self._folder is None:
            raise CourseError("This notebook is not in a work folder, where such notes are kept.")
        with changing_progress(self._folder) as progress:
            progress.notes[note] = written
            recall = f"recall:{self._assignment_id}"
            if recall not in progress.reviews:
                reschedule(progress, recall, False, date.today())


def _heading(number: int, title: str) -> widgets.Widget:
    return widgets.HTML(
        f'<b style="display:block;margin-top:10px">{number}. {markup.to_html(title)}</b>'
    )


def _saved_up_to(written: str) -> str:
    """It quotes the last words, so it stays true while a busy kernel has yet to see newer ones."""
    words = written.split()
    ending = f"{'… ' * (len(words) > 4)}{' '.join(words[-4:])}"
    line = f"✓ Saved up to “{html.escape(ending)}”" if words else "Nothing saved yet"
    return f'<span class="mathjax_ignore" style="opacity:.75">{line}</span>'
