"""Formgrader's view of one submission. Its own view runs whatever script a notebook holds."""

import secrets
from typing import Any

from course.grading.marks.hand_marking import saved_values
from course.grading.marks.marking_order import Place, places
from course.grading.marks.marksheet import Marksheet
from course.grading.marks.outcome import Outcome
from course.grading.marks.totals import marks_for
from course.grading.pages import sanitise
from course.grading.pages.marking_cells import cells_to_show
from course.grading.pages.rendering import points, render
from course.support.digests import digest_of


class MarkingView:
    """Where one submission stands, as the page shows it."""

    def __init__(self, sheet: Marksheet, place: Place) -> None:
        self._sheet, self._place, student = sheet, place, place.student
        # First, so that a regrade meanwhile has a mark refused and not attached to unseen work.
        self._stored = stored = sheet.stored(student)[student]
        self._entry = entry = sheet.entry(student)
        self._can_mark = not entry.stale and entry.status != "missing"
        # The entry lists no marks for stale or unreadable work, and the marker needs them.
        outcome = Outcome.read(sheet.folder(sheet.coursedir.autograded_directory, student))
        self._outcome = outcome or Outcome(student, sheet.assignment, "missing")
        self._marks = {mark.key: mark for mark in marks_for(sheet.scheme, self._outcome, stored)}

    def page(self, formgrader_url: str) -> str:
        sheet, place, ledger = self._sheet, self._place, self._stored.ledger
        order, marks = places(sheet, place.notebook), self._marks
        return render(
            "marking.html",
            base=formgrader_url,
            root=sheet.coursedir.root,
            place=place,
            position=f"{order.index(place) + 1} of {len(order)}",
            student=self._entry.student,
            repairs=self._outcome.repairs,
            cells=cells_to_show(sheet, place),
            marks=marks,
            stored=self._stored,
            removed_marks=ledger.shelved_marks,
            removed_comments=[
                each for each in ledger.shelved_comments if each.key not in self._stored.comments
            ],
            state=self.state(),
            nonce=secrets.token_urlsafe(),
        )

    def state(self) -> dict[str, Any]:
        """All that can change while the page is open."""
        entry, stored = self._entry, self._stored
        questions = {
            key: {
                "automatic": "" if mark.excused else points(mark.auto_score),
                "awaiting": mark.awaiting,
                "doubt": mark.doubt,
            }
            for key, mark in self._marks.items()
        }
        return {
            "work": stored.ledger.content if self._can_mark else "",
            "edition": self._edition(),
            "values": {
                f"{field}:{key}": text for (field, key), text in saved_values(stored).items()
            },
            "questions": questions,
            "previews": {
                key: sanitise.markdown(comment.manual_comment or "")
                for key, comment in stored.comments.items()
            },
            "total": total_in_words(entry.total, entry.so_far, entry.out_of),
            "standing": render(
                "standing.html",
                entry=entry,
                flagged=stored.flagged,
                unmarked=[m.id for m in self._marks.values() if m.awaiting and not m.doubt],
                doubts=[m for m in self._marks.values() if m.doubt],
            ),
        }

    def _edition(self) -> str:
        """A digest of what only a reload brings up to date: the work, its results, the prose."""
        template = self._sheet.scheme.templates[self._place.notebook]
        texts = [cell["source"] for cell in (*template.cells, *template.for_marker.values())]
        return digest_of(self._stored.ledger.seal, self._sheet.scheme.items, texts)


def total_in_words(total: float | None, so_far: float | None, out_of: float) -> str:
    if total is not None:
        return f"{points(total)} / {points(out_of)}"
    return (
        "withheld" if so_far is None else f"withheld ({points(so_far)} / {points(out_of)} so far)"
    )
