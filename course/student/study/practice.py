"""Endless by-hand questions, judged by the exercises' own logic."""

import html
from collections.abc import Sequence

import ipywidgets as widgets
import numpy as np
from IPython.display import display

from course.catalogue import all_drills
from course.checking import Drill
from course.errors import CourseError
from course.labs.kit.controls import button
from course.student.study.controls import note_review, say, show_tool, text
from course.student.study.replies import reply_to
from course.student.work_folder.contents import contents_of
from course.student.work_folder.progress_file import enclosing_work_folder
from course.support import markup

# The kernel cannot tell Enter from leaving the box, so the browser turns Enter into a click.
ENTER_CHECKS = """
if (!window.courseEnterChecks) {
  window.courseEnterChecks = true;
  window.addEventListener('keydown', ({key, isComposing, target}) => {
    const row = target.closest?.('.course-answer');
    if (row && key === 'Enter' && !isComposing && target.matches('input')) {
      target.dispatchEvent(new Event('change', {bubbles: true}));
      row.querySelector('button').click();
    }
  }, true);
}
"""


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
    show_tool(panel.widget, "Run this cell to practise.")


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
        entry = [self.answer, button("Check", self.mark), button("Next question", self.ask)]
        row = widgets.Box(entry, layout={"flex_flow": "row wrap"})
        row.add_class("course-answer")
        note = widgets.HTML(
            f'<style onload="{html.escape(ENTER_CHECKS)}"></style><span style="opacity:.75">'
            "An answer counts only when you press Enter or Check, and is not saved.</span>"
        )
        self.widget = widgets.VBox([self.topic, self.question, row, note, self.reply])
        self.ask()

    def ask(self) -> None:
        self.problem = self.topic.value.draw(self._rng)
        self._counted = False
        self.question.value = text(self.problem.question).value
        self.answer.value = self.reply.value = ""

    def mark(self) -> None:
        reply, when = reply_to(self.problem, self.answer.value), ""
        # The working is on show after an attempt, so later tries at this question prove nothing.
        if reply.is_right is not None and not self._counted:
            self._counted = True
            when = note_review(f"drill:{self.topic.value.id}", reply.is_right)
        say(self.reply, f"{reply.text}\n\n{when}".strip(), reply.colour)
