"""What is asked of the computer, and of pip's settings, before anything is installed."""

import ast
from pathlib import Path

import pytest

from course.installing import computer
from course.installing.uv_tool import InstallError, pip_settings, variables_for
from tests.notebooks import ROOT


@pytest.mark.parametrize(
    ("system", "machine", "detail", "has_wheel"),
    [
        ("darwin", "arm64", "14.5", True),
        ("darwin", "arm64", "11.7", False),
        ("darwin", "x86_64", "14.5", False),
        ("win32", "AMD64", "win-amd64", True),
        ("win32", "ARM64", "win-amd64", True),
        ("win32", "ARM64", "win-arm64", False),
        ("win32", "AMD64", "win32", False),
        ("linux", "x86_64", "2.36", True),
        ("linux", "aarch64", "2.27", True),
        ("linux", "x86_64", "2.17", False),
        ("linux", "armv7l", "2.36", False),
    ],
)
def test_where_tensorflow_has_a_wheel(monkeypatch, system, machine, detail, has_wheel):
    with monkeypatch.context() as patch:
        patch.setattr("platform.machine", lambda: machine)
        patch.setattr("platform.mac_ver", lambda: (detail, (), machine))
        patch.setattr("platform.libc_ver", lambda: ("glibc", detail))
        patch.setattr("sysconfig.get_platform", lambda: detail)
        patch.setattr("sys.platform", system)
        said = computer.without_tensorflow()
    assert said == "" if has_wheel else "Modules 1 and 2 work here" in said


def test_a_path_too_long_for_windows_is_refused(monkeypatch):
    computer.require_short_path(Path("x" * 100))
    monkeypatch.setattr(computer, "_allows_long_paths", lambda: False)
    computer.require_short_path(Path("x" * 99))
    with pytest.raises(InstallError, match="100 characters long.*room for 99"):
        computer.require_short_path(Path("x" * 100))


def test_a_disk_that_is_too_full_is_refused(tmp_path):
    with pytest.raises(InstallError, match="Make room"):
        computer.require_room(tmp_path, 1e18)


def test_uv_is_given_what_pip_would_go_by(tmp_path):
    listing = f""":env:.default-timeout='7.5'
download.index-url='http://downloads.invalid'
global.cert='/school.pem'
global.extra-index-url='\\nhttp://one.invalid\\nhttp://two.invalid'
global.find-links='{tmp_path.as_posix()} /no/such/folder'
global.index-url='http://general.invalid'
global.proxy='http://name:a=b@proxy.invalid:3128'
global.timeout='60'
global.trusted-host='one.invalid'
install.index-url='http://school.invalid'"""
    variables = variables_for(pip_settings(listing), {"https_proxy": "http://other.invalid"})
    assert variables["UV_INDEX_URL"] == "http://school.invalid"
    assert variables["UV_EXTRA_INDEX_URL"] == "http://one.invalid http://two.invalid"
    assert variables["UV_FIND_LINKS"] == tmp_path.as_posix()
    assert variables["UV_INSECURE_HOST"] == "one.invalid"
    assert variables["UV_HTTP_TIMEOUT"] == "8"
    assert variables["SSL_CERT_FILE"] == "/school.pem"
    assert variables["https_proxy"] == "http://name:a=b@proxy.invalid:3128"
    own = {"UV_INDEX_URL": "http://own.invalid", "HTTPS_PROXY": "http://other.invalid"}
    assert variables_for({"index-url": "http://school.invalid"}, own).items() >= own.items()


@pytest.mark.parametrize("name", ["run.py", "course/installing/uv_tool.py"])
def test_an_old_python_can_read_what_finds_a_newer_one(name):
    assert ast.parse((ROOT / name).read_bytes(), feature_version=(3, 6))
