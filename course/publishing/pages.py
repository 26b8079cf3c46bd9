"""The start page and the recap, fitted to the assignments that a class has."""

import json
import re
from collections.abc import Sequence
from urllib.parse import quote

from course.assignments import Assignment
from course.catalogue import built_in_lessons
from course.cells import load_notebook
from course.execution.fingerprint import PACKAGE
from course.student.work_folder.workspace import PAGES, START_PAGE

RECAP = "recap.ipynb"
INTRODUCTION = re.compile(r"(?s)(?<=\n\n).*?(?=\n\n## )")
RECAP_SENTENCE = re.compile(rf" ?\[[^]]*\]\({RECAP}\)[^.]*\.")


def pages_for(assignments: Sequence[Assignment]) -> dict[str, bytes]:
    """By their paths in the package. The recap is of every module, so it waits for the last."""
    page, files = load_notebook(PAGES / START_PAGE), {}
    links = "\n".join(
        f"- [{each.title}]({quote(f'{each.id}/{each.notebooks[0].name}')})" for each in assignments
    )
    listing = f"Your class's assignments so far. Take them in order:\n\n{links}"
    welcome = page["cells"][0]
    welcome["source"] = INTRODUCTION.sub(lambda _: listing, welcome["source"], count=1)
    if {each.assignment for each in built_in_lessons().values()} <= {a.id for a in assignments}:
        files[RECAP] = (PAGES / RECAP).read_bytes()
    else:
        for cell in page["cells"]:
            cell["source"] = RECAP_SENTENCE.sub("", cell["source"])
    files[START_PAGE] = json.dumps(page, indent=1).encode() + b"\n"
    return {(PAGES / name).relative_to(PACKAGE).as_posix(): files[name] for name in files}
