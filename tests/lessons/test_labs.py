"""What holds for every lab."""

import ipywidgets as widgets
import pytest

from course.catalogue import find_lab, lab_names
from course.labs.kit.panel import Panel


def extremes(control):
    if isinstance(control, widgets.FloatLogSlider):
        return [control.base**control.min, control.base**control.max]
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    if isinstance(control, widgets.Dropdown | widgets.SelectionSlider):
        values = [option[1] if isinstance(option, tuple) else option for option in control.options]
        return values if isinstance(control, widgets.Dropdown) else [values[0], values[-1]]
    return [control.min, control.max]


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@pytest.mark.parametrize("name", lab_names())
def test_controls_work_at_their_extremes(name):
    panel = Panel(find_lab(name)(), {})
    assert not panel.error

    def move(settings):
        for key, value in settings.items():
            panel.controls[key].value = value
        panel.wait()
        assert not panel.error, settings
        return panel.picture

    for key, control in panel.controls.items():
        assert control.description, f"{key} has no label"
        start, pictures = control.value, set()
        for value in extremes(control):
            panel._forget()
            panel._run = None
            pictures.add(move({key: value}))
        assert len(pictures) > 1, f"{key} does not change the picture"
        control.value = start
    for end in (0, -1):
        move({key: extremes(control)[end] for key, control in panel.controls.items()})
