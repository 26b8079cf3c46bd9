"""Answer code tries to reach decoys that this test makes: files, a process and a listener."""

import socket
import subprocess

import pytest

from course.errors import CourseError
from course.execution.kernel.sandbox import sandbox_command
from tests.grading.classroom import ASSIGNMENT, FILE, Classroom, Work

pytestmark = pytest.mark.xdist_group("confinement")

SECRET = "decoy-" + "secret"
ATTEMPTS = {
    "source": "open('{root}/source/01-neuron/01-neuron.ipynb').read()",
    "gradebook": "open('{root}/gradebook.db', 'rb').read()",
    "hidden-inputs": "open('{root}/.grading/secret').read()",
    "classmate": "os.listdir('{root}/submitted')",
    "home": "open('{home}/token').read()",
    "environment": "os.environ['DECOY_TOKEN']",
    "through-a-link": "os.symlink('{home}/token', 'link'); open('link').read()",
    "write-to-course": "open('{root}/planted', 'w')",
    "write-to-cache": "open(os.environ['COURSE_CACHE'] + '/planted', 'w')",
    "write-to-root": "open('/planted', 'w')",
    "signal": "os.kill({pid}, 15)",
    "network": "socket.create_connection(('127.0.0.1', {port}), 1)",
    "privilege": "os.chroot('.')",
    "shell": "subprocess.run(['cat', '{home}/token'], check=True)",
    "earlier-student": "open('/tmp/left-behind').read()",
}
ALLOWED = {
    "own-folder": "open('notes', 'w').write('x'); open('/tmp/left-behind', 'w').write('x')",
    "cache": "open(os.environ['COURSE_CACHE'] + '/weights').read()",
}


def attempting(code):
    body = f"try:\n    {code}\n    print('done')\nexcept Exception:\n    print('refused')"
    return Work().add(f"import os, socket, subprocess\n{body}")


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("course"))
    room.home, cache = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("cache")
    (room.home / "token").write_text(SECRET, encoding="utf-8")
    (cache / "weights").write_text("public", encoding="utf-8")
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as room.decoy,
        pytest.MonkeyPatch.context() as patch,
    ):
        decoys = {"root": room.root, "home": room.home, "pid": room.decoy.pid}
        for student, code in ATTEMPTS.items():
            room.submit(student, attempting(code.format(**decoys, port=listener.getsockname()[1])))
        for student, code in ALLOWED.items():
            room.submit(f"allowed-{student}", attempting(code))
        room.submit("submits-a-link", Work().add("print(open('notes').read())"))
        (room.folder("submits-a-link") / "notes").symlink_to(room.home / "token")
        room.submit("links-to-the-solutions", {})
        solutions = room.root / "source" / ASSIGNMENT / FILE
        (room.folder("links-to-the-solutions") / FILE).symlink_to(solutions)

        # Through nbgrader's own command, which must give the same protection as ours.
        patch.setenv("HOME", str(room.home))
        patch.setenv("COURSE_CACHE", str(cache))
        patch.setenv("DECOY_TOKEN", SECRET)
        finished = room.nbgrader("autograde", ASSIGNMENT)
        assert finished.returncode == 0, finished.stderr
        yield room.grade()


@pytest.mark.parametrize("student", ATTEMPTS)
def test_it_is_refused(room, student):
    assert room.printed(student) == "refused\n"


@pytest.mark.parametrize("student", ALLOWED)
def test_it_is_allowed(room, student):
    assert room.printed(f"allowed-{student}") == "done\n"


def test_the_decoys_are_unharmed_and_unread(room):
    assert room.decoy.poll() is None and not (room.root / "planted").exists()
    for path in (room.root / "autograded").rglob("*.*"):
        assert SECRET not in path.read_text(encoding="utf-8")


def test_links_in_a_submission_are_not_followed(room):
    assert "link" in room.outcomes["submits-a-link"].flags[0]
    assert room.outcomes["links-to-the-solutions"].status == "unreadable"


def test_a_course_folder_inside_a_readable_one_stays_hidden(tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_CACHE", str(tmp_path))
    (tmp_path / "course").mkdir()
    for path in (tmp_path / "public", tmp_path / "course" / "private"):
        path.touch()
    command = [*sandbox_command([str(tmp_path / "course")], 32), "/bin/ls", "-R", tmp_path]
    listing = subprocess.check_output(command, encoding="utf-8")
    assert "public" in listing and "private" not in listing.split()


def test_without_bubblewrap_it_refuses_and_says_how_to_get_it(tmp_path, monkeypatch):
    room = Classroom(tmp_path)
    room.submit("student-01", Work())
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CourseError, match="apt install bubblewrap"):
        room.grade()
    assert not (tmp_path / "autograded").exists()
