"""Fetching uv, and giving it the index, proxy and certificates that pip would have used.

run.py loads this file by its path to find a suitable Python, so Python 3.6 must be able to run it.
"""

import ast
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

VERSION = "0.14.0"
NO_PIP = "This Python has no pip. On Debian or Ubuntu, run: sudo apt install python3-venv"
NO_UV = "Could not fetch the installer, uv. Check the internet connection, and try again."


class InstallError(Exception):
    """Its text says what went wrong, and what to do."""


class Uv:
    def __init__(self, folder: Path) -> None:
        """Find uv in `folder`, or fetch it there."""
        folder.mkdir(parents=True, exist_ok=True)
        self.program = folder / ("uv-" + VERSION + (".exe" if os.name == "nt" else ""))
        self.cache = folder / "cache"
        with tempfile.TemporaryDirectory(dir=str(folder)) as scratch, ThreadPoolExecutor() as pool:
            pip = _pip(Path(scratch))
            listing = pool.submit(_output, pip + ["config", "list"], "pip's settings are damaged.")
            if not self.program.exists():
                _fetch(pip, Path(scratch), self.program)
            settings = pip_settings(listing.result())
        self.options = ["--no-index"] if _is_on(settings.get("no-index", "")) else []
        self.variables = variables_for(settings, dict(os.environ))
        # Beside the environment its files are linked, not copied, and the home folder stays empty.
        self.variables["UV_CACHE_DIR"] = str(self.cache)

    def find_python(self, versions: str) -> str:
        """A Python that is on this computer, or else one that uv downloads."""
        find = [str(self.program), "python", "find", "--system", "--no-project", versions]
        try:
            return _output(find, "", self.variables).strip()
        except InstallError:
            install = [str(self.program), "python", "install", "--no-bin", "--no-registry"]
            _output(install + [versions], "uv could not download one.", self.variables)
            return _output(find, "uv could not find one.", self.variables).strip()


def pip_settings(listing: str) -> "dict[str, str]":
    """What `pip install` would go by, from the output of `pip config list`."""
    settings = {}
    for section in ("global.", "install.", ":env:."):
        for line in listing.splitlines():
            if line.startswith(section):
                name, _, value = line[len(section) :].partition("=")
                settings[name.replace("default-timeout", "timeout")] = ast.literal_eval(value)
    return settings


def variables_for(pip: "dict[str, str]", given: "dict[str, str]") -> "dict[str, str]":
    """uv's environment. It reads none of pip's settings, and the user's own for uv come first."""
    timeout = pip.get("timeout")
    translated = {
        "UV_INDEX_URL": pip.get("index-url"),
        "UV_EXTRA_INDEX_URL": " ".join(_places(pip.get("extra-index-url", ""))),
        "UV_FIND_LINKS": ",".join(_places(pip.get("find-links", ""))),
        # pip looks in every index, while uv would stop at the first that knows the name.
        "UV_INDEX_STRATEGY": "unsafe-best-match",
        "UV_INSECURE_HOST": " ".join(pip.get("trusted-host", "").split()),
        "UV_HTTP_TIMEOUT": timeout and str(max(1, round(float(timeout)))),
        "UV_HTTP_RETRIES": pip.get("retries"),
        "UV_KEYRING_PROVIDER": "subprocess" if pip.get("keyring-provider") == "subprocess" else "",
        "UV_SYSTEM_CERTS": "1",
        "SSL_CLIENT_CERT": pip.get("client-cert"),
    }
    proxy = pip.get("proxy")
    # These come before the general variables in pip too.
    overriding = {
        "SSL_CERT_FILE": os.path.expanduser(  # noqa: PTH111
            pip.get("cert") or given.get("REQUESTS_CA_BUNDLE") or given.get("CURL_CA_BUNDLE") or ""
        ),
        **dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"], proxy),
    }
    return {**_filled(translated), **given, **_filled(overriding)}


def _filled(variables: "dict[str, str | None]") -> "dict[str, str]":
    return {name: value for name, value in variables.items() if value}


def _places(setting: str) -> "list[str]":
    """pip passes over a folder that is not there, and uv would stop."""
    places = [os.path.expanduser(place) for place in setting.split()]  # noqa: PTH111
    return [place for place in places if "://" in place or Path(place).exists()]


def _is_on(setting: str) -> bool:
    return setting.lower() in ("1", "y", "yes", "t", "true", "on")


def _pip(scratch: Path) -> "list[str]":
    python = sys.executable
    if not find_spec("pip"):
        _output([python, "-m", "venv", str(scratch / "pip")], NO_PIP)
        python = str(scratch / "pip" / ("Scripts" if os.name == "nt" else "bin") / "python")
    return [python, "-m", "pip", "--disable-pip-version-check"]


def _fetch(pip: "list[str]", scratch: Path, program: Path) -> None:
    options = ["--no-compile", "--only-binary=:all:", "--ignore-requires-python", "--no-user"]
    options += ["--quiet", "--no-deps", "--no-cache-dir"]  # Each saves time.
    command = pip + ["install", "--target", str(scratch / "uv"), *options, "uv==" + VERSION]
    _output(command, NO_UV, {**os.environ, "PIP_REQUIRE_VIRTUALENV": "0"})
    if not program.exists():  # Another run.py may have been quicker, and be using it.
        (scratch / "uv" / "bin" / ("uv.exe" if os.name == "nt" else "uv")).replace(program)


def _output(command: "list[str]", advice: str, variables: "dict[str, str] | None" = None) -> str:
    done = subprocess.run(
        command,
        env={**(variables or os.environ), "PYTHONIOENCODING": "utf-8"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise InstallError(f"{(done.stderr or done.stdout).strip()}\n{advice}")
    return done.stdout
