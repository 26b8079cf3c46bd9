"""A bubblewrap sandbox for a kernel or for judges: Python to read, and a scratch folder."""

import json
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from course.data.downloads import cache_folder
from course.errors import CourseError
from course.execution.fingerprint import PACKAGE

WORK_FOLDER = "/tmp/work"
SYSTEM = (
    "/usr",
    "/bin",
    "/lib",
    "/lib64",
    "/etc/alternatives",
    "/etc/fonts",
    "/etc/ld.so.cache",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
)
HOW_TO_GET_IT = (
    "Grading runs students' code, so it needs Linux 5.14 or later with bubblewrap 0.8 or later: "
    "`sudo apt install bubblewrap`, or `sudo dnf install bubblewrap`. On Windows use WSL 2; on "
    "macOS use a Linux virtual machine, or Linux workers with --scheduler. See docs/confinement.md."
)


def refusal(reason: str) -> CourseError:
    return CourseError(f"Students' code cannot be confined here: {reason}. {HOW_TO_GET_IT}")


def sandbox_command(
    private: Sequence[str], disk_mb: int, mounts: Mapping[Path, Path] = {}
) -> list[str]:
    """The bubblewrap command. `private` folders stay hidden even if they lie within /usr.

    `mounts` says which folder is to appear at each further place.
    """
    bwrap = shutil.which("bwrap")
    if bwrap is None:
        raise refusal("bubblewrap (bwrap) is not installed")
    command = [bwrap, "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]
    command += ["--new-session", "--as-pid-1", "--clearenv", "--dev", "/dev"]
    for scratch in ("/tmp", "/dev/shm"):
        command += ["--size", str(disk_mb * 2**20), "--tmpfs", scratch]

    shown = {path: path for path in _readable()} | dict(mounts)
    # Another installed copy of the package would hold the same checks.
    copies = {
        Path(each, "course") for each in (*site.getsitepackages(), site.getusersitepackages())
    }
    hidden = {path.resolve() for path in (*map(Path, private), Path.home(), *copies)}
    hidden -= {PACKAGE.resolve()}
    masks = {
        folder / secret.relative_to(folder.resolve())
        for folder in shown
        for secret in hidden
        if secret.is_dir() and secret.is_relative_to(folder.resolve())
    }
    # Outer folders first, so that a virtual environment shows through its hidden course folder.
    for path in sorted(shown.keys() | masks, key=lambda path: (len(path.parts), path)):
        command += (
            ["--tmpfs", str(path)] if path in masks else ["--ro-bind", str(shown[path]), str(path)]
        )
    command += ["--dir", WORK_FOLDER]
    # A real /proc would lead to the interpreter's file outside. TensorFlow needs these two.
    command += ["--symlink", sys.executable, "/proc/self/exe"]
    command += ["--symlink", os.devnull, "/proc/self/cmdline"]
    for path in (*sorted(masks), Path("/dev"), Path("/")):
        command += ["--remount-ro", str(path)]
    return command


def _readable() -> set[Path]:
    python = [
        Path(prefix, part)
        for prefix in (sys.prefix, sys.base_prefix)
        for part in ("bin", "lib", "lib64", "pyvenv.cfg")
    ]
    packages = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    wanted: list[str | Path] = [
        *SYSTEM,
        *python,
        *packages,
        cache_folder(),
    ]
    return {Path(path).absolute() for path in wanted if Path(path).exists()}


class Sandbox:
    """Empty until a kernel joins it. Closing it ends every process in it and frees its files."""

    def __init__(self, command: Sequence[str]) -> None:
        read_end, write_end = os.pipe()
        # `cat` holds the namespaces open, and ends when the grader does, however that happens.
        self._bwrap = subprocess.Popen(
            [*command, "--info-fd", str(write_end), "/bin/cat"],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=[write_end],
            env={},
            start_new_session=True,
        )
        os.close(write_end)
        with os.fdopen(read_end, "rb") as info:
            if not self._is_ready():
                complaint = self._bwrap.communicate()[1].decode(errors="replace")
                raise refusal(complaint.strip().rstrip("."))
            self.pid: int = json.load(info)["child-pid"]

    def _is_ready(self) -> bool:
        """An echo shows that `cat` is running, and so that every mount is in place."""
        assert self._bwrap.stdin and self._bwrap.stdout
        try:
            self._bwrap.stdin.write(b".")
        except BrokenPipeError:
            return False
        return self._bwrap.stdout.read(1) == b"."

    def close(self) -> None:
        with self._bwrap:
            self._bwrap.kill()
