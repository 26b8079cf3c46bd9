"""What this computer can take: TensorFlow at all, long paths, and the size of the install."""

import platform
import shutil
import sys
import sysconfig
from pathlib import Path

from course.installing.uv_tool import InstallError

LONGEST_WINDOWS_PATH = 259
LONGEST_PATH_INSIDE = 160
"""Of a file that Python or JupyterLab opens. Only uv touches TensorFlow's longer C++ headers."""
ELSEWHERE = "move the course's folder or, for a class's download, set COURSE_HOME"


def without_tensorflow() -> str:
    """What to tell the student if TensorFlow has no wheel for this Python, and otherwise ""."""
    machine = platform.machine()
    if sys.platform == "win32":
        # Not the machine's kind: an x64 Python on Arm takes x64 wheels.
        has_wheel, kind = sysconfig.get_platform() == "win-amd64", "Arm or 32-bit Python on Windows"
    elif sys.platform == "darwin":
        has_wheel = machine == "arm64" and _numbers(platform.mac_ver()[0]) >= [12]
        kind = "Intel Python on a Mac, or for macOS before 12"
    else:
        library, version = platform.libc_ver()
        is_recent = library == "glibc" and _numbers(version) >= [2, 27]
        has_wheel = is_recent and machine in ("x86_64", "aarch64") and sys.maxsize > 2**32
        kind = "this system"
    if has_wheel:
        return ""
    return (
        f"TensorFlow is not made for {kind}. Modules 1 and 2 work here. For modules 3 to 5 and "
        "the project, upload the notebook from your work folder to Google Colab, where its first "
        "cell installs the course, or use your class's JupyterHub."
    )


def require_short_path(venv: Path) -> None:
    most = LONGEST_WINDOWS_PATH - LONGEST_PATH_INSIDE
    if len(str(venv)) > most and not _allows_long_paths():
        raise InstallError(
            f"{venv} is {len(str(venv))} characters long, and Windows leaves room for {most}. To "
            rf"install in a shorter place, such as C:\course, {ELSEWHERE}."
        )


def require_room(venv: Path, size: float) -> None:
    if (free := shutil.disk_usage(venv).free) < size:
        raise InstallError(
            f"The install needs {size / 1e9:.1f} GB more, and the disk has {free / 1e9:.1f} GB "
            f"free. Make room and try again. To use another disk, {ELSEWHERE}."
        )


def _allows_long_paths() -> bool:
    if sys.platform == "win32":
        import ctypes

        # Windows before 10 lacks the function, and the setting.
        is_enabled = getattr(ctypes.windll.ntdll, "RtlAreLongPathsEnabled", lambda: 0)
        return bool(is_enabled() & 0xFF)  # It returns one byte.
    return True


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdigit()]
