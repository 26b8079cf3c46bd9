"""Every other thing that an instructor waits for, with a small class and a large one."""

import json
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.request import Request, urlopen

from benchmarks.large_class.course_folder import ASSIGNMENT, CourseFolder
from benchmarks.large_class.downloads import SITES, write_download
from course.grading.folder.layout import load_course
from course.grading.intake import take_in
from tests.browser import jupyter_server
from tests.notebooks import ROOT

Times = Iterator[tuple[str, float]]
LINES = (
    f"export {ASSIGNMENT}",
    f"export {ASSIGNMENT} --to plain --feedback",
    f"export {ASSIGNMENT} --to canvas",
    f"export {ASSIGNMENT} --to canvas --feedback",
    f"export {ASSIGNMENT} --to canvas --feedback --student s3",
    f"export {ASSIGNMENT} --to moodle",
    f"grade {ASSIGNMENT} --roster ../blackboard.csv",
    f"export {ASSIGNMENT} --to blackboard",
    f"grade {ASSIGNMENT} --roster ../brightspace.csv",
    f"export {ASSIGNMENT} --to brightspace",
    "export --all",
    f"extend {ASSIGNMENT} s3 --until 2027-03-05",
    "close-term spring",
)
LISTS = {
    "assignments": "assignments",
    "notebooks": f"notebooks/{ASSIGNMENT}",
    "submissions": f"submissions/{ASSIGNMENT}",
    "students": "students",
    "one notebook's submissions": f"submitted_notebooks/{ASSIGNMENT}/{ASSIGNMENT}",
}


def measure(small: int = 10, large: int = 1000) -> Iterator[dict]:
    few = dict(_times(small))
    for work, seconds in _times(large):
        note = f"{large:,} students; {few[work]:.2f} s for {small}"
        yield {"work": work, "ours": seconds, "unit": "s", "note": note}


def _times(students: int) -> Times:
    with tempfile.TemporaryDirectory() as scratch:
        folder = CourseFolder(Path(scratch, "course"), ROOT, students)
        notebooks = [path.read_bytes() for path in sorted(folder.root.glob("submitted/*/*/*"))]
        shutil.rmtree(folder.root / "submitted")
        for site in SITES:
            yield from intake(folder.root, site, notebooks)
        canvas = ("--from", "../canvas.zip", "--roster", "../canvas.csv")
        yield "`course grade` from Canvas", folder.course("grade", ASSIGNMENT, *canvas).wall
        yield "The same again", folder.course("grade", ASSIGNMENT, *canvas).wall
        yield from formgrader(folder)
        yield from commands(folder)


def intake(blank: Path, site: str, notebooks: Sequence[bytes]) -> Times:
    """In a copy of the `blank` course. It leaves out start-up, and the grading that follows."""
    given = write_download(blank.parent, site, notebooks)
    root = shutil.copytree(blank, blank.with_name(site))
    for turn, verdict in (("first", "new"), ("second", "unchanged")):
        began = time.perf_counter()
        taken = take_in(load_course(root), ASSIGNMENT, *given)
        yield f"Intake alone, {site}, {turn} time", time.perf_counter() - began
        if [*taken.verdicts.values()] != [verdict] * len(notebooks):
            raise RuntimeError(f"Not all of {site}'s work was {verdict}: {taken.unmatched[:1]}")
    shutil.rmtree(root)


def commands(folder: CourseFolder) -> Times:
    due = ("--duedate", "2027-03-01 17:00:00 UTC")
    folder.python("-m", "nbgrader", "db", "assignment", "add", ASSIGNMENT, *due)
    for line in LINES:
        yield f"`course {line}`", folder.course(*line.split()).wall


def formgrader(folder: CourseFolder) -> Times:
    """How long the server takes to answer, once it has answered one request."""
    with jupyter_server(folder.root, ("jupyter_server",), folder.environment) as server:

        def ask(path: str, body: bytes | None = None) -> tuple[float, bytes]:
            address = f"http://127.0.0.1:{server.port}/formgrader/{path}"
            request = Request(address, body, {"Authorization": f"token {server.token}"})
            began = time.perf_counter()
            with urlopen(request) as response:
                answer = response.read()
            return time.perf_counter() - began, answer

        ask(f"api/submission/{ASSIGNMENT}/s1")
        for name, path in LISTS.items():
            seconds, answer = ask(f"api/{path}")
            yield f"Formgrader's list of {name}", seconds
        page = f"submissions/{json.loads(answer)[0]['id']}/"
        yield "Formgrader's marking page", ask(page)[0]
        yield "Its next submission with a failed test", ask(f"{page}?go=next_incorrect")[0]
        yield "Its search for unmarked work, when there is none", ask(f"{page}?go=unmarked")[0]
        flag = {"field": "flag", "key": "", "value": "", "seen": [], "work": "", "out_of": None}
        yield "Its saving of a change", ask(page, json.dumps(flag).encode())[0]
