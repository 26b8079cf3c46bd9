"""What `course publish` writes and refuses, and what a student then does with it."""

import shutil

import nbformat
import pytest

from course.copy_number import is_copy_number, new_copy
from course.grading.folder.classes import current_class
from course.grading.folder.layout import load_course
from course.student.work_folder.news import NEWS_FILE, news_in
from tests.authoring.desks import (
    LEAKY,
    NAME,
    SOLVED,
    answer,
    course_command,
    editing,
    notebook_in,
)
from tests.authoring.test_edited_module import drop
from tests.notebooks import SOURCE
from tests.publishing.editions import Zip

MODULE = "01-neuron"


def course_folder(parent):
    """It has module 1, and then an instructor's own week-1."""
    (root := parent / "course").mkdir()
    assert course_command(root, "new", NAME)[0] == 0
    shutil.copytree(SOURCE / MODULE, root / "source" / MODULE)
    return root


@pytest.fixture
def root(tmp_path):
    return course_folder(tmp_path)


@pytest.fixture
def publish(root, monkeypatch):
    """Publishes, but for the package, which takes most of the time. It gives what was said."""
    monkeypatch.setattr(
        "course.publishing.command.package_for",
        lambda releases, *_: {
            each.id: each.notebooks[0].read_bytes() for each in releases.values()
        },
    )
    monkeypatch.setattr("course.publishing.command.release", lambda _, source: source)
    return lambda *words: course_command(root, "publish", "--out", "class.zip", *words)[1]


def test_an_edition_keeps_earlier_assignments_and_never_adds_a_later_one_unasked(publish):
    assert f"It holds {MODULE}.\n" in publish(MODULE)
    assert f"It holds {MODULE}, {NAME}.\n" in publish(NAME)
    assert f"last edition also has {NAME}." in publish(MODULE)
    assert "edition 2, unchanged" in publish(MODULE, NAME)
    assert f"It holds {MODULE}.\n" in publish(MODULE, "--only")
    assert f"It holds {MODULE}, {NAME}.\n" in publish()


def test_a_class_keeps_its_id_until_a_new_one_is_asked_for(root, publish):
    publish()
    first = current_class(load_course(root))
    assert is_copy_number(new_copy(first.id))
    assert f"edition 2, for class {first.id}" in publish("--instant-replies")
    assert "An earlier edition had instant replies" in publish()
    assert "edition 1, for the new class" in publish(NAME, "--new-class")
    assert current_class(load_course(root)).assignments == {NAME}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["9"], f"no assignment called '9'. Choose from: {MODULE}, {NAME}"),
        (["--out", "class"], "ends in .zip"),
        (["--out", f"source/{NAME}/class.zip"], "among an assignment's files"),
        (["--out", "nbgrader_config.py/class.zip"], "nbgrader_config.py"),
    ],
)
def test_bad_input_is_named_and_nothing_is_recorded(root, publish, words, cause):
    assert cause in publish(*words)
    assert not [*root.rglob("*.zip"), *root.glob("classes.json")]


def test_a_failed_write_leaves_the_last_edition(root, publish, monkeypatch):
    publish(MODULE)
    before = {path: path.read_bytes() for path in root.glob("*.*") if path.is_file()}

    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    assert "No space left" in publish()
    assert {path: path.read_bytes() for path in root.glob("*.*") if path.is_file()} == before


@pytest.mark.parametrize(
    ("file", "added", "cause"),
    [
        ("notes.py", "### BEGIN SOLUTION", "notes.py has BEGIN SOLUTION in it"),
        (
            "lesson.py",
            "from course.checking import choice\n"
            "def later(key): return {'q': choice('q', key, {'a': ('slip', 'No.')})}\n"
            "SPARE = later('b')",
            "The key to `q` cannot be taken out",
        ),
    ],
)
def test_what_would_give_an_answer_away_is_refused(root, file, added, cause):
    with (root / "source" / NAME / file).open("a") as text:
        text.write(f"\n{added}\n")
    code, said = course_command(root, "publish", NAME, "--out", "class.zip")
    assert code != 0 and cause in said
    assert not (root / "class.zip").exists()


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """A course folder and two editions. The second corrects module 1, and drops an exercise."""
    root = course_folder(tmp_path_factory.mktemp("term"))
    (root / "source" / NAME / "lesson.py.bak").write_text("An earlier draft")
    first = Zip(root, "first", MODULE)
    with editing(notebook_in(root / "source", MODULE)) as draft:
        drop(draft, "relu-activation")
        draft.cells[0].source += "\n\nA correction."
    return root, first, Zip(root, "second", NAME)


def test_an_edition_holds_nothing_of_another_assignment(term):
    _, first, second = term
    folders = ("course/lessons/", "course/release/")
    held = {name.split("/")[2] for name in first.files if name.startswith(folders)}
    assert held == {"__init__.py", "moved_names.toml", "neuron", MODULE}
    pages = [name for name in first.files if name.endswith(".ipynb") and "/pages/" in name]
    assert [b"02-gradient" in first.files[name] for name in pages] == [False]
    own = {name.rpartition("/")[2] for name in second.files if f"/{NAME}/" in name}
    assert own == {f"{NAME}.ipynb", "lesson.py"}


def test_publishing_again_gives_the_same_bytes(term):
    root, _, second = term
    assert Zip(root, "again").path.read_bytes() == second.path.read_bytes()


def test_a_student_keeps_their_work_through_a_later_edition_and_an_earlier_one(term, tmp_path):
    _, first, second = term
    work, mine = tmp_path / "work", "def sigmoid(z):\n    return np.exp(z) / (1 + np.exp(z))"
    first.course("start", work, "--copy-only")
    answer(module := notebook_in(work, MODULE), {"sigmoid-activation-answer": mine})

    assert f"Updated {MODULE}" in second.course("start", work, "--copy-only")
    texts = [cell.source for cell in nbformat.read(module, as_version=4).cells]
    assert mine in texts and "A correction." in texts[0]

    (work / NEWS_FILE).unlink()
    before = {path: path.read_bytes() for path in work.rglob("*") if path.is_file()}
    assert "a later edition than this one" in first.course("start", work, "--copy-only")
    assert "a later edition" in news_in(work)
    files = (path for path in work.rglob("*") if path.is_file() and path.name != NEWS_FILE)
    assert {path: path.read_bytes() for path in files} == before

    # The dropped exercise's `relu` is given. `dense` is not, so it has to be solved.
    solved = nbformat.read(notebook_in(SOURCE, MODULE), as_version=4).cells
    uses_relu = {
        c.id: c.source for c in solved if c.source.startswith(("def dense", "def forward"))
    }
    answer(module, uses_relu)
    answer(notebook_in(work), {f"{LEAKY}-answer": SOLVED[f"{LEAKY}-answer"]})
    said = second.course("check", MODULE, cwd=work) + second.course("check", NAME, cwd=work)
    passed = "\n".join(line for line in said.splitlines() if line.startswith("✓"))
    assert all(title in passed for title in ("igmoid", "forward pass", "Leaky ReLU")), said


def test_an_edition_says_where_the_instructors_commands_are(term):
    assert "is for instructors" in term[1].course("grade", "1")
