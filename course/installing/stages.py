"""Installing a project into its environment, a stage at a time.

| Stage | Holds |
|---|---|
| first | The course, and each of its dependencies that `LATER` does not list |
| rest | All of requirements.txt |
| tests | All of requirements-dev.txt |

Every stage takes the same pinned versions, so a later one only adds to what a kernel is using.
"""

import csv
import hashlib
import json
import os
import shutil
import subprocess
import sys
import time
import venv
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from course.errors import CourseError
from course.installing import computer, import_gate
from course.installing.environment import Environment, InstallStatus
from course.installing.locks import lock_if_free
from course.installing.uv_tool import InstallError, Uv
from course.support.files import write_atomically

Stage = Literal["first", "rest", "tests"]

KERAS = {"keras": "keras", "keras-hub": "keras_hub", "tensorflow": "tensorflow"}
LATER = KERAS | {
    "alembic": "alembic",
    "h5py": "h5py",
    "huggingface-hub": "huggingface_hub",
    "joblib": "joblib",
    "lxml": "lxml",
    "nbgrader": "nbgrader",
    "pandas": "pandas",
    # JupyterLab does without it, and starts sooner.
    "rfc3987-syntax": "rfc3987_syntax",
    "sacrebleu": "sacrebleu",
    "safetensors": "safetensors",
    "scikit-learn": "sklearn",
    "scipy": "scipy",
    "sqlalchemy": "sqlalchemy",
}
"""What modules 1 and 2 do without, and the name that each is imported by."""
SIZES = {"first": 0.4e9, "rest": 2.6e9, "tests": 0.3e9}
"""Roughly what each stage adds, in bytes, on Linux, where it is most."""
GATE = "_course_import_gate"
ARRIVING = "Keras and TensorFlow are being installed. Modules 1 and 2 work meanwhile."
DID_NOT_FINISH = (
    "The install did not finish. Check the internet connection, and try again: what has arrived "
    "is kept."
)


class DownloadError(InstallError):
    """uv failed, which it may not do next time."""


class Installer:
    def __init__(self, project: Path, environment: Environment) -> None:
        self._project, self._environment = project, environment
        self._stamp = environment.own / "installed.json"
        self._cut_off = environment.own / "cut-off"
        self._unavailable = computer.without_tensorflow()

    def has(self, stage: Stage) -> bool:
        return stage in self._whole_stages()

    def install(self, stage: Stage) -> None:
        """Install a stage, or wait for whoever is doing so."""
        if self.has(stage):
            return
        computer.require_short_path(self._environment.folder)
        self._environment.own.mkdir(parents=True, exist_ok=True)
        has_said = False
        while not self.has(stage):
            with lock_if_free(self._environment.installing_lock) as lock:
                if lock is not None and not self.has(stage):
                    return self._install(stage, lock)
            if not has_said and not self.has(stage):
                print("Waiting for an install that is already under way.", flush=True)
                has_said = True
            time.sleep(0.2)

    def open_gate(self) -> None:
        """Let imports through, now that everything is there."""
        (self._environment.libraries / f"{GATE}.pth").unlink(missing_ok=True)
        self._environment.record(InstallStatus("done"))

    def compile(self, workers: int) -> None:
        """uv leaves out the bytecode, without which the first `import keras` is slow."""
        command = ["-Im", "compileall", "-qq", f"-j{workers}", str(self._environment.libraries)]
        # Some packages hold files that are not valid Python, so the exit code means nothing.
        subprocess.run([self._environment.python, *command], capture_output=True)

    def _install(self, stage: Stage, lock: int) -> None:
        environment = self._environment
        if not self._is_usable():
            self._make_environment()
        self._save(whole := self._whole_stages())
        if stage == "first":
            print(f"Installing into {environment.folder}", flush=True)
        if not (self._unavailable or "rest" in whole):
            self._close_gate(LATER, InstallStatus("running", ARRIVING))
        uv = Uv(environment.own)
        if self._cut_off.exists():
            _forget_half_installed(environment.libraries)
        if not (environment.libraries / "tensorflow").exists():
            computer.require_room(environment.folder, SIZES[stage] - _size_of(uv.cache))
        self._cut_off.touch()
        self._run(uv, stage, lock)
        self._cut_off.unlink()
        if self._unavailable:
            self._close_gate(KERAS, InstallStatus("unavailable", self._unavailable))
            whole.append("rest")
        self._save([*whole, stage])
        if stage == "rest":
            self.open_gate()
        _remove(uv.cache)

    def _run(self, uv: Uv, stage: Stage, lock: int) -> None:
        command = [str(uv.program), "pip", "install", f"--python={self._environment.python}"]
        with subprocess.Popen(
            [*command, *uv.options, *self._arguments(stage)],
            cwd=self._project,
            env=uv.variables,
            # If we are killed and uv is not, the lock lasts as long as it does.
            pass_fds=[lock] * (os.name != "nt"),
        ) as process:
            while _is_still_running(process, seconds=2):
                if stage == "rest":
                    fraction = min(_size_of(uv.cache) / SIZES[stage], 0.99)
                    self._environment.record(InstallStatus("running", ARRIVING, fraction))
        if process.returncode:
            raise DownloadError(DID_NOT_FINISH)

    def _arguments(self, stage: Stage) -> list[str]:
        if stage != "first":
            return ["--requirements", self._pins(stage)]
        left_out = self._environment.own / "left-out.txt"
        left_out.write_text("\n".join(KERAS if self._unavailable else LATER))
        # Where TensorFlow has no wheel, some pinned versions have none either.
        versions = "--only-binary=:all:" if self._unavailable else "--constraints=requirements.txt"
        # uv splits this option's value at spaces, and an address has none.
        return ["--editable=.", "pip", versions, f"--excludes={left_out.as_uri()}"]

    def _pins(self, stage: Stage) -> str:
        return "requirements-dev.txt" if stage == "tests" else "requirements.txt"

    def _digest(self, stage: Stage) -> str:
        """It changes whenever the stage has to be installed again."""
        pins = self._project / self._pins(stage)
        content = os.fsencode(self._environment.folder) + pins.read_bytes()
        if stage == "first":
            content += (self._project / "pyproject.toml").read_bytes() + os.fsencode(self._project)
            content += " ".join(LATER).encode()
        return hashlib.sha256(content).hexdigest()

    def _whole_stages(self) -> list[Stage]:
        if not (self._stamp.exists() and self._environment.python.exists()):
            return []
        stored = json.loads(self._stamp.read_bytes())
        return [stage for stage, digest in stored.items() if digest == self._digest(stage)]

    def _save(self, stages: list[Stage]) -> None:
        digests = {stage: self._digest(stage) for stage in stages}
        write_atomically(self._stamp, json.dumps(digests).encode())

    def _is_usable(self) -> bool:
        """A virtual environment breaks when it is moved, and when its Python is removed."""
        settings = self._environment.folder / "pyvenv.cfg"
        if not (settings.exists() and self._environment.python.exists()):
            return False
        lines = settings.read_text(encoding="utf-8").splitlines()
        return any(line.endswith(f" {self._environment.folder}") for line in lines)

    def _make_environment(self) -> None:
        folder = self._environment.folder
        if Path(sys.prefix).resolve() == folder:
            raise InstallError(f"{folder} must be made again. Run run.py with another Python.")
        self._stamp.unlink(missing_ok=True)
        for path in folder.iterdir():
            if path != self._environment.own:
                _remove(path)
        venv.create(folder, symlinks=os.name != "nt")

    def _close_gate(self, held: dict[str, str], status: InstallStatus) -> None:
        self._environment.record(status)
        gate = self._environment.libraries / GATE
        write_atomically(gate.with_suffix(".py"), Path(import_gate.__file__).read_bytes())
        line = f"import {gate.name}; {gate.name}.hold({[*held.values()]})\n"
        write_atomically(gate.with_suffix(".pth"), line.encode())


def wait_for(modules: Iterable[str]) -> None:
    """Wait, before a run with a time limit, for any of these that is still being installed."""
    environment, tops = Environment(Path(sys.prefix)), {name.partition(".")[0] for name in modules}
    held = KERAS if environment.status().state == "unavailable" else LATER
    if tops & {*held.values()} and (status := environment.wait()).state != "done":
        raise CourseError(status.sentence)


def _is_still_running(process: subprocess.Popen[bytes], seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is None


def _forget_half_installed(libraries: Path) -> None:
    """uv takes a package for installed if its .dist-info is there, though its files may not be."""
    for package in libraries.glob("*.dist-info"):
        try:
            with (package / "RECORD").open(encoding="utf-8", newline="") as file:
                sizes = {name: int(size) for name, _, size in csv.reader(file) if size}
            is_whole = f"{package.name}/INSTALLER" in sizes and all(
                _long(libraries / name).stat().st_size >= size for name, size in sizes.items()
            )
        except (OSError, ValueError):
            is_whole = False
        if not is_whole:
            _remove(package)


def _size_of(folder: Path) -> int:
    """uv is adding and moving files meanwhile."""
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                size += os.lstat(f"{parent}/{name}").st_size
    return size


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(_long(path), ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _long(path: Path) -> Path:
    """The form in which Windows takes a path of any length."""
    is_local = os.name == "nt" and path.drive.endswith(":")
    return Path(rf"\\?\{os.path.normpath(path)}") if is_local else path
