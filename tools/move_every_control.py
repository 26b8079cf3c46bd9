"""The last cell that try_hosted.py gives each notebook. It fails if any lab reports an error."""

from course.labs.kit.panel import open_panels

moves = 0
for name, panel in open_panels.items():
    for control in panel.controls.values():
        if hasattr(control, "options"):
            control.index = (control.index + 1) % len(control.options)
        elif isinstance(control.value, bool):
            control.value = not control.value
        elif hasattr(control, "min"):
            control.value = control.min
        else:
            continue
        panel.wait()
        moves += 1
        assert panel.picture and not panel.error, f"{name}: {panel.error}"
print(f"{moves} controls moved in {len(open_panels)} labs")
