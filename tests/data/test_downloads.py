"""Downloads, and the aerial photographs, against a local server."""

import hashlib
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image

from course.data import aerial
from course.data.downloads import fetch
from course.data.prefetch import prefetch
from course.errors import CourseError
from tests.notebooks import ROOT

REAL = ROOT.parent / "shared/data/outside/aerial"
DATA = bytes(range(256)) * 1000


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path not in self.server.files:
            self.send_error(404)
            return
        body = self.server.files[self.path]
        self.send_response(200)
        if self.server.states_length:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: self.server.cut_at])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def server(cache, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.files, server.requests, server.cut_at, server.states_length = {}, [], None, True
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def publish(server, name, body):
    server.files[f"/{name}"] = body
    url = f"http://127.0.0.1:{server.server_port}/{name}"
    return url, f"sha256:{hashlib.sha256(body).hexdigest()}", name


def files_under(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


@pytest.mark.parametrize("states_length", [True, False])
def test_a_file_is_fetched_once_with_progress_that_is_not_an_error(server, capfd, states_length):
    server.states_length = states_length
    source = publish(server, "set/data.bin", DATA)
    assert fetch(*source).read_bytes() == DATA
    shown = capfd.readouterr()
    assert "data.bin" in shown.out and not shown.err
    assert fetch(*source).read_bytes() == DATA
    assert len(server.requests) == 1
    assert not capfd.readouterr().out


def test_a_dropped_connection_leaves_nothing_and_the_next_try_works(server, cache):
    source = publish(server, "data.bin", DATA)
    server.cut_at = 100_000
    with pytest.raises(CourseError, match="Could not download"):
        fetch(*source)
    assert not files_under(cache)
    server.cut_at = None
    assert fetch(*source).read_bytes() == DATA


def test_an_interrupt_leaves_nothing(server, cache, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("tqdm.tqdm.update", interrupt)
    with pytest.raises(KeyboardInterrupt):
        fetch(*publish(server, "data.bin", DATA))
    assert not files_under(cache)


def test_a_changed_file_is_not_kept(server, cache):
    source = publish(server, "data.bin", DATA)
    server.files["/data.bin"] = b"<html>Please sign in</html>"
    with pytest.raises(CourseError, match="checksum"):
        fetch(*source)
    assert not files_under(cache)


def test_a_damaged_copy_is_replaced(server):
    source = publish(server, "data.bin", DATA)
    fetch(*source).write_bytes(b"damaged")
    assert fetch(*source).read_bytes() == DATA


def test_a_missing_file_says_where_to_put_a_copy(server):
    source = publish(server, "data.bin", DATA)
    server.files.clear()
    with pytest.raises(CourseError, match=r"save it as .*data\.bin"):
        fetch(*source)


def test_a_cache_that_cannot_be_written_is_named(server, cache):
    cache.write_bytes(b"a file, not a folder")
    with pytest.raises(CourseError, match="COURSE_CACHE"):
        fetch(*publish(server, "set/data.bin", DATA))


def test_aerial_joins_the_publishers_two_files(server, monkeypatch, capsys):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("UCMerced_LandUse/readme.txt", "About the photographs")
        for name, number, grey in [("river", 0, 30), ("beach", 1, 20), ("beach", 0, 10)]:
            with files.open(f"UCMerced_LandUse/Images/{name}/{name}{number:02}.tif", "w") as file:
                tiff = io.BytesIO()
                Image.new("RGB", (256, 247 + grey), (grey,) * 3).save(tiff, "TIFF")
                file.write(tiff.getvalue())
    records = [
        {"filename": f"{n}.tif", "split": split, "sentences": [{"raw": f"It is tile {n} ."}]}
        for n, split in [(2, "val"), (1, "train"), (3, "test")]
    ]
    captions = json.dumps({"images": records}).encode()
    monkeypatch.setattr(aerial, "IMAGES", publish(server, "images.zip", archive.getvalue()))
    monkeypatch.setattr(aerial, "CAPTIONS", publish(server, "captions.json", captions))
    prefetch("aerial")
    assert "no licence" in capsys.readouterr().out
    pictures = aerial.aerial()
    assert len(server.requests) == 2
    assert pictures.images[:, 0, 0, 0].tolist() == [10, 20, 30]
    assert [pictures.class_names[label] for label in pictures.labels] == ["beach", "beach", "river"]
    assert pictures.captions == [(f"it is tile {n}",) for n in (1, 2, 3)]
    assert pictures.splits.tolist() == ["train", "validation", "test"]


@pytest.mark.skipif(not REAL.is_dir(), reason="the aerial photographs may not be redistributed")
def test_the_real_captions_match_their_checksum_and_their_photographs():
    captions = REAL / "dataset_ucm_modified.json"
    assert aerial.CAPTIONS[1] == f"sha256:{hashlib.sha256(captions.read_bytes()).hexdigest()}"
    pictures = aerial.read_aerial(REAL / "images.zip", captions)
    assert [len(part) for part in pictures.split()] == [1680, 210, 210]
    assert np.bincount(pictures.labels).tolist() == [100] * 21
    for name, word in [("airplane", "airplane"), ("river", "river"), ("tenniscourt", "tennis")]:
        chosen = pictures[pictures.labels == pictures.class_names.index(name)]
        assert sum(word in " ".join(captions) for captions in chosen.captions) >= 98
