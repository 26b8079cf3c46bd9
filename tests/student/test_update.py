"""What `course start` does to a work folder when the release has changed."""

import json
import random

import nbformat
import pytest
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from nbgrader.utils import compute_checksum

from tests.student.editions import (
    NOTEBOOK,
    Course,
    Draft,
    code,
    essay,
    exercise,
    lesson,
    prose,
)

PICTURE = {"sketch.png": {"image/png": "AAAA"}}
TWO = ("about-two", "two-answer", "two")


def revised():
    draft = lesson().write("intro", "Better.").write("demo", "print(2)").delete(*TWO)
    return draft.write("one-answer", "one = ...  # a number").add("middle", *exercise("three"))


def test_an_untouched_copy_becomes_the_release_and_the_old_one_is_kept(course):
    before, draft = course.file.read_bytes(), revised()
    draft.cells.append(draft.cells.pop(0))
    course.release(draft)
    assert course.start().splitlines() == [
        f"Updated {NOTEBOOK}.",
        "  New: Exercise three",
        "  Removed: Exercise two",
        "  Changed: Exercise one",
        "Your files as they were before are in earlier-copies/.",
    ]
    assert course.file.read_bytes() == (course.released / NOTEBOOK).read_bytes()
    assert course.start() == ""
    assert course.kept() == [before]
    assert list(course.file.parent.iterdir()) == [course.file]


def test_answers_notes_added_cells_pictures_and_outputs_are_kept(course):
    mine = course.open().write("one-answer", "one = 1").write("two-answer", "two = 2")
    mine.write("intro", "About intro. Mine.").write("middle", "About middle. Also mine.")
    mine.write("why", "![](attachment:sketch.png)")["why"].attachments = PICTURE
    mine.add("one", new_code_cell("a", id="a")).add("two", new_code_cell("b", id="b"))
    mine.write("setup", "import course, math").delete("about-how")
    for name in ("demo", "one-answer", "one", "a"):
        mine[name].outputs = [new_output("stream", text=name)]
    course.save(mine)
    course.release(revised().write("setup", "import course, os"))
    said, now = course.start(), course.open()

    assert now.texts == [
        "Better.",
        "*Your version of the cell above, from before an update changed it.*\n\nAbout intro. Mine.",
        "# Your version of the cell below, from before an update changed it.\nimport course, math",
        "import course, os",
        "print(2)",
        *mine.texts[3:6],
        "a",
        "About middle. Also mine.",
        "# Your answer to an exercise that an update removed: Exercise two\ntwo = 2",
        "b",
        *(cell.source for cell in exercise("three")),
        "### Essay why",
        "![](attachment:sketch.png)",
        "YOUR ANSWER HERE",
    ]
    assert now["why"].attachments == PICTURE
    assert [cell.id for cell in now.cells if cell.get("outputs")] == ["one-answer", "one", "a"]
    assert all(not cell.metadata for cell in now.cells if "an update" in cell.source)
    assert "The starter changed, and your answer is kept: Exercise one" in said
    assert "changed 2 cell(s) that you had edited" in said


def test_only_what_changed_since_the_students_own_release_counts(course):
    """The first release gave the answer away, so a right answer is that release's very text."""
    course.release(lesson().write("one-answer", "one = 1").write("intro", "A slip."))
    course.release(lesson().write("middle", "Second."))
    course.start()
    course.save(course.open().write("one-answer", "one = 1").write("intro", "A note."))
    course.release(lesson().write("middle", "Third."))
    assert "\n  " not in course.start()
    expected = lesson().write("middle", "Third.").write("one-answer", "one = 1")
    assert course.open().texts == expected.write("intro", "A note.").texts


def test_a_cell_that_the_author_renamed_keeps_its_output(course):
    mine, draft = course.open(), lesson()
    mine["demo"].outputs = [new_output("stream", text="demo")]
    course.save(mine)
    draft["demo"].id = "renamed"
    course.release(draft)
    course.start()
    assert course.open().ids == draft.ids and course.open()["renamed"].outputs


def test_a_copy_that_lost_its_ids_gets_them_back(course):
    mine = course.open().write("one-answer", "one = 1").write("why", "Because.")
    course.save(mine.write("middle", "About middle. Mine.").without_ids())
    course.release(revised())
    assert "New: Exercise three\n  Removed: Exercise two" in course.start()
    expected = revised().write("one-answer", "one = 1").write("why", "Because.")
    now = course.open()
    assert now.texts == expected.write("middle", "About middle. Mine.").texts
    assert set(expected.ids) - set(now.ids) == {"middle"}
    assert now["one-answer"].metadata.nbgrader.solution


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_copy_as_other_editors_save_it_is_updated(course, encoding):
    stored = json.loads(course.file.read_bytes())
    for cell in stored["cells"]:
        cell["metadata"]["id"] = cell.pop("id")  # As Colab does.
        cell["source"] = "".join(cell["source"]).replace("\n", "\r\n") + "\n"
    stored["cells"].append({"cell_type": "code", "source": "'é \ud83d'"})
    course.file.write_text(json.dumps(stored), encoding=encoding)
    course.release(revised())
    course.start()
    assert course.open().ids[:-1] == revised().ids
    assert course.open().texts == [*revised().texts, "'é \ud83d'"]


def test_moved_imports_are_rewritten_in_the_lesson_and_in_reviews(course, moved):
    old, new = "from course import drawing", "from course.support import markup as drawing"
    course.save(course.open().write("demo", old).add("one", new_code_cell(old), prose("note", old)))
    course.save(Draft(new_notebook(cells=[new_code_cell(old)])), "review/monday.ipynb")
    course.release(lesson().write("intro", "Better."))
    assert "Updated review/monday.ipynb" in course.start()
    assert [text for text in course.open().texts if "drawing" in text] == [new, new, old]
    assert course.open("review/monday.ipynb").texts == [new]
    assert course.start() == ""


@pytest.mark.parametrize(
    "content", [b"", b'{"cells": [', b"[]", b'{"cells": [3]}', b'{"cells": []}', b"\xff\xfe\x00"]
)
def test_a_damaged_notebook_is_named_and_left_and_the_rest_is_updated(course, content):
    course.file.write_bytes(content)
    course.release(revised())
    (course.released / "unit" / "lesson.py").touch()
    assert f"Left {NOTEBOOK} as it is." in course.start()
    assert course.file.read_bytes() == content
    assert (course.work / "unit" / "lesson.py").exists()
    course.file.rename(course.file.with_suffix(".old"))
    course.start()
    assert course.open().ids == revised().ids


def test_a_newer_copy_and_its_side_files_are_never_downgraded(course):
    older, side = (course.released / NOTEBOOK).read_bytes(), course.released / "unit" / "lesson.py"
    course.release(revised())
    side.write_text("newer")
    course.start()
    newer = course.file.read_bytes()
    (course.released / NOTEBOOK).write_bytes(older)
    side.write_text("older")
    assert "newer release" in course.start()
    assert course.file.read_bytes() == newer
    assert (course.work / "unit" / "lesson.py").read_text() == "newer"
    assert next(iter(course.history)).encode() not in newer, "a student could claim that release"


def test_a_release_without_a_stamp_claims_no_news_and_replaces_no_edition(course):
    nbformat.write(lesson().notebook, course.released / NOTEBOOK)
    assert "own edition" in course.start()
    course.save(mine := lesson().write("one-answer", "one = 1"))
    assert "New" not in course.start()
    assert course.open().texts == mine.texts


def test_an_instructors_edition_without_a_stamp_is_left_but_an_edited_copy_is_not(course):
    edition = lesson().write("setup", "import course, our_data")
    course.release(revised())
    course.save(edition)
    assert "Updated" in course.start()
    edition["setup"].metadata.nbgrader.checksum = compute_checksum(edition["setup"])
    course.save(edition)
    assert "own edition" in course.start()
    assert course.open().texts == edition.texts


def test_side_files_are_updated_unless_the_student_changed_them(course):
    released, own = course.released / "unit", course.work / "unit"
    (released / "data").mkdir()
    names = ("lesson.py", "data/changed.csv", "data/dropped.csv", "data/dropped-but-changed.csv")
    for name in names:
        (released / name).write_bytes(b"first\n")
    course.start()
    (own / "lesson.py").write_bytes(b"first\r\n")
    for name in names:
        if "changed" in name:
            (own / name).write_text("mine")
        (released / name).unlink() if "dropped" in name else (released / name).write_text("second")
    assert "Kept unit/data/changed.csv" in course.start()
    left = {name: (own / name).read_text() for name in names if (own / name).exists()}
    assert left == {"lesson.py": "second", names[1]: "mine", names[3]: "mine"}
    assert sorted(course.kept()) == [b"first\n", b"first\r\n"]
    assert course.start() == ""


def test_a_page_is_updated_and_keeps_its_notes(course):
    page = Draft(new_notebook(cells=[prose("welcome"), code("progress"), prose("gone")]))
    nbformat.write(page.notebook, course.pages / "home.ipynb")
    course.start()
    stale = course.open("home.ipynb").add("progress", prose("mine"))
    page.write("welcome", "Hello.").delete("gone").add("progress", prose("new"))
    nbformat.write(page.notebook, course.pages / "home.ipynb")
    for _ in ("first", "after an old tab has saved over it"):
        course.save(stale, "home.ipynb")
        course.start()
        assert course.open("home.ipynb").texts == page.texts[:2] + ["About mine.", "About new."]
    assert course.start() == ""


@pytest.mark.parametrize("trusted", [True, False])
def test_jupyter_trusts_the_saved_outputs_as_much_as_before(course, trusted):
    notary = NotebookNotary()
    if trusted:
        notary.sign(nbformat.read(course.file, 4))
    course.release(revised())
    course.start()
    assert notary.check_signature(nbformat.read(course.file, 4)) == trusted
    notary.store.close()


def _revise(draft, rng, fresh):
    for _ in range(rng.randint(1, 5)):
        cell, name = rng.choice(draft.cells), next(fresh)
        match rng.choice(["reword", "reword", "add", "remove", "move"]):
            case "reword":
                cell.source += f"\n# {name}"
            case "add":
                kinds = [[prose(name)], [code(name)], exercise(name), essay(name)]
                draft.add(cell.id, *rng.choice(kinds))
            case "remove" if cell.id != "setup":
                draft.delete(cell.id)
            case "move":
                draft.delete(cell.id).cells.insert(rng.randint(0, len(draft.cells)), cell)


def _work_on(mine, rng, fresh, typed):
    for _ in range(rng.randint(0, 6)):
        cell, words = rng.choice(mine.cells), f"typed_{next(fresh)} = 1"
        action = rng.choice(["append", "append", "replace", "add", "duplicate", "delete", "move"])
        place = rng.randint(0, len(mine.cells))
        if action == "move":
            mine.delete(cell.id).cells.insert(place, cell)
        elif action == "delete":
            if "typed_" not in cell.source and cell.id != "setup":
                mine.delete(cell.id)
        else:
            typed.append(words)
            if action == "add":
                mine.cells.insert(place, rng.choice([new_code_cell, new_markdown_cell])(words))
            elif action == "duplicate":
                mine.add(cell.id, nbformat.from_dict({**cell, "id": next(fresh), "source": words}))
            elif action == "replace" and "typed_" not in cell.source:
                cell.source = words
            else:
                cell.source += f"\n{words}"
    return mine.without_ids() if rng.random() < 0.2 else mine


@pytest.mark.parametrize("seed", range(40))
def test_whatever_both_sides_do_no_typing_is_lost_and_once_is_enough(tmp_path, seed):
    rng, fresh = random.Random(seed), (f"n{number}_" for number in range(10_000))
    course, draft, typed = Course(tmp_path), lesson(), []
    for _ in range(3):
        course.save(_work_on(course.open(), rng, fresh, typed))
        for _ in range(rng.randint(1, 2)):
            _revise(draft, rng, fresh)
            draft.add("setup", prose(next(fresh)))
            course.release(draft)
        assert "Updated" in course.start()

        now, once = course.open(), course.file.read_bytes()
        assert ["\n".join(now.texts).count(words) for words in typed] == [1] * len(typed)
        assert len(set(now.ids)) == len(now.ids)
        assert [n for n in now.ids if n in draft.ids] == [n for n in draft.ids if n in now.ids]
        assert {cell.id for cell in draft.cells if cell.metadata} <= set(now.ids)
        for name in set(now.ids) & set(draft.ids):
            assert now[name].source == draft[name].source or "typed_" in now[name].source
        assert course.start() == "" and course.file.read_bytes() == once
