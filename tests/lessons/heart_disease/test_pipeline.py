"""Module 5's bundle and its downloads."""

import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from course.assignments import find_assignment
from course.authoring.solutions import run_code
from course.data import heart
from course.errors import CourseError
from course.training.sweeps import Refitter
from tests.notebooks import ROOT, code_cells, grade_id, is_check

SITES = ROOT.parent / "shared/data/outside/heart-sites"
CELLS = code_cells(find_assignment("5"))


@pytest.fixture(scope="module")
def solution():
    namespace = {}
    for cell in CELLS:
        if grade_id(cell) and not is_check(cell):
            run_code(cell.source, namespace)
    return namespace


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    """Serve a folder on this machine in place of UCI."""
    servers = []

    def serve(folder):
        handler = partial(SimpleHTTPRequestHandler, directory=folder)
        servers.append(server := HTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setattr(heart, "UCI_URL", f"http://127.0.0.1:{server.server_port}")

    monkeypatch.setenv("COURSE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


def test_bundle_gives_the_same_probabilities_in_a_new_process(solution, tmp_path):
    fitted, x, *_ = solution["prepare"](*solution["split_rows"](heart.heart(), 0))
    model = solution["build_model"](x.shape[1])
    record = solution["make_record"](solution["FEATURES"], fitted, 0.3, heart.HEART_FILE, 0)
    solution["save_bundle"](tmp_path, record, fitted, model)
    patients = (
        heart.cleveland().head(3).assign(chol=[200, np.nan, 250], thal=["new", "fixed", None])
    )
    patients.to_csv(tmp_path / "patients.csv", index=False)
    (answer,) = [cell.source for cell in CELLS if grade_id(cell) == "model-bundle-answer"]
    script = (
        f"import joblib, keras, pandas, pathlib\n{answer}\n"
        "print(*predict_from_bundle(pathlib.Path(), pandas.read_csv('patients.csv'))[0])"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    expected = np.ravel(model(fitted.transform(patients)))
    assert list(map(float, printed.split())) == pytest.approx(expected, abs=1e-6)


def test_the_lessons_figures_for_all_303_rows(solution):
    from sklearn.linear_model import LogisticRegression

    train, _, test = parts = solution["split_rows"](heart.heart(), 42)
    _, x, _, x_test = solution["prepare"](*parts)
    assert list(map(len, parts)) == [181, 61, 61]
    assert round(1 - test.target.mean(), 3) == 0.721
    assert round(LogisticRegression().fit(x, train.target).score(x_test, test.target), 3) == 0.803


def test_hospital_section_shows_what_the_lesson_says(solution, publisher, monkeypatch):
    if not SITES.is_dir():
        pytest.skip("the three hospitals' files are not on this machine")
    publisher(SITES)
    monkeypatch.setattr("course.student.checks.passed", lambda *_: True)
    load, score = (next(c.source for c in CELLS if w in c.source) for w in ("DOWNLOAD", "abroad"))
    namespace = solution | {"DATA": [], "Refitter": Refitter}
    run_code(load, namespace)
    assert not namespace["sites"] and not heart.hospitals_are_cached()
    heart.fetch_hospitals()
    run_code(f"{load}\n{score}", namespace)
    assert [len(site) for site in namespace["sites"].values()] == [294, 123, 200]
    for name in ("Switzerland", "Long Beach"):
        site = namespace["abroad"][name]
        assert site["ca missing"] > 0.9 and site["roc_auc"] > 0.6
        assert site["prevalence"] > site["accuracy"]
        assert site["mean probability"] < site["prevalence"] - 0.08


def test_a_changed_download_is_refused(publisher, tmp_path):
    (tmp_path / "processed.hungarian.data").write_text("1,2,3", encoding="utf-8")
    publisher(tmp_path)
    with pytest.raises(CourseError, match="checksum"):
        heart.fetch_hospitals()
    assert not heart.hospitals_are_cached()
