"""Run in an edition: prints which of its exercises have a stand-in, or can tell a right letter."""

import json
from contextlib import suppress

from course.assignments import assignments_in
from course.catalogue import exercises_of
from course.checking.judge import judge
from course.checking.questions import Choice
from course.errors import CourseError


def can_tell(exercise, choice):
    results = [judge(exercise, {choice.name: letter}) for letter in choice.options]
    verdicts = {(each.status, each.score, each.mistake, each.likely) for each in results}
    with suppress(CourseError):
        verdicts.update(choice.is_right(letter, "") for letter in choice.options)
    return len(verdicts) > 1 or bool(choice.replies)


exercises = [each for assignment in assignments_in() for each in exercises_of(assignment)]
choices = [(e, each) for e in exercises for each in e.questions if isinstance(each, Choice)]
found = {
    "points": {each.id: each.points for each in exercises},
    "choices": [[each.name, each.options, each.listed] for _, each in choices],
    "stand-ins": [name for each in exercises for name in each.stand_ins],
    "keys": [choice.name for exercise, choice in choices if can_tell(exercise, choice)],
}
print(json.dumps(found))
