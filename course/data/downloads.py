"""The cache that holds everything the course downloads."""

import os
from pathlib import Path

import platformdirs

from course.errors import CourseError


def cache_folder() -> Path:
    return Path(os.environ.get("COURSE_CACHE") or platformdirs.user_cache_dir("keras-course"))


def fetch(url: str, checksum: str, name: str) -> Path:
    """Return the cached file `name`, downloading it first if it is missing or damaged.

    `checksum` is "sha256:..." or "md5:...". An interrupted download leaves nothing under `name`.
    """
    import pooch
    import requests

    path = cache_folder() / name
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(url, checksum, path.name, path.parent, progressbar=True)
    except requests.RequestException as error:
        raise CourseError(
            f"Could not download {url} ({type(error).__name__}). Connect to the internet and try "
            f"again, or fetch it on another computer and save it as {path}."
        ) from error
    except ValueError as error:
        raise CourseError(
            f"The file at {url} does not match its published checksum, so it was not kept. "
            "Try again; if it recurs, the publisher has changed the file."
        ) from error
    return path
