"""The zip: the package, and what a student needs around it."""

import hashlib
import io
import json
import tomllib
import zipfile
from collections.abc import Mapping
from pathlib import Path

from course.edition import EDITION_FILE, Edition
from course.execution.fingerprint import PACKAGE

TOP_FOLDER = "keras-course-class"
CONTENTS_FILE = "contents.json"
"""What run.py installs. Any other file beside it is left from another edition."""
_HERE = Path(__file__).parent
# A wheel carries these files inside the package; a checkout keeps them beside it.
PROJECT = _HERE / "project" if (_HERE / "project").is_dir() else PACKAGE.parent


def with_project(package: Mapping[str, bytes]) -> dict[str, bytes]:
    """All that the zip holds but its edition's number, by path."""
    return {
        **{
            name: (PROJECT / name).read_bytes()
            for name in ("LICENSE", "requirements.txt", "run.py")
        },
        "README.md": (_HERE / "student_readme.md").read_bytes(),
        "pyproject.toml": _pyproject().encode(),
        **{f"course/{name}": content for name, content in package.items()},
    }


def zipped(files: Mapping[str, bytes], edition: Edition) -> bytes:
    """The same files always give the same bytes."""
    files = {**files, f"course/{EDITION_FILE.name}": edition.to_json().encode()}
    digests = {name: hashlib.sha256(files[name]).hexdigest() for name in sorted(files)}
    contents = {"class": edition.class_id, "edition": edition.number, "files": digests}
    files[CONTENTS_FILE] = json.dumps(contents, indent=1).encode() + b"\n"
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(f"{TOP_FOLDER}/{name}")
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # A plain Unix file.
            method = zipfile.ZIP_STORED if name.endswith(".npz") else zipfile.ZIP_DEFLATED
            archive.writestr(entry, files[name], method)
    return buffer.getvalue()


def _pyproject() -> str:
    """Only what it takes to install the package."""
    ours = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))
    kept = ("name", "version", "description", "license", "requires-python", "dependencies")
    tables = {
        "build-system": ours["build-system"],
        "project": {key: ours["project"][key] for key in kept},
        "project.scripts": ours["project"]["scripts"],
        "tool.hatch.build.targets.wheel": {"packages": ["course"]},
    }
    # TOML writes strings, and lists of them, as JSON does.
    return "\n".join(
        f"[{title}]\n" + "".join(f"{key} = {json.dumps(table[key], indent=4)}\n" for key in table)
        for title, table in tables.items()
    )
