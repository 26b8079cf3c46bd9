"""The cache that holds everything the course downloads."""

import os
import sys
from pathlib import Path
from typing import Any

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
    from tqdm import tqdm

    def download(*arguments: Any) -> None:
        # pooch's own bar goes to stderr, which a notebook paints red.
        with tqdm(desc=path.name, total=1, unit="B", unit_scale=True, file=sys.stdout) as bar:
            pooch.HTTPDownloader(progressbar=bar, chunk_size=2**16)(*arguments)

    path = cache_folder() / name
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(url, checksum, path.name, path.parent, downloader=download)
    except requests.RequestException as error:
        raise CourseError(
            f"Could not download {url} ({type(error).__name__}). Connect to the internet and try "
            f"again, or fetch it on another computer and save it as {path}."
        ) from error
    except OSError as error:
        raise CourseError(
            f"Could not save {path} ({error.strerror}). Make room there, or set the COURSE_CACHE "
            "variable to a folder that you can write to."
        ) from error
    except ValueError as error:
        raise CourseError(
            f"The file at {url} does not match its published checksum, so it was not kept. "
            "Try again; if it recurs, the publisher has changed the file."
        ) from error
    return path
