"""One class's work and roster, as each learning site hands them over."""

import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.large_class.course_folder import ASSIGNMENT


class Site(NamedTuple):
    """`{n}` is a student's number, and `{name}` their last name."""

    file: str
    heading: str
    row: str


PLAIN = "id,first name,last name,email", "s{n},Synthetic,{name},s{n}@example.org"
SITES = {
    "canvas": Site(
        "{name}synthetic_{n}_9{n}_work.ipynb",
        f"Student,ID,SIS User ID,SIS Login ID,Section,{ASSIGNMENT} (77)\nPoints Possible,,,,,20",
        '"{name}, Synthetic",{n},,s{n},Demo,',
    ),
    "moodle": Site(
        "Synthetic {name}_{n}_assignsubmission_file/work.ipynb",
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (submission)",
        "Participant {n},Synthetic {name},s{n}@example.org,Submitted for grading,,100.00,"
        '"Monday, 1 March 2027, 2:15 PM"',
    ),
    "blackboard": Site(
        "Lab_s{n}_attempt_2027-03-01-14-15-00_work.ipynb",
        f"Last Name,First Name,Username,{ASSIGNMENT} [Total Pts: 50 Score] |12345",
        "{name},Synthetic,s{n},",
    ),
    "brightspace": Site(
        "{n}-77 - Synthetic {name} - Mar 1, 2027 215 PM/work.ipynb",
        f"OrgDefinedId,Username,Last Name,First Name,{ASSIGNMENT} Points Grade "
        "<Numeric MaxPoints:20>,End-of-Line Indicator",
        "#9{n},#s{n},{name},Synthetic,,#",
    ),
    "gradescope": Site("export/submission_{n}/work.ipynb", *PLAIN),
    "plain files": Site("s{n}.ipynb", *PLAIN),
}
GRADESCOPE_LISTING = """\
submission_{n}:
  :submitters:
  - :name: Synthetic {name}
    :sid:
    :email: s{n}@example.org
  :created_at: 2027-03-01 14:15:00.000000000 Z
"""


def write_download(folder: Path, site: str, notebooks: Sequence[bytes]) -> tuple[Path, Path]:
    """Returns the zip and the roster."""
    download, roster, layout = folder / f"{site}.zip", folder / f"{site}.csv", SITES[site]
    students = [{"n": n, "name": _spelt(n)} for n in range(1, len(notebooks) + 1)]
    rows = [layout.heading, *map(layout.row.format_map, students)]
    roster.write_text("\n".join(rows), encoding="utf-8")
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for student, notebook in zip(students, notebooks, strict=True):
            archive.writestr(layout.file.format_map(student), notebook)
        if site == "gradescope":
            listing = "".join(map(GRADESCOPE_LISTING.format_map, students))
            archive.writestr("export/submission_metadata.yml", listing)
    return download, roster


def _spelt(number: int) -> str:
    return "".join("abcdefghij"[int(digit)] for digit in str(number)).title()
