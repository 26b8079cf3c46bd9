"""A real Jupyter server and a real Chromium, for tests and benchmarks."""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import sync_playwright

from course.support.processes import kill_with_children

LAPTOP = {"width": 1280, "height": 800}
BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome")


@dataclass
class Server:
    port: int
    token: str

    def url(self, path=""):
        """The address of `path`, signed in."""
        return f"http://127.0.0.1:{self.port}/{path}{'&' if '?' in path else '?'}token={self.token}"


@contextlib.contextmanager
def jupyter_server(folder, command=("jupyterlab", "--no-browser"), env=None):
    """Run `python -m COMMAND` in `folder`, with settings of its own, and stop it afterwards."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        server = Server(probe.getsockname()[1], secrets.token_hex(16))
    with tempfile.TemporaryDirectory() as scratch, Path(scratch, "log").open("w+b") as log:
        Path(scratch, "jupyter_server_config.py").write_text(
            "c.ServerApp.allow_root = True\nc.ServerApp.ip = '127.0.0.1'\n"
            "c.LabApp.news_url = None\nc.LabApp.expose_app_in_browser = True\n"
            "c.LabApp.check_for_updates_class = 'jupyterlab.NeverCheckForUpdate'\n",
            encoding="utf-8",
        )
        settings = {
            "JUPYTER_CONFIG_DIR": scratch,
            "JUPYTER_DATA_DIR": scratch,
            "JUPYTER_PORT": str(server.port),
            "JUPYTER_TOKEN": server.token,
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        }
        process = psutil.Popen(
            [sys.executable, "-m", *command],
            cwd=folder,
            env={**os.environ, **settings, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        try:
            _wait_until_listening(server.port, process, log)
            yield server
        finally:
            kill_with_children(process)
            process.wait()


@contextlib.contextmanager
def chromium_page(**options):
    """A page at laptop size. Skips the test where no Chromium is installed."""
    browser_path = next(filter(None, map(shutil.which, BROWSER_NAMES)), None)
    if not browser_path:
        pytest.skip("Chromium is not on PATH, so nothing can be tested in a real browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=browser_path)
        page = browser.new_page(**{"viewport": LAPTOP, **options})
        page.set_default_timeout(90_000)
        yield page
        browser.close()


def open_notebook(page, server, path):
    """Open a notebook in JupyterLab and wait for its kernel."""
    page.goto(server.url(f"lab/tree/{path}?reset"))
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    )


def run_cell(page, cell_id):
    """Scroll to the cell with this id, run it, and return it."""
    cell = select_cell(page, cell_id)
    page.evaluate("jupyterapp.commands.execute('notebook:run-cell').then(() => null)")
    return cell


def select_cell(page, cell_id):
    page.evaluate(
        """async id => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = notebook.widgets.findIndex(cell => cell.model.id === id);
            notebook.activeCell.node.dataset.cellId = id;
            await notebook.scrollToItem(notebook.activeCellIndex, 'start');
        }""",
        cell_id,
    )
    return page.locator(f'.jp-Cell[data-cell-id="{cell_id}"]')


def _wait_until_listening(port, process, log):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
            return
        time.sleep(0.2)
    log.seek(0)
    raise RuntimeError(f"Jupyter did not start:\n{log.read().decode()}")
