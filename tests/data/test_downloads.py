"""Downloads, and the aerial photographs, against a local server."""

import hashlib
import io
import json
import os
import shutil
import socket
import ssl
import subprocess
import sys
import time
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from course.data import aerial
from course.data.downloads import fetch
from course.data.prefetch import prefetch
from course.errors import CourseError
from tests.data.publisher import publisher
from tests.notebooks import ROOT

REAL = ROOT.parent / "shared/data/outside/aerial"
DATA = bytes(range(256)) * 1000


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def server(cache, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with publisher() as server:
        yield server


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses between tries, which are noted and not taken."""
    waits = []
    clock = SimpleNamespace(sleep=waits.append, time=time.time)
    monkeypatch.setattr("urllib3.util.retry.time", clock)
    return waits


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


def publish(server, name, body):
    server.files[f"/{name}"] = body
    url = f"{server.url}/{name}"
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


@pytest.mark.parametrize("fault", [(429, {}), (500, {}), (502, {}), (503, {}), "hang up", "cut"])
def test_a_passing_fault_is_retried(server, waits, fault):
    server.faults = [fault] * 4
    assert fetch(*publish(server, "data.bin", DATA)).read_bytes() == DATA
    assert waits == [2, 4, 8]


@pytest.mark.parametrize(("asked", "taken"), [("7", [7]), ("soon", [])])
def test_retry_after_is_honoured_aloud(server, waits, capsys, asked, taken):
    server.faults = [(429, {"Retry-After": asked})]
    assert fetch(*publish(server, "data.bin", DATA)).read_bytes() == DATA
    assert waits == taken
    assert ("again in 7 s" in capsys.readouterr().out) == bool(taken)


@pytest.mark.parametrize(
    ("faults", "tries", "message"),
    [
        ([(404, {})], 1, "no such file .HTTP 404., so trying again will not help"),
        ([(403, {})], 1, "refused .HTTP 403.*another network"),
        ([(429, {})], 5, "too many requests .HTTP 429.*in a few minutes"),
        ([(429, {"Retry-After": "3600"})], 1, "HTTP 429.*in 60 min"),
        ([(503, {})], 5, "down or overloaded .HTTP 503.*in a few minutes"),
        (["hang up"], 5, "kept dropping"),
        (["cut"], 5, "kept dropping"),
        (["cut", (503, {})], 5, "kept dropping"),
    ],
)
def test_a_lasting_fault_is_named_and_leaves_nothing(server, cache, faults, tries, message):
    source = publish(server, "data.bin", DATA)
    server.faults = faults * 10
    with pytest.raises(CourseError, match=message) as failure:
        fetch(*source)
    assert "Connect to the internet" not in str(failure.value)
    assert (len(server.requests), files_under(cache)) == (tries, [])
    server.faults = []
    assert fetch(*source).read_bytes() == DATA


def test_no_connection_fails_at_once(server, closed_port, waits):
    server.url = closed_port
    with pytest.raises(CourseError, match="no connection.*Connect to the internet"):
        fetch(*publish(server, "data.bin", DATA))
    assert not waits


def test_a_proxy_is_used_and_named_when_it_is_down(server, closed_port, monkeypatch):
    _, checksum, name = publish(server, "data.bin", DATA)
    url = f"{closed_port}/{name}"
    server.files[url] = DATA
    monkeypatch.delenv("NO_PROXY", raising=False)
    monkeypatch.delenv("no_proxy")
    monkeypatch.setenv("http_proxy", closed_port)
    with pytest.raises(CourseError, match="The proxy could not be reached"):
        fetch(url, checksum, name)
    monkeypatch.setenv("http_proxy", server.url)
    server.faults = ["hang up"]
    assert fetch(url, checksum, name).read_bytes() == DATA


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
@pytest.mark.parametrize("variable", ["REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"])
def test_a_networks_own_certificate_works_once_trusted(server, tmp_path, monkeypatch, variable):
    command = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out certificate"
    names = ["-subj", "/CN=campus", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command.split(), *names], cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    with publisher(tls) as secure:
        source = publish(secure, "data.bin", DATA)
        with pytest.raises(CourseError, match="not trusted.*REQUESTS_CA_BUNDLE"):
            fetch(*source)
        monkeypatch.setenv(variable, str(tmp_path / "certificate"))
        assert fetch(*source).read_bytes() == DATA


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no umask")
@pytest.mark.parametrize("umask", [0o022, 0o002, 0o077])
def test_the_cache_follows_the_umask_even_for_a_file_left_private(server, cache, umask):
    source = publish(server, "set/data.bin", DATA)
    before = os.umask(umask)
    try:
        path = fetch(*source)
        modes = [each.stat().st_mode & 0o777 for each in (cache, path.parent, path)]
        assert modes == [0o777 & ~umask, 0o777 & ~umask, 0o666 & ~umask]
        path.chmod(0o600)
        assert fetch(*source).stat().st_mode & 0o777 == 0o666 & ~umask
    finally:
        os.umask(before)
    assert (len(server.requests), files_under(cache)) == (1, [path])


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


def test_a_missing_file_says_where_to_put_a_copy(server, cache):
    source = publish(server, "data.bin", DATA)
    server.files.clear()
    with pytest.raises(CourseError, match=r"save it as .*data\.bin"):
        fetch(*source)
    (cache / "data.bin").write_bytes(DATA)
    assert fetch(*source).read_bytes() == DATA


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
