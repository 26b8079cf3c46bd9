"""How lessons stand to the engine and to each other."""

import pkgutil
import subprocess
import sys
import tomllib

import pytest

from course.catalogue import built_in_lessons
from course.execution.python.names import imports_in
from tests.notebooks import ROOT

LESSONS = ROOT / "course" / "lessons"
MOVED = tomllib.loads((LESSONS / "moved_names.toml").read_text(encoding="utf-8"))

each_topic = pytest.mark.parametrize("topic", built_in_lessons())


def imports_of(path):
    return list(imports_in(path.read_text(encoding="utf-8")))


def loaded_by_a_look_up(topic):
    exercise = built_in_lessons()[topic].exercises[-1].id
    code = f"import sys, course.catalogue as c; c.find_exercise({exercise!r}); print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


@each_topic
def test_a_look_up_loads_one_lesson_which_preloads_whatever_its_checks_import_late(topic):
    """What a judge imports late, it imports again for every submission."""
    loaded = loaded_by_a_look_up(topic)
    assert not loaded & {"course.labs.kit", "ipywidgets", "matplotlib", "keras"}
    assert [each for each in built_in_lessons() if f"course.lessons.{each}" in loaded] == [topic]
    preload = built_in_lessons()[topic].preload
    packages = {name.partition(".")[0] for name in preload} - {"course"}
    ready = loaded | set(preload) | packages
    late = {
        name
        for path in (LESSONS / topic / "checks").glob("*.py")
        if f"course.lessons.{topic}.checks.{path.stem}" not in preload
        for name in imports_of(path)
        if not {name, name.rpartition(".")[0]} & ready
    }
    assert late == set()


@pytest.mark.parametrize(("old", "new"), MOVED.items())
def test_a_moved_name_imports_from_its_new_home_only(old, new):
    pkgutil.resolve_name(new)
    with pytest.raises((ImportError, AttributeError)):
        pkgutil.resolve_name(old)
