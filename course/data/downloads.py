"""The cache that holds everything the course downloads."""

import hashlib
import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from course.errors import CourseError
from course.support.files import new_file_beside


def cache_folder() -> Path:
    return Path(os.environ.get("COURSE_CACHE") or platformdirs.user_cache_dir("keras-course"))


def fetch(url: str, checksum: str, name: str) -> Path:
    """Return the cached file `name`, downloading it first if it is missing or damaged.

    `checksum` is "sha256:..." or "md5:...".
    """
    path = cache_folder() / name
    if not is_cached(checksum, name):
        download(url, checksum, name, f"Or get a copy from elsewhere and save it as {path}.")
    return path


def is_cached(checksum: str, name: str) -> bool:
    """Whether the file is in the cache, readable and intact. If so, others may read it too."""
    path = cache_folder() / name
    try:
        intact = _matches(path, checksum)
    except OSError:
        return False
    if intact:
        _share(path)
    return intact


def download(url: str, checksum: str, name: str, otherwise: str, **options: Any) -> None:
    """Put a file in the cache, whole or not at all.

    `otherwise` says how to manage without the download. `options` are those of `transfer`.
    """
    from course.data.transfer import TransferFailed, transfer  # Its imports are slow.

    path = cache_folder() / name
    try:
        with new_file_beside(path) as partial:
            transfer(url, partial, path.name, **options)
            if not _matches(partial, checksum):
                raise TransferFailed(
                    "What arrived does not match the published checksum, so it was not kept. If "
                    "this network has a sign-in page, sign in. Then try again; if it recurs, the "
                    "publisher has changed the file."
                )
            partial.replace(path)
    except TransferFailed as error:
        raise CourseError(f"Could not download {url}. {error} {otherwise}") from error
    except OSError as error:
        if isinstance(error, PermissionError):
            advice = "Ask the cache's owner to fetch it with `course data`, which also shares it"
        else:
            advice = "Make room there"
        raise CourseError(
            f"Could not save {path} ({error.strerror}). {advice}, or set the COURSE_CACHE "
            "variable to a folder that you can write to."
        ) from error


def _matches(path: Path, checksum: str) -> bool:
    algorithm, expected = checksum.split(":")
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest() == expected


def _share(path: Path) -> None:
    """Give a file of ours that was saved as private the mode that a new one would have."""
    status = path.stat()
    if stat.S_IMODE(status.st_mode) == 0o600 and status.st_uid == os.geteuid():
        # The cache may be read-only. Asking for the umask would change it under other threads.
        with suppress(OSError), new_file_beside(path) as example:
            shutil.copymode(example, path)
