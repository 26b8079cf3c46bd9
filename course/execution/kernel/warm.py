"""The process that kernels are forked from. It imports the libraries once and runs nothing else.

It is given no secret and never sees a submission: the grader talks straight to each child.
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
from pathlib import Path

import psutil

from course.catalogue import lessons_with
from course.execution.job import Limits
from course.execution.kernel.sandbox import WORK_FOLDER

# Mount, cgroup, host name, IPC, user, process and network: see setns(2).
ALL_NAMESPACES = 0x20000 | 0x2000000 | 0x4000000 | 0x8000000 | 0x10000000 | 0x20000000 | 0x40000000
PR_SET_NO_NEW_PRIVS = 38
CAPABILITY_VERSION_3 = 0x20080522
MOST_THREADS = 512


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    settings = json.loads(sys.argv[2])
    limits = Limits(**settings.pop("limits"))
    with tempfile.TemporaryDirectory() as home:
        # Libraries read their settings from the home folder as they load.
        os.environ["HOME"] = home
        from course.execution.kernel.agent import Agent

        agent = Agent(**settings)
        for lesson in lessons_with(settings["exercises"], Path(settings["lesson_folder"])):
            if lesson.warm_up:
                lesson.warm_up()
    os.environ["HOME"] = WORK_FOLDER
    gc.freeze()  # Or each child's first collection would copy every page.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    control.send(json.dumps({"downloading": _downloading(settings["modules"])}).encode())

    while descriptors := socket.recv_fds(control, 1, 2)[1]:
        sandbox, channel = descriptors
        if os.fork() == 0:
            try:
                control.close()
                _enter(sandbox, channel, limits)
                agent.serve(os.fdopen(channel, "rb"), os.fdopen(os.dup(channel), "wb"))
            except OSError as error:
                print(error, file=sys.__stderr__, flush=True)
            finally:
                os._exit(0)
        os.close(sandbox)
        os.close(channel)
    os._exit(0)  # TensorFlow takes a second to unload, and there is nothing to save.


def _downloading(imports: list[str]) -> list[str]:
    """Which of the imported modules need a download. They say so by defining `fetch_downloads`."""
    names = {*imports, *(name.rpartition(".")[0] for name in imports)} & sys.modules.keys()
    return sorted(name for name in names if "fetch_downloads" in vars(sys.modules[name]))


def _enter(sandbox: int, channel: int, limits: Limits) -> None:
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
    if kernel := os.fork():
        os.write(channel, b"%d\n" % kernel)
        os.close(channel)
        os.waitpid(kernel, 0)
        os._exit(0)

    os.setsid()
    os.chdir(WORK_FOLDER)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    # A descriptor opened out there would still lead out there.
    os.closerange(3, channel)
    os.closerange(channel + 1, resource.getrlimit(resource.RLIMIT_NOFILE)[0])
    for kind, most in (
        (resource.RLIMIT_AS, address_space),
        (resource.RLIMIT_NPROC, MOST_THREADS),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(kind)[1]
        most = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(kind, (most, most))


if __name__ == "__main__":
    main()
