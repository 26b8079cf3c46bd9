"""Keys and stand-ins go from an instructor's lesson, however it is written."""

import textwrap

import pytest

from course.catalogue import lesson_in
from course.errors import CourseError
from course.publishing.lesson_code import code_for_class
from course.publishing.withholding import Keeping

HEAD = """
from course.checking import Exercise, Part, choice
from course.lesson import Lesson
CODE = Part("code", lambda attempt: None)
"""
REPLIES = '{"a": ("slip", "SECRET"), "c": ("slip", "SECRET")}'
QUIZZES = {
    "written out": f"""
        EXERCISES = [Exercise("e", "T", "S", [CODE, choice("q", "b", {REPLIES}, 2)], [])]  # SECRET
    """,
    "under another name": f"""
        from course import checking as ck
        Q = ck.choice(name="q", points=2, replies={REPLIES}, right="b")
        EXERCISES = [Exercise("e", "T", "S", (Q, CODE), [])]
    """,
    "by a helper": """
        def ask(name, right, why):
            return choice(name, right, {x: ("slip", why) for x in "abc" if x != right}, 2)
        EXERCISES = [Exercise("e", "T", "S", [ask("q", "b", "SECRET"), CODE], [])]
    """,
    "from a table": f"""
        TABLE = [("q", "b", {REPLIES}, 2)]
        EXERCISES = [Exercise("e", "T", "S", [CODE, *[choice(*row) for row in TABLE]], [])]
    """,
    "from a string": f"""
        TABLE = "b"
        EXERCISES = [Exercise("e", "T", "S", [CODE, choice("q", TABLE[0], {REPLIES}, 2)], [])]
    """,
    "in a loop": f"""
        KEYS, parts = {{"q": "b"}}, []
        for name in KEYS:
            parts.append(choice(name, KEYS[name], {REPLIES}, 2))
        EXERCISES = [Exercise("e", "T", "S", parts + [CODE], [])]
    """,
    "as a whole quiz": f"""
        def quiz(name, *rows):
            return Exercise(name, "T", "S", [choice(*row) for row in rows], ["A hint"])
        EXERCISES = [quiz("e", ("q", "b", {REPLIES}, 2))]
    """,
    "in a function": f"""
        def exercises():
            replies = {REPLIES}
            return [Exercise("e", "T", "S", [CODE, choice("q", "b", replies, 2)], [])]
        EXERCISES = exercises()
    """,
}
STAND_INS = """
    from . import drawing, working
    def _inner(x): return "SECRET"
    def _double(x): return _inner(x)
    def oracle(x): return x
    HELP = {"double": _double, "half": working.half, "same": oracle, "plot": drawing.plot}
    EXERCISES = [
        Exercise("e", "T", "S", [Part("p", oracle)], [], [], HELP),
        *[Exercise(name, "T", "S", [CODE], [], stand_ins={"double": _double}) for name in "fg"],
    ]
"""
BESIDE = {
    "working.py": "def half(x): return 'SECRET'\ndef spare(x): return 'SECRET'",
    "drawing.py": "def plot(x): return 'for the notebook too'",
    "to_mend.py": "def broken(:",
}


def published(tmp_path, code, keeping=Keeping(), beside=()):  # noqa: B008 - it is frozen
    """The text of all that is handed out, and the exercises that it makes."""
    files = {"lesson.py": f"{HEAD}{textwrap.dedent(code)}\nLESSON = Lesson(EXERCISES)\n"}
    files = {name: text.encode() for name, text in (files | dict(beside)).items()}
    for folder in (tmp_path / "source", tmp_path / "edition"):
        folder.mkdir()
        for name, content in files.items():
            (folder / name).write_bytes(content)
        lesson = lesson_in(folder)
        if folder.name == "source":
            files = code_for_class(lesson, files, keeping, ["from drawing import plot"])
    return {name: content.decode() for name, content in files.items()}, lesson.exercises


@pytest.mark.parametrize("style", QUIZZES)
def test_a_key_and_its_replies_go_and_the_question_stays(tmp_path, style):
    files, (exercise,) = published(tmp_path, QUIZZES[style])
    assert "SECRET" not in files["lesson.py"]
    assert "'b'" not in files["lesson.py"]
    ((question, points),) = [(p.question, p.points) for p in exercise.parts if p.question]
    assert (question.name, question.options, question.right, points) == ("q", "abc", "", 2)


def test_instant_replies_keep_the_keys(tmp_path):
    _, (exercise,) = published(tmp_path, QUIZZES["from a table"], Keeping(keys=True))
    assert exercise.questions[0].right == "b"


@pytest.mark.parametrize("style", ["from a table", "from a string"])
def test_a_table_of_keys_that_other_code_uses_is_refused(tmp_path, style):
    with pytest.raises(CourseError, match="lesson.py, line 6, seems to hold the key to `q`"):
        published(tmp_path, QUIZZES[style] + "    COUNT = len(TABLE)")


def test_a_file_of_keys_goes_and_one_that_is_still_read_stays(tmp_path):
    code = f"""
        from pathlib import Path
        def read(name): return Path(__file__).with_name(name).read_text()
        KEY, TITLE = read("keys.txt"), read("title.txt")
        HINT = read("title.txt")
        EXERCISES = [Exercise("e", "T", "S", [CODE, choice("q", KEY, {REPLIES})], [HINT])]
    """
    files, _ = published(tmp_path, code, beside={"keys.txt": "b", "title.txt": "", "data.csv": ""})
    assert files.keys() == {"lesson.py", "title.txt", "data.csv"}


def test_stand_ins_go_with_the_code_that_only_they_used(tmp_path):
    files, exercises = published(tmp_path, STAND_INS, beside=BESIDE)
    assert "SECRET" not in str(files)
    assert files.keys() == {"lesson.py", "drawing.py", "to_mend.py"}
    assert files["drawing.py"] == BESIDE["drawing.py"]
    assert exercises[0].parts[0].test(3) == 3
    assert not any(each.stand_ins for each in exercises)
    assert exercises[0].stand_ins.names == ["double", "half", "same", "plot"]


def test_the_stand_in_for_a_dropped_exercise_stays_alone(tmp_path):
    files, exercises = published(tmp_path, STAND_INS, Keeping(stand_ins={"half"}), BESIDE)
    assert list(exercises[0].stand_ins) == ["half"]
    assert exercises[0].stand_ins["half"](1) == "SECRET"
    assert "SECRET" not in files["lesson.py"]
