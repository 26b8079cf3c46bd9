"""Rewriting the imports of names that have moved."""

import pkgutil

import pytest

from course.execution.python import moved_names
from course.execution.python.moved_names import with_current_names

TABLE = {
    "course.old.ink": "course.support.markup",
    "course.old.ink.save": "course.support.files.write_atomically",
    "course.tables": "course.support.tables",
    "course.older": "course.tables",
    "course.execution": "course.execution.job",
}
REWRITTEN = {
    "from course.old import ink as pen  # mine": "from course.support import markup as pen  # mine",
    "from course.old import ink as markup": "from course.support import markup",
    "from course import older": "from course.support import tables as older",
    "from course.tables import *": "from course.support.tables import *",
    "from course.execution import Job": "from course.execution.job import Job",
    "from course.tables import (\n  a,  # why\n  b)": (
        "from course.support.tables import (\n  a,  # why\n  b)"
    ),
    "def f():\n    from course import hint, tables": (
        "def f():\n    from course import hint\n    from course.support import tables"
    ),
    "if x: from course import hint, tables": (
        "if x: from course import hint; from course.support import tables"
    ),
    "from course.old import (  # why\n    ink,  # mine\n)": (
        "from course.support import (\n    # why\n    # mine\n    markup as ink,\n)"
    ),
    "import os, course.tables as t": "import os, course.support.tables as t",
    "import course.tables\n'é', course.tables.f().g": (
        "import course.support.tables\n'é', course.support.tables.f().g"
    ),
    "%%time\nf'{course.old.ink.GREY}'": (
        "%%time\nimport course.support.markup\nf'{course.support.markup.GREY}'"
    ),
    "%time course.tables.f()": "import course.support.tables\n%time course.support.tables.f()",
    "!ls\ndef broken(:\n    import course.tables\nx = (": (
        "!ls\ndef broken(:\n    import course.support.tables\nx = ("
    ),
}
LEFT = [
    "'course.tables'  # course.tables",
    "course.tables_2, my.course.tables",
    "course \0",
    "(course",
]


@pytest.fixture
def table(monkeypatch):
    monkeypatch.setattr(moved_names, "moved_names", lambda: TABLE)


@pytest.mark.parametrize(("old", "new"), [*REWRITTEN.items(), *zip(LEFT, LEFT, strict=True)])
def test_code_is_rewritten_once(table, old, new):
    assert with_current_names([old]) == [new]
    assert with_current_names([new]) == [new]


def test_a_name_that_left_its_module_is_followed_from_an_earlier_cells_import(table):
    cells = with_current_names(["import course.old.ink as pen", "found = pen.GREY, pen.save"])
    namespace = {}
    exec("\n".join(cells), namespace)
    assert namespace["found"][1].__name__ == "write_atomically"
    assert "pen.GREY" in cells[1]


def test_every_name_in_the_courses_own_table_leads_somewhere():
    for old in moved_names.moved_names():
        [rewritten] = with_current_names([old])
        assert rewritten != old and pkgutil.resolve_name(rewritten.splitlines()[-1])
