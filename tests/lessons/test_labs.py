"""What holds for every lab."""

import math
import threading

import ipywidgets as widgets
import pytest

from course.catalogue import find_lab, lessons_of
from course.labs.kit import log_slider, slider
from course.labs.kit import panel as panel_module
from course.labs.kit.panel import Panel
from tests.lessons.sentences import choices
from tests.notebooks import ASSIGNMENTS, working_on

# Of rows of controls and the picture. A browser test shows that the playground, this tall, fits.
TALLEST = 3 * 30 + 320
LABS = {name: each for each in ASSIGNMENTS for name in lessons_of(each)[0].labs}


@pytest.fixture
def beside_its_notebook(name):
    with working_on(LABS[name]):
        yield


def extremes(control):
    values = choices(control)
    return values if isinstance(control, widgets.Dropdown) else [values[0], values[-1]]


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@pytest.mark.parametrize("name", LABS)
def test_controls_work_at_their_extremes(name, beside_its_notebook):
    panel = Panel(find_lab(name)(), {})
    assert not panel.error
    lab = panel.lab
    places = len(panel.controls) + bool(lab.own_function) + lab.keeps_runs + lab.trains
    assert 30 * math.ceil(places / 3) + round(100 * lab.size[1]) <= TALLEST

    def move(settings):
        for key, value in settings.items():
            panel.controls[key].value = value
        panel.wait()
        assert not panel.error, settings
        return panel.picture

    for key, control in panel.controls.items():
        assert control.description, f"{key} has no label"
        start, pictures, sentences = control.value, set(), set()
        for value in extremes(control):
            panel._forget()
            panel._run = None
            pictures.add(move({key: value}))
            sentences.add(panel.alt)
        if (name, key) != ("diagnose", "diagnosis"):
            assert len(pictures) > 1, f"{key} does not change the picture"
        if lab.keeps_runs:
            assert len(sentences) > 1, f"earlier runs that differ in {key} cannot be told apart"
        control.value = start
    for end in (0, -1):
        move({key: extremes(control)[end] for key, control in panel.controls.items()})


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        *[("0.15", 0.15), ("0.137", 0.137), (" 0,15 ", 0.15), ("1e-2", 0.01)],
        *[("50", 2), ("\u22121", 0.001), ("inf", 2)],
        *[("", 0.35), ("fast", 0.35), ("nan", 0.35)],
    ],
)
def test_a_typed_number_is_used_as_typed_and_the_box_shows_what_is_used(typed, value):
    rate = log_slider("Rate", 0.001, 2, 0.35)
    rate.box.value = typed
    assert rate.value == float(rate.box.value) == value


def test_every_notch_is_the_number_shown():
    for control in (log_slider("Rate", 0.0001, 2, 0.01), slider("Bias", -2.0, 0.5, 0.0, 0.1)):
        values = []
        for notch in range(control.handle.max + 1):
            control.handle.value = notch
            assert control.value == float(control.box.value) and len(control.box.value) <= 7
            values.append(control.value)
        assert values == sorted(set(values))
    assert values == [tenths / 10 for tenths in range(-20, 6)]


def test_earlier_lines_are_three_other_runs_newest_first(monkeypatch):
    monkeypatch.setattr(panel_module, "SECONDS_TO_KEEP", 0)
    panel = Panel(find_lab("learning-rate")(), {})
    for rate in (0.1, 0.2, 0.3, 0.2, 0.3, 0.2):
        panel.controls["rate"].value = rate
    panel.refresh()
    earlier = panel.view.value.split("Earlier: Learning rate ")[1:]
    assert [line.split()[0] for line in earlier] == ["0.3", "0.1", "0.35"]


def test_the_bar_says_whether_a_run_is_training_stopped_or_finished():
    panel = Panel(find_lab("playground")(), {})
    assert panel._progress.description == "Finished"
    stages, started, stopped = panel.lab.stages, threading.Event(), threading.Event()
    panel._progress.observe(lambda _change: started.set(), "description")

    def held_back(**settings):
        stopped.wait(30)
        return stages(**settings)

    panel.lab.stages = held_back
    panel.refresh()
    started.wait(30)
    assert panel._progress.description == "Training"
    panel._stop.click()
    stopped.set()
    panel.wait()
    assert panel._progress.description == "Stopped" and "after 20 updates" in panel.alt


def not_written(*arguments):
    raise NotImplementedError


@pytest.mark.parametrize("name", ["neuron", "learning-rate"])
def test_a_lab_names_what_is_wrong_with_the_students_function(name):
    namespace = {}
    panel = Panel(find_lab(name)(), namespace)
    panel._use_own.value = True
    assert "run its cell" in panel.error
    for function, cause in (
        (not_written, "not written yet"),
        (lambda *arguments: None, "needs a `return`"),
        (lambda *arguments: 0.5, {"neuron": "for each row", "learning-rate": "returned 1"}[name]),
        (lambda *arguments: 1 / 0, "ZeroDivisionError"),
    ):
        namespace[panel.lab.own_function] = function
        panel.refresh()
        assert cause in panel.error and "CourseError" not in panel.error
    panel._use_own.value = False
    assert not panel.error
