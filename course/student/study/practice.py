"""Endless by-hand questions, judged by the exercises' own logic."""

import ast
from collections.abc import Sequence

import ipywidgets as widgets
import numpy as np
from IPython.display import display

from course.catalogue import all_drills
from course.checking import Drill, Wrong
from course.errors import CourseError
from course.labs.kit.controls import button
from course.labs.kit.live import show_live
from course.student.study.controls import say, text
from course.student.study.schedule import record_review
from course.student.work_folder.contents import contents_of
from course.student.work_folder.progress_file import enclosing_work_folder
from course.support import markup

# Slips of form, not of understanding: the student may type the answer again at no cost.
UNREADABLE = {
    "comma-in-number",
    "not-an-option",
    "not-numeric",
    "not-one-number",
    "too-few-decimals",
    "wrong-length",
}
# The notebook's advice about quotes does not apply in a text box.
FORMS = {
    "not-an-option": "Type the letter of one option.",
    "not-numeric": "Type the result itself, in digits, with commas between several numbers.",
}


def practice(topic: str | None = None) -> None:
    """Practise with fresh numbers. Choose the topic from the menu, or name it here."""
    folder = enclosing_work_folder()
    drills = contents_of(folder).drills if folder else all_drills()
    if not drills:
        display(markup.note_bundle("None of your assignments has a drill to practise."), raw=True)
        return
    if topic is not None and topic not in drills:
        raise CourseError(f"There is no topic called {topic!r}. Choose from: {', '.join(drills)}.")
    panel = PracticePanel(list(drills.values()), np.random.default_rng())
    if topic is not None:
        panel.topic.value = drills[topic]
    show_live(panel.widget, "Run this cell to practise.")


class PracticePanel:
    def __init__(self, drills: Sequence[Drill], rng: np.random.Generator) -> None:
        self._rng = rng
        self.topic = widgets.Dropdown(
            description="Topic",
            options=[(drill.title, drill) for drill in drills],
            layout={"width": "max-content", "max_width": "98%"},
        )
        self.answer = widgets.Text(description="Your answer", continuous_update=False)
        self.question, self.reply = widgets.HTML(), widgets.HTML()
        self.topic.observe(lambda _change: self.ask(), "value")
        self.answer.observe(lambda change: self.mark() if change.new else None, "value")
        entry = [self.answer, button("Check", self.mark), button("Next question", self.ask)]
        row = widgets.Box(entry, layout={"flex_flow": "row wrap"})
        self.widget = widgets.VBox([self.topic, self.question, row, self.reply])
        self.ask()

    def ask(self) -> None:
        self.problem = self.topic.value.draw(self._rng)
        self._counted = False
        self.question.value = text(self.problem.question).value
        self.answer.value = self.reply.value = ""

    def mark(self) -> None:
        verdict, right = "✓ Right.", True
        try:
            self.problem.judge(_as_typed(self.answer.value))
        except Wrong as wrong:
            if wrong.mistake in UNREADABLE:
                form = FORMS.get(wrong.mistake, wrong.likely)
                say(self.reply, f"Try again. {form}", markup.ORANGE)
                return
            verdict, right = f"✗ Not right. {wrong.likely}", False
        working = f"{verdict}\n\nWorking: {self.problem.working}"
        say(self.reply, working, markup.GREEN if right else markup.RED)
        # The working is on show now, so later tries at this question prove nothing.
        if not self._counted:
            self._counted = True
            record_review(f"drill:{self.topic.value.id}", right)


def _as_typed(entry: str) -> object:
    """Read numbers and tuples as Python would, and leave anything else as text."""
    try:
        return ast.literal_eval(entry.strip())
    except (ValueError, SyntaxError):
        return entry
