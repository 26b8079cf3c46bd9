"""The pretrained base: downloaded once, then usable with no network."""

import hashlib
import os
import shutil
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from huggingface_hub import constants, file_download
from sklearn.linear_model import LogisticRegression

from course.cli import main
from course.data import pretrained
from course.data.scenes import scenes
from course.errors import CourseError

FILES = {"config.json": b"{}", "model.safetensors": b"weights" * 1000}


class Hub(BaseHTTPRequestHandler):
    """Serves `server.files` as Hugging Face would, and notes each download."""

    def do_HEAD(self):
        self.name = self.path.split("/")[-1]
        body = self.server.files[self.name]
        self.send_response(200)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.server.downloads.append(self.name)
        self.wfile.write(self.server.files[self.name])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.files, server.downloads = dict(FILES), []
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    template = (
        f"http://127.0.0.1:{server.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
    )
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setenv("COURSE_CACHE", str(tmp_path / "cache"))
    checksums = {name: hashlib.sha256(body).hexdigest() for name, body in FILES.items()}
    monkeypatch.setattr(pretrained, "CHECKSUMS", checksums)
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def real_weights():
    try:
        return pretrained.fetch_weights()
    except CourseError as problem:
        pytest.skip(str(problem))


def unplug(monkeypatch):
    """Make every connection fail, and return the list of those that were tried."""
    tried = []

    def refuse(address, *_, **__):
        tried.append(address)
        raise OSError("Network is unreachable")

    monkeypatch.setattr(socket, "create_connection", refuse)
    return tried


def test_course_data_downloads_once_and_names_the_folder(hub, tmp_path, capsys, monkeypatch):
    assert main(["data"]) == 0
    assert str(tmp_path / "cache") in capsys.readouterr().out
    tried = unplug(monkeypatch)
    assert main(["data"]) == 0
    assert (hub.downloads, tried) == (list(FILES), [])


def test_interrupted_download_recovers(hub, monkeypatch):
    def interrupt(_url, file, **_):
        file.write(b"we")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(file_download, "http_get", interrupt)
        pretrained.fetch_weights()
    folder = pretrained.fetch_weights()
    assert {name: (folder / name).read_bytes() for name in FILES} == FILES


def test_damaged_file_is_fetched_again(hub):
    weights = pretrained.fetch_weights() / "model.safetensors"
    weights.write_bytes(b"weights")
    pretrained.fetch_weights()
    assert weights.read_bytes() == FILES["model.safetensors"]
    assert hub.downloads == [*FILES, "model.safetensors"]


def test_download_with_the_wrong_checksum_is_refused(hub):
    hub.files["model.safetensors"] = b"<html>Please sign in</html>"
    with pytest.raises(CourseError, match="checksum"):
        pretrained.fetch_weights()


def test_with_no_network_it_tries_once_and_says_what_to_do(hub, monkeypatch, capsys):
    tried = unplug(monkeypatch)
    with pytest.raises(CourseError, match="course data.*COURSE_CACHE"):
        pretrained.pretrained_base()
    assert len(tried) == 1
    assert not pretrained.weights_ready()
    assert "Connect to the internet" in capsys.readouterr().out


def test_copied_folder_stands_in_for_the_hub_silently(real_weights, tmp_path):
    """As in an offline classroom on Windows: no network, and no tensorflow-text."""
    copy = tmp_path / real_weights.name
    shutil.copytree(real_weights, copy, ignore=shutil.ignore_patterns(".*"))
    script = (
        "import socket, sys; socket.socket.connect = None; sys.modules['tensorflow_text'] = None\n"
        "from course.data.pretrained import np, pretrained_base\n"
        "print(tuple(pretrained_base()(np.zeros((1, 96, 96, 3))).shape))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        env={**os.environ, "COURSE_CACHE": str(tmp_path)},
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.stdout.strip(), done.stderr) == ("(1, 3, 3, 576)", "")
    assert sorted(path.name for path in copy.iterdir()) == sorted(pretrained.CHECKSUMS)


def test_input_rule_is_the_publishers(real_weights):
    import keras_hub

    converter = keras_hub.layers.ImageConverter.from_preset(str(real_weights))
    converter.image_size = (96, 96)
    images = scenes(2).images
    ours = (images / 255 - pretrained.IMAGENET_MEAN) / pretrained.IMAGENET_DEVIATION
    np.testing.assert_allclose(converter(images), ours, atol=1e-5)


def test_features_tell_clothes_apart_from_few_examples(real_weights):
    train, test = scenes(160, "train", items=1), scenes(160, "test", items=1)
    images = np.concatenate([train.images, test.images]) / 255
    scaled = (images - pretrained.IMAGENET_MEAN) / pretrained.IMAGENET_DEVIATION
    features = pretrained.pretrained_base().predict(scaled, verbose=0).mean(axis=(1, 2))
    head = LogisticRegression(max_iter=1000).fit(features[:160], train.labels)
    assert head.score(features[160:], test.labels) > 0.65
