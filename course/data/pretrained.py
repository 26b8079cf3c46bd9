"""MobileNetV3-Small with the weights it learned on ImageNet, downloaded once from Hugging Face."""

import contextlib
import hashlib
import io
from pathlib import Path
from typing import Any

import numpy as np

from course.data.downloads import cache_folder
from course.errors import CourseError

REPOSITORY = "timm/mobilenetv3_small_100.lamb_in1k"
CHECKSUMS = {
    "config.json": "07194b4b5f5140b0d1d1b80c49b6568b726c6e2f88858340cb7618061816b6e8",
    "model.safetensors": "46d2c063b18125884c48937afa4c49e18128869e52e8db96df48bf0a4d7ff697",
}

# The base's input rule, for red, green and blue: (pixels / 255 - mean) / deviation.
IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], dtype="float32")
IMAGENET_DEVIATION = np.array([0.229, 0.224, 0.225], dtype="float32")


def pretrained_base() -> Any:
    """A new, trainable copy of the base. It does not scale its inputs: apply the rule above.

    It maps (n, height, width, 3) to (n, height / 32, width / 32, 576).
    """
    folder = fetch_weights()
    import keras_hub

    with contextlib.redirect_stdout(io.StringIO()):  # It prints a line for every layer.
        return keras_hub.models.Backbone.from_preset(str(folder))


def weights_ready() -> bool:
    """Fetch the weights, or print why not, so that a notebook can run on without them."""
    try:
        fetch_weights()
    except CourseError as problem:
        print(problem)
        return False
    return True


def fetch_weights() -> Path:
    """The folder that holds the weights. With intact files there, this only reads."""
    folder = cache_folder() / REPOSITORY.split("/")[1]
    for name in CHECKSUMS:
        if _is_intact(folder / name):
            continue
        _download(name, folder)
        if not _is_intact(folder / name):
            raise CourseError(
                f"The downloaded {name} does not match its published checksum, so it will not be "
                "used. Try again; if it recurs, the publisher has changed the file."
            )
    return folder


def _is_intact(path: Path) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == CHECKSUMS[path.name]


def _download(name: str, folder: Path) -> None:
    import huggingface_hub as hub
    from huggingface_hub.constants import HF_HUB_ETAG_TIMEOUT

    hub.logging.set_verbosity_error()  # It urges anonymous users to sign in, which none need do.

    try:
        # Without a network the download retries for half a minute; this one request does not.
        hub.get_hf_file_metadata(hub.hf_hub_url(REPOSITORY, name), timeout=HF_HUB_ETAG_TIMEOUT)
        hub.hf_hub_download(REPOSITORY, name, local_dir=folder, force_download=True)
    # The client's errors share no base class, and they differ between its versions.
    except Exception as error:
        raise CourseError(
            f"The pretrained weights (10 MB) are not in {folder}, and downloading them from "
            f"huggingface.co failed ({type(error).__name__}). Connect to the internet and run this "
            "again. Or run `course data` on a connected computer, copy the folder that it names to "
            "this computer, and set the COURSE_CACHE variable to the path of the copy."
        ) from error
