import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.errors import CourseError
from course.support import tables
from course.support.tables import read_table

CLEAN = 'id,last name\n007,"Müller, Jr."\n010,Peña-Søby\n'
SAVED_AS = {
    "clean": CLEAN.encode(),
    "BOM": CLEAN.encode("utf-8-sig"),
    "cp1252": CLEAN.encode("cp1252"),
    "UTF-16 and tabs": "id\tlast name\r\n007\tMüller, Jr.\r\n010\tPeña-Søby".encode("utf-16"),
    "semicolons": "id;last name\n007;Müller, Jr.\n010;Peña-Søby\n".encode(),
    "Excel's sep line": "sep=;\nid;last name\n007;Müller, Jr.\n010;Peña-Søby\n".encode(),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "padding": ' id , last name \n 007\u00a0, "Müller, Jr." \n010 ,Peña-Søby,,\n'.encode(),
    "title and blank rows": f"Class list, autumn, group 2\n\n{CLEAN},\n\n".encode(),
    "header case": CLEAN.replace("id,last name", "ID,Last_Name").encode(),
    "other columns": 'x,last name,id\n1,"Müller, Jr.",007\n"2\n3",Peña-Søby,010\n'.encode(),
    "header repeated": CLEAN.replace("010", "id,last name\n010").encode(),
    "decomposed accents": CLEAN.replace("ü", "u\u0308").encode(),
}


@pytest.mark.parametrize("data", SAVED_AS.values(), ids=SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(data):
    rows = read_table(data, ["id", "last_name"]).rows
    assert [(row["id"], row["last_name"]) for row in rows] == [
        ("007", "Müller, Jr."),
        ("010", "Peña-Søby"),
    ]


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    table = read_table(b'Title\n\nid,note\n1,"two\nlines"\n\n2\n', ["id"])
    assert [(row.number, row["note"]) for row in table.rows] == [(4, "two\nlines"), (6, "")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"name,mark\nx,1\n", "no column called 'id'. Row 1 holds: name, mark"),
        (b"id,ID\n1,2\n", "2 columns called 'id'"),
        (b"id,name\n1,King, Jr.\n", "row 2: there are more values than columns"),
        (b'id,name\n1,"King\n2,Queen\n', "quote in row 2 is never closed"),
        (b"PK\x03\x04\x14\x00", "is not CSV text"),
    ],
)
def test_a_table_that_cannot_be_trusted_is_refused_with_the_cause(data, cause):
    with pytest.raises(CourseError, match=cause):
        read_table(data, ["id"])


def test_a_file_past_the_limit_is_refused_by_name(tmp_path):
    path = tmp_path / "huge.csv"
    with path.open("wb") as file:
        file.truncate(2 * tables.MAX_MEGABYTES * 2**20)
    with pytest.raises(CourseError, match="huge.csv is larger than the limit"):
        read_table(path, ["id"])


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.text('aé€’,;"\t \n0', max_size=8).map(str.strip), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_whatever_a_spreadsheet_writes_comes_back(notes, delimiter, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("id", "note"), *enumerate(notes)])
    table = read_table(text.getvalue().encode(encoding), ["id", "note"])
    assert [row["note"] for row in table.rows] == notes
