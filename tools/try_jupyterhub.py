"""Take two students and an instructor through a real JupyterHub, on this computer's loopback.

    sudo ENV/bin/python -m tools.try_jupyterhub

It needs Linux, Chromium and bubblewrap, and an environment that every user can read, with the
course's `dev` extra, `jupyterhub` and `configurable-http-proxy`. It makes three accounts and a
scratch folder, and removes them at the end. CI does not run it.
"""

import csv
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import expect

from course.publishing.archive import TOP_FOLDER
from tests.browser import chromium_page, run_cell, select_cell

ROOT = Path(__file__).resolve().parents[1]
ASSIGNMENT, COURSE_ID = "01-neuron", "keras101"
SUFFIX = secrets.token_hex(2)
INSTRUCTOR = f"instructor{SUFFIX}"
# Each student's answer to exercise 1.1, and the mark that it earns.
STUDENTS = {f"first{SUFFIX}": ("X.sum(axis=1)", 1), f"second{SUFFIX}": ("X.sum()", 0)}

HUB_SETTINGS = """
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.JupyterHub.authenticator_class = "shared-password"
c.SharedPasswordAuthenticator.user_password = {password!r}
c.Authenticator.allowed_users = {users!r}
c.Spawner.http_timeout = c.Spawner.start_timeout = 180

def choose(spawner):
    spawner.environment["JUPYTER_CONFIG_PATH"] = "{scratch}/settings"
    if spawner.user.name == {instructor!r}:
        spawner.environment["PYTHONPATH"] = "{scratch}/{instructor}/course"
    else:
        spawner.cmd = [{python!r}, "-Pm", "course", "start", "--hub"]
        spawner.environment["PYTHONPATH"] = "{scratch}/{edition}"
        spawner.environment["COURSE_EXCHANGE"] = {course_id!r}

c.Spawner.pre_spawn_hook = choose
"""
IN_TERMINAL = """async command => {
    const terminal = await jupyterapp.serviceManager.terminals.startNew();
    let printed = '';
    terminal.send({type: 'stdin', content: [`${command}; echo status $?\\n`]});
    await new Promise(resolve => terminal.messageReceived.connect((_, {content}) => {
        if (/status \\d/.test(printed += content)) resolve();
    }));
    await terminal.shutdown();
    return printed;
}"""


def main():
    expect.set_options(timeout=90_000)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="course-hub-")))
        scratch.chmod(0o755)
        for name in (INSTRUCTOR, *STUDENTS):
            stack.enter_context(account(name, scratch / name))
        course = lay_out(scratch)
        password = secrets.token_hex(16)
        address = stack.enter_context(hub(scratch, password))
        browser = stack.enter_context(chromium_page()).context.browser

        def sign_in(name):
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.set_default_timeout(180_000)
            page.goto(address)
            page.get_by_label("Username").fill(name)
            page.get_by_label("Password").fill(password)
            page.keyboard.press("Enter")
            page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
            return page

        instructor = sign_in(INSTRUCTOR)
        run(instructor, "course publish 1 --out class.zip")
        run(instructor, f"nbgrader release_assignment {ASSIGNMENT}")
        with zipfile.ZipFile(course / "class.zip") as edition:
            edition.extractall(scratch)

        pages = {name: sign_in(name) for name in STUDENTS}
        for name, page in pages.items():
            work_and_submit(page, *STUDENTS[name])
            print(f"{name} has submitted.", flush=True)

        run(instructor, f"nbgrader collect {ASSIGNMENT}")
        run(instructor, "course grade 1")
        run(instructor, "course export 1 --out marks.csv")
        run(instructor, f"nbgrader release_feedback {ASSIGNMENT}")
        with (course / "marks.csv").open(encoding="utf-8-sig") as file:
            marks = {next(iter(row.values())): row["total"] for row in csv.DictReader(file)}
        assert marks == {name: str(mark) for name, (_, mark) in STUDENTS.items()}, marks

        for name, page in pages.items():
            page.get_by_role("button", name="Fetch feedback").click()
            page.get_by_role("button", name="Feedback on what").click()
            feedback = page.frame_locator(".jp-HTMLViewer iframe").locator("body")
            expect(feedback).to_contain_text(name)
            expect(feedback).to_contain_text(f"{STUDENTS[name][1]} of 39")
            print(f"{name} has read their own feedback.", flush=True)
    print("All is well, and the accounts and the folder are removed.")


def work_and_submit(page, answer, mark):
    home = page.locator("#course-home")
    home.locator("#home-continue").click()
    page.wait_for_function(
        "jupyterapp.shell.currentWidget.sessionContext?.session?.kernel?.status === 'idle'"
    )
    expect(page.locator(".jp-Notebook")).to_contain_text("Copy number")
    run_cell(page, "setup-imports")
    select_cell(page, "row-totals-answer").locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(f"def row_totals(X):\n    return {answer}")
    run_cell(page, "row-totals-answer")
    expect(run_cell(page, "row-totals").locator(".course-card")).to_contain_text(f"{mark} of 1")

    # An update asks the student's own server what is open, through the hub's login.
    ask = (
        "from pathlib import Path; from course.student.work_folder.open_notebooks import is_open; "
        "print([is_open(path) for path in sorted(Path.cwd().glob('0*/*.ipynb'))], "
        "is_open(Path.cwd() / 'start-here.ipynb'))"
    )
    printed = page.evaluate(IN_TERMINAL, f'{sys.executable} -Pc "{ask}"')
    assert "[True] False" in printed, printed

    page.get_by_role("button", name="Course home", exact=True).click()
    expect(home).to_contain_text(f"{mark} of 17 passed")
    home.get_by_role("button", name="Hand in").click()
    expect(home).to_contain_text(f"{mark} of 39 points")
    with page.expect_download() as download:
        home.get_by_role("button", name="Download").click()
    assert answer in download.value.path().read_text(encoding="utf-8")
    home.get_by_role("button", name="Submit").click()
    expect(home).to_contain_text("Submitted, as it was")
    home.get_by_role("button", name="Fetch feedback").click()
    expect(home).to_contain_text("There is no feedback yet")


def run(page, command):
    """In the instructor's own terminal on the hub."""
    activate = f"export PATH={Path(sys.executable).parent}:$PATH"
    printed = page.evaluate(IN_TERMINAL, f"{activate}; cd ~/course && python -Pm {command}")
    assert "status 0" in printed, printed
    print(f"The instructor has run: {command}", flush=True)


def lay_out(scratch):
    """Make the exchange and everyone's settings, and return the instructor's course folder."""
    (scratch / "exchange").mkdir()
    (scratch / "exchange").chmod(0o777)
    (scratch / "settings").mkdir()
    (scratch / "settings/nbgrader_config.py").write_text(
        f"c.Exchange.root = '{scratch}/exchange'\nc.CourseDirectory.course_id = {COURSE_ID!r}\n"
    )
    (scratch / "settings/jupyter_server_config.py").write_text(
        "c.LabApp.expose_app_in_browser = True\nc.LabApp.news_url = None\n"
        "c.LabApp.check_for_updates_class = 'jupyterlab.NeverCheckForUpdate'\n"
    )
    course = scratch / INSTRUCTOR / "course"
    shutil.copytree(ROOT, course, ignore=shutil.ignore_patterns(".git", ".venv", "*_cache"))
    subprocess.run(["chown", "-R", f"{INSTRUCTOR}:", course], check=True)
    return course


@contextmanager
def account(name, home):
    subprocess.run(["useradd", "--create-home", "--home-dir", home, name], check=True)
    try:
        home.chmod(0o700)
        yield
    finally:
        subprocess.run(["userdel", name], check=True)


@contextmanager
def hub(scratch, password):
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
        ports = [probe.getsockname()[1] for probe in probes]
    (folder := scratch / "hub").mkdir(mode=0o700)
    (folder / "jupyterhub_config.py").write_text(
        HUB_SETTINGS.format(
            ports=ports,
            password=password,
            users={INSTRUCTOR, *STUDENTS},
            instructor=INSTRUCTOR,
            scratch=scratch,
            python=sys.executable,
            edition=TOP_FOLDER,
            course_id=COURSE_ID,
        )
    )
    with (folder / "log").open("wb") as log:
        process = psutil.Popen(
            [sys.executable, "-m", "jupyterhub"],
            cwd=folder,
            env={"PATH": f"{Path(sys.executable).parent}:{os.defpath}", "LANG": "C.UTF-8"},
            stdout=log,
            stderr=log,
        )
    try:
        while "JupyterHub is now running" not in (folder / "log").read_text():
            assert process.poll() is None, "The hub did not start."
            time.sleep(0.5)
        yield f"http://127.0.0.1:{ports[0]}"
    except BaseException:
        print(*(folder / "log").read_text().splitlines()[-30:], sep="\n", file=sys.stderr)
        raise
    finally:
        family = [process, *process.children(recursive=True)] if process.poll() is None else []
        process.terminate()
        for member in psutil.wait_procs(family, timeout=30)[1]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        psutil.wait_procs(family, timeout=30)


if __name__ == "__main__":
    main()
