"""The processes that kernels and judges are forked from. Neither ever sees a submission.

One imports the libraries, and then splits in two. Only the judges' half goes on to load the
checks, so no kernel has them even in its memory. Seeds go from the grader straight to each judge.
"""

import ctypes
import gc
import json
import os
import resource
import signal
import socket
import sys
import tempfile
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

import psutil

from course import data
from course.execution.job import Limits
from course.execution.kernel.sandbox import WORK_FOLDER

# Mount, cgroup, host name, IPC, user, process and network: see setns(2).
ALL_NAMESPACES = 0x20000 | 0x2000000 | 0x4000000 | 0x8000000 | 0x10000000 | 0x20000000 | 0x40000000
PR_SET_NO_NEW_PRIVS = 38
CAPABILITY_VERSION_3 = 0x20080522
MOST_THREADS = 512


Serve = Callable[[IO[bytes], IO[bytes], int], None]


def main() -> None:
    kernels, judges = (socket.socket(fileno=int(number)) for number in sys.argv[1:3])
    settings = json.loads(sys.argv[3])
    limits = Limits(**settings["limits"])
    with tempfile.TemporaryDirectory() as home:
        # Libraries read their settings from the home folder as they load.
        os.environ["HOME"] = home
        from course.execution.kernel.agent import Agent

        # NumPy would import `ma` for `unique`, again in every kernel and judge.
        agent = Agent(["numpy.ma", *settings["modules"]])
        data.bundled.unpack(*(getattr(data, name) for name in settings["image_sets"]))
    os.environ["HOME"] = WORK_FOLDER
    gc.freeze()  # Or each child's first collection would copy every page.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    if settings["judge"]["exercises"] and os.fork() == 0:
        kernels.close()
        from course.execution.kernel.judge import Judge

        judge = Judge(**settings["judge"])
        gc.freeze()
        # Judges share one sandbox, so a limit on its threads would depend on how many are at work.
        _fork_on_request(judges, [], judge.serve, limits, resource.RLIM_INFINITY)
    judges.close()
    downloading = _downloading(settings["modules"])
    _fork_on_request(kernels, downloading, agent.serve_beside_judge, limits, MOST_THREADS)


def _fork_on_request(
    control: socket.socket, greeting: Any, serve: Serve, limits: Limits, threads: int
) -> None:
    """Each request brings a sandbox, a socket to the grader, and one between kernel and judge."""
    control.send(json.dumps(greeting).encode())
    while descriptors := socket.recv_fds(control, 1, 3)[1]:
        sandbox, grader, link = descriptors
        if os.fork() == 0:
            try:
                control.close()
                _enter(sandbox, [grader, link], limits, threads)
                serve(os.fdopen(grader, "rb"), os.fdopen(os.dup(grader), "wb"), link)
            except OSError as error:
                print(error, file=sys.__stderr__, flush=True)
            finally:
                os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)
    os._exit(0)  # TensorFlow takes a second to unload, and there is nothing to save.


def _downloading(imports: list[str]) -> list[str]:
    """Which of the imported modules need a download. They say so by defining `fetch_downloads`."""
    names = {*imports, *(name.rpartition(".")[0] for name in imports)} & sys.modules.keys()
    return sorted(name for name in names if "fetch_downloads" in vars(sys.modules[name]))


def _enter(sandbox: int, sockets: Sequence[int], limits: Limits, threads: int) -> None:
    """Join the namespaces that bubblewrap has set up, and return in a process inside them."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    Path("/proc/self/oom_score_adj").write_text("1000", encoding="ascii")
    # Reserved address space runs well ahead of use, which the grader watches separately.
    address_space = psutil.Process().memory_info().vms + 2 * limits.memory_mb * 2**20

    libc = ctypes.CDLL(None, use_errno=True)
    header, no_capabilities = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3), (ctypes.c_uint32 * 6)()
    if (
        libc.setns(sandbox, ALL_NAMESPACES)
        or libc.prctl(PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0)))
        or libc.capset(header, no_capabilities)
    ):
        raise OSError(ctypes.get_errno(), f"Joining the sandbox: {os.strerror(ctypes.get_errno())}")

    # Only children belong to the new process namespace.
    if child := os.fork():
        os.write(sockets[0], b"%d\n" % child)
        for descriptor in sockets:
            os.close(descriptor)
        os.waitpid(child, 0)
        os._exit(0)

    os.setsid()
    os.chdir(WORK_FOLDER)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    # A descriptor opened out there would still lead out there.
    kept = [2, *sorted(sockets), resource.getrlimit(resource.RLIMIT_NOFILE)[0]]
    for below, above in pairwise(kept):
        os.closerange(below + 1, above)
    for kind, most in (
        (resource.RLIMIT_AS, address_space),
        (resource.RLIMIT_NPROC, threads),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(kind)[1]
        most = min(most, hard) if resource.RLIM_INFINITY not in (most, hard) else max(most, hard)
        resource.setrlimit(kind, (most, most))


if __name__ == "__main__":
    main()
