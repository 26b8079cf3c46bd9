"""Version 0.1.0, for the benchmarks that have it as their baseline."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.notebooks import ROOT

RELEASED = "ad2b017"
ONLY_IT_NEEDS = "pooch==1.9.0"


@contextmanager
def released() -> Iterator[Path]:
    """A clone of it. With `PYTHONPATH` set to that, it runs on this environment's libraries."""
    with tempfile.TemporaryDirectory() as scratch:
        root = clone(Path(scratch, "released"), RELEASED)
        install = ["pip", "install", "--quiet", "--no-deps", "--target", root, ONLY_IT_NEEDS]
        subprocess.run([sys.executable, "-m", *install], check=True, capture_output=True)
        # An install has its bytecode, so a timing should not include making it.
        subprocess.run([sys.executable, "-m", "compileall", "-q", root / "course"], check=True)
        yield root


def clone(folder: Path, commit: str) -> Path:
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, folder], check=True)
    return check_out(folder, commit)


def check_out(folder: Path, commit: str) -> Path:
    subprocess.run(["git", "checkout", "--quiet", "--detach", commit], cwd=folder, check=True)
    return folder
