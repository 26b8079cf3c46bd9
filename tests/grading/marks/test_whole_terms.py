"""Whole terms of random events, played against a model that shares no code with the grader."""

import os
import random
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import pytest

from course.grading.folder.layout import load_course
from course.grading.intake import take_in
from course.grading.marks.marksheet import open_marksheet
from tests.grading.classroom import (
    ASSIGNMENT,
    ESSAY,
    POINTS,
    RELU,
    SIGMOID,
    WRONG,
    Classroom,
    Work,
    source_notebook,
)
from tests.grading.marks.interruptions import STOPS, stopped_at

TERMS, EVENTS = int(os.environ.get("COURSE_TERMS", 4)), 70
START = datetime(2027, 3, 1)
ACTIVE, ABSENT = ("ana", "ben", "cho"), ("dee", "eli", "fay")
QUESTIONS = (RELU, SIGMOID, ESSAY)
WEIGHTS = {
    **{"submit": 5, "grade": 7, "kill": 3, "mark": 9, "flag": 2, "edit_points": 2},
    **{"add_or_drop": 2, "move_due_date": 2, "extend": 2, "change_penalty": 1, "change_roster": 1},
}


@dataclass(eq=False)
class Attempt:
    time: datetime
    had: set
    right: set


@dataclass
class HandMark:
    score: float
    out_of: float
    attempt: Attempt
    disturbed: bool = False
    """Another attempt has counted since, so the grader may ask for it to be confirmed."""


@dataclass
class Student:
    attempts: list = field(default_factory=list)
    marks: dict = field(default_factory=dict)
    comment: str = ""
    flagged: bool = False
    extension: int = 0


class Model:
    def __init__(self):
        self.points = {name: POINTS[name] for name in QUESTIONS}
        self.set, self.roster = set(QUESTIONS), {*ACTIVE, *ABSENT}
        self.due, self.zero_if_late = START + timedelta(days=8), True
        self.students = {name: Student() for name in ACTIVE}

    def forfeits(self, student, attempt):
        return self.zero_if_late and attempt.time > self.due + timedelta(student.extension)

    def counted(self, student):
        safe = [each for each in student.attempts if not self.forfeits(student, each)]
        return (safe or student.attempts or [None])[-1]

    def total(self, student):
        """None if there can be no final mark."""
        attempt, earned, possible = self.counted(student), 0, 0
        if attempt is None or student.flagged:
            return None
        for name in self.set:
            if mark := student.marks.get(name):
                if mark.attempt is not attempt or (mark.score and mark.out_of != self.points[name]):
                    return None
                earned += mark.score
            elif name not in attempt.had:
                continue
            elif name == ESSAY:
                return None
            else:
                earned += self.points[name] * (name in attempt.right)
            possible += self.points[name]
        out_of = sum(self.points[name] for name in self.set)
        return 0 if self.forfeits(student, attempt) else earned * out_of / possible


class Term:
    """Each event happens to both the course folder and the model."""

    def __init__(self, root, seed):
        self.room, self.model, self.random = Classroom(root), Model(), random.Random(seed)
        self.now, self.copies, self.seen = START, [], Counter()
        self.room.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
        self.model.set.remove(added_later := (SIGMOID, ESSAY)[seed % 2])
        self.publish()
        self.model.set.add(added_later)
        self.publish()
        self.room.set_due(self.model.due)
        self.enrol()
        for name in ACTIVE:
            self.submit(name, self.model.students[name])
        self.room.grade()

    def play(self, event):
        name = self.random.choice(ACTIVE)
        print(event, name, getattr(self, event)(name, self.model.students[name]) or "")
        for student in self.model.students.values():
            for mark in student.marks.values():
                mark.disturbed |= mark.attempt is not self.model.counted(student)
        # Reading the marks writes to the gradebook, so some events must follow each other unread.
        if event in ("grade", "mark", "kill") or self.random.random() < 0.5:
            self.check_export(all_graded=event == "grade")

    def check_export(self, all_graded):
        totals = self.room.totals()
        assert totals.keys() == self.model.roster
        assert {totals[name] for name in ABSENT} == {None}
        for name in self.model.roster & {*ACTIVE}:
            student = self.model.students[name]
            expected = self.model.total(student)
            if totals[name] is not None:
                assert expected is not None and totals[name] == pytest.approx(expected, abs=0.006)
                self.seen["final"] += 1
            elif all_graded and not any(mark.disturbed for mark in student.marks.values()):
                assert expected is None, f"{name}'s total of {expected} is withheld for nothing"
        self.check_entries()

    def check_entries(self):
        with open_marksheet(load_course(self.room.root), ASSIGNMENT) as sheet:
            for name, stored in sheet.stored().items():
                student, ledger = self.model.students[name], stored.ledger
                assert stored.flagged == student.flagged
                marks = {**ledger.shelved_marks, **stored.grades}
                for question, mark in student.marks.items():
                    assert marks[f"{ASSIGNMENT}/{question}"].manual_score == mark.score
                comments = [each.manual_comment for each in stored.comments.values()]
                comments += [each.text for each in ledger.shelved_comments]
                assert not student.comment or student.comment in comments

    def publish(self):
        source = source_notebook(without=POINTS.keys() - self.model.set)
        for cell in source.cells:
            if cell.id in self.model.set:
                cell.metadata.nbgrader.points = self.model.points[cell.id]
        self.room.write_source(source)
        self.copies.append((self.room.release(), set(self.model.set)))

    def enrol(self):
        path = self.room.root / "class.csv"
        path.write_text("\n".join(["id", *sorted(self.model.roster)]), encoding="utf-8")
        take_in(load_course(self.room.root), ASSIGNMENT, None, path)

    def submit(self, name, student):
        if name not in self.model.roster:
            return None
        self.now += timedelta(hours=self.random.randint(1, 60))
        released, had = self.random.choice(self.copies)
        work = Work(released).add(f"handed_in = {str(self.now)!r}")
        wrong = {each for each in sorted(had - {ESSAY}) if self.random.random() < 0.4}
        for each in wrong:
            work.answer(each, WRONG[each])
        if ESSAY in had:
            work.change(ESSAY, source=self.random.choice(["One view.", "Another."]))
        assert not self.room.hand_in(name, work, self.now).unmatched
        student.attempts.append(Attempt(self.now, had, had - wrong))
        return student.attempts[-1]

    def grade(self, *_):
        self.room.course("grade", ASSIGNMENT, *["--force"] * (self.random.random() < 0.2))

    def kill(self, *_):
        with stopped_at(self.random.randrange(2, 14), self.random.choice([*STOPS])):
            self.room.grade(force=self.random.random() < 0.5)

    def mark(self, name, student):
        with open_marksheet(load_course(self.room.root), ASSIGNMENT) as sheet:
            entry = sheet.entry(name)  # A marker opens the submission first.
        if not entry.marks:
            return None
        question = self.random.choice([m for m in entry.marks if m.awaiting] or entry.marks).id
        out_of = self.model.points[question]
        score = self.random.randint(0, 2 * out_of) / 2
        if question == ESSAY:
            student.comment = f"Comment {self.random.random()}"
        self.room.mark(name, score, student.comment if question == ESSAY else None, question)
        student.marks[question] = HandMark(score, out_of, self.model.counted(student))
        return question, score

    def flag(self, name, student):
        student.flagged = not student.flagged and self.random.random() < 0.6
        self.room.flag(name, student.flagged)

    def edit_points(self, *_):
        name = self.random.choice(sorted(self.model.set))
        self.model.points[name] = self.random.choice([1, 2, 4])
        self.room.edit_source(name, points=self.model.points[name])
        return self.model.points

    def add_or_drop(self, *_):
        self.model.set ^= {self.random.choice([SIGMOID, ESSAY])}
        self.publish()
        return self.model.set

    def move_due_date(self, *_):
        self.model.due = self.now + timedelta(days=self.random.randint(-4, 6))
        self.room.set_due(self.model.due)
        return self.model.due

    def extend(self, name, student):
        student.extension = self.random.choice([0, 3, 30])
        self.room.extend(name, student.extension)
        return student.extension

    def change_penalty(self, *_):
        self.model.zero_if_late ^= True
        method = "zero" if self.model.zero_if_late else "none"
        self.room.configure(f"c.LateSubmissionPlugin.penalty_method = {method!r}")
        return method

    def change_roster(self, *_):
        self.model.roster ^= {ACTIVE[0]}
        self.enrol()


@pytest.mark.parametrize("seed", range(TERMS))
def test_no_total_differs_from_the_models_and_no_entry_vanishes(tmp_path, seed):
    term = Term(tmp_path, seed)
    for event in term.random.choices([*WEIGHTS], [*WEIGHTS.values()], k=EVENTS):
        term.play(event)
    assert term.seen["final"], "every total was withheld, so nothing was compared"
