"""The manual against the product: its links and its commands."""

import argparse
import re
import shlex
import tomllib

import pytest

from course.cli import _parser
from tests.notebooks import ROOT

PAGES = [
    *(ROOT / name for name in ("README.md", "CHANGELOG.md", "course/publishing/student_readme.md")),
    *sorted((ROOT / "docs").glob("*.md")),
]
TEXTS = {page: page.read_text(encoding="utf-8") for page in PAGES}
MANUAL = "\n".join(text for page, text in TEXTS.items() if page.name != "CHANGELOG.md")
BLOCK = re.compile(r"(?s)```(\w*)\n(.*?)```")


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.+)", BLOCK.sub("", TEXTS[page]))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def commands():
    (chooser,) = (a for a in _parser()._actions if isinstance(a, argparse._SubParsersAction))
    return chooser.choices


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https:)([^)"]+)', BLOCK.sub("", TEXTS[page])):
        name, _, anchor = link.partition("#")
        target = (page.parent / name).resolve() if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_in(target), link


def test_the_readme_leads_to_every_page():
    assert [
        p for p in PAGES[1:] if f"({p.relative_to(ROOT).as_posix()}" not in TEXTS[PAGES[0]]
    ] == []


def test_every_command_and_option_is_in_the_manual():
    for name, command in commands().items():
        assert f"course {name}" in MANUAL
        for option in command._option_string_actions.keys() - {"-h", "--help"}:
            assert re.search(rf"{option}\b", MANUAL), f"course {name} {option}"


def test_every_command_that_is_shown_with_options_is_accepted():
    shown = re.findall(r"(?m)(?:^|`)course ([a-z][^`#\n]* --[^`#\n]*)", MANUAL)
    assert len(shown) > 15
    for line in shown:
        _parser().parse_args(shlex.split(line.replace("SITE", "canvas")))


def test_the_changelog_begins_with_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert re.search(r"(?m)^## (.+)", TEXTS[ROOT / "CHANGELOG.md"])[1] in (version, "Unreleased")
