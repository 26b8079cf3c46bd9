"""Any text can be split into statements, and a broken one takes no other with it."""

import ast

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from course.execution.python.names import names_in
from course.execution.python.statements import joined, position_of, statements_in

WHOLE = [
    "x = 1; \u00e9 = 2; y = 3",
    "@cache\ndef f():\n    return 1",
    "table = [\n1,\n2,\n]",
    'text = """\nIt\'s (not\ncode\n"""',
    "if x:\n    y = 1\n\n# or\nelse:\n    y = 2",
]
BROKEN = ["z = (1", "def g()\n    return 1", "z = \u22121", "It's prose", "z = 1)"]
SCRAPS = [*"()'\"\\\n\r\f\t\0 %!?@;:=#x", '"""', "%%time", "%time ", ">>> ", "def f", "\u2028"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(WHOLE), max_size=5), st.sampled_from(BROKEN), st.integers(0, 5))
def test_the_rest_of_a_cell_is_kept_where_it_was(whole, broken, place):
    statements = statements_in("\n".join([*whole[:place], broken, *whole[place:]]))
    assert [each.text for each in statements if each.error] == [broken]
    kept = [each for each in statements if each.node]
    mended = ast.parse(joined(kept))
    assert ast.dump(mended) == ast.dump(ast.parse("\n".join(whole)))
    assert [position_of(node) for node in mended.body] == [each.position for each in kept]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WHOLE + BROKEN + SCRAPS), max_size=12).map("".join))
@example("def f():\n    return 1\n\0")
def test_no_text_stops_the_grader(source):
    assert all(bool(each.node) != bool(each.error) for each in statements_in(source))
    assert all(name in source for name in names_in(source).binds)


@pytest.mark.parametrize(
    ("source", "binds", "reads"),
    [
        ("a = [x + k for x in y]", "a", "k y"),
        ("a = [x for x in x]", "a", "x"),
        ("x = {x: n for x, n in y}", "x", "y"),
    ],
)
def test_a_comprehensions_variable_is_its_own_in_every_python(source, binds, reads):
    names = names_in(source)
    assert (names.binds, names.reads) == ({binds}, {*reads.split()})
