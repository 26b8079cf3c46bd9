"""The wait after a restart: one cell of a solved notebook, run first in a new kernel."""

import os
import re
import shutil
import tempfile
import time
from pathlib import Path

import psutil
from jupyter_client.manager import start_new_kernel

from course.catalogue import exercises_of
from course.student.work_folder.progress_file import changing_progress
from course.student.work_folder.workspace import KERNEL_DEFAULTS
from tests.notebooks import SOURCE, code_cells, is_check, tags


def measure(assignments):
    for assignment in assignments:
        cells = code_cells(assignment)
        wanted = {"check": [cell for cell in cells if is_check(cell)][-1]}
        if assignment.number in (1, 2):  # The others would time the training that they build on.
            wanted["demonstration"] = [cell for cell in cells if "demo" in tags(cell)][-1]
        for kind, cell in wanted.items():
            (first, processor), (again, _) = _runs(assignment, cell)
            yield {
                "work": f"The last {kind} in {assignment.id}, first in a new kernel",
                "ours": first,
                "unit": "s",
                "note": f"{processor:.1f} s of CPU; the same cell again takes {again:.1f} s",
            }


def _runs(assignment, cell):
    """The seconds, by the clock and of CPU, that the cell takes the first time and the second."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(SOURCE / assignment.id, folder / assignment.id)
        with changing_progress(folder) as progress:
            progress.scores = {each.id: each.points for each in exercises_of(assignment)}
        manager, client = start_new_kernel(
            cwd=folder / assignment.id,
            extra_arguments=["--ext=course"],
            env=KERNEL_DEFAULTS | os.environ,
        )
        try:
            _run(client, f"__session__ = {str(assignment.notebook(folder))!r}", None)
            kernel = psutil.Process(manager.provisioner.pid)
            taken = []
            for _ in range(2):
                start, used = time.perf_counter(), sum(kernel.cpu_times()[:2])
                shown = _run(client, cell.source, cell.id)
                taken.append((time.perf_counter() - start, sum(kernel.cpu_times()[:2]) - used))
                if re.search("waits for|our versions", shown) or (
                    is_check(cell) and "✓" not in shown
                ):
                    raise RuntimeError(shown)
            return taken
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)


def _run(client, code, cell_id):
    """Send a cell with its id, as JupyterLab does, and return the text that it displays."""
    request = {"code": code, "silent": False}
    message = client.session.msg("execute_request", request, metadata={"cellId": cell_id})
    client.shell_channel.send(message)
    shown = []
    while True:
        reply = client.get_iopub_msg()
        if reply["parent_header"].get("msg_id") != message["header"]["msg_id"]:
            continue
        if reply["content"].get("execution_state") == "idle":
            return "\n".join(shown)
        if reply["msg_type"] == "error":
            raise RuntimeError(reply["content"]["evalue"])
        if reply["msg_type"] in ("display_data", "update_display_data", "execute_result"):
            shown.append(reply["content"]["data"]["text/plain"])
