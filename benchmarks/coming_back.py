"""The wait after a restart: one cell of a solved notebook, run first in a new kernel."""

import shutil
import tempfile
import time
from pathlib import Path

import psutil
from jupyter_client.manager import start_new_kernel

from course.catalogue import exercises_of
from course.checking.result import RECORD_MIME_TYPE
from course.student.work_folder.progress_file import changing_progress
from tests.notebooks import SOURCE, code_cells, is_check


def measure(assignments):
    for assignment in assignments:
        cells = code_cells(assignment)
        last_check = [cell for cell in cells if is_check(cell)][-1]
        seconds, processor = _first_run(assignment, last_check)
        yield {
            "work": f"The last check of {assignment.id}, first in a new kernel",
            "ours": seconds,
            "unit": "s",
            "note": f"{processor:.1f} s of CPU; includes the check itself",
        }


def _first_run(assignment, cell):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(SOURCE / assignment.id, folder / assignment.id)
        with changing_progress(folder) as progress:
            progress.scores = {each.id: each.points for each in exercises_of(assignment)}
        manager, client = start_new_kernel(
            cwd=folder / assignment.id, extra_arguments=["--ext=course"]
        )
        try:
            _run(client, f"__session__ = {str(assignment.notebook(folder))!r}", None)
            kernel = psutil.Process(manager.provisioner.pid)
            start, used = time.perf_counter(), sum(kernel.cpu_times()[:2])
            shown = _run(client, cell.source, cell.id)
            taken = time.perf_counter() - start, sum(kernel.cpu_times()[:2]) - used
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)
    card = shown[-1][RECORD_MIME_TYPE]
    if card["status"] != "right" or card["assisted"]:
        raise RuntimeError("\n".join(each["text/plain"] for each in shown))
    return taken


def _run(client, code, cell_id):
    """Send a cell with its id, as JupyterLab does, and return what it displays."""
    request = {"code": code, "silent": False}
    message = client.session.msg("execute_request", request, metadata={"cellId": cell_id})
    client.shell_channel.send(message)
    shown = []
    while True:
        reply = client.get_iopub_msg()
        if reply["parent_header"].get("msg_id") != message["header"]["msg_id"]:
            continue
        if reply["content"].get("execution_state") == "idle":
            return shown
        if "data" in reply["content"]:
            shown.append(reply["content"]["data"])
