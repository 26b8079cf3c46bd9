"""The pages that people read: feedback, the class report, and Formgrader's view of a notebook."""

import sys
from pathlib import Path
from typing import Any

from traitlets.config import Config

TEMPLATES = Path(__file__).parent / "templates"


def configure_pages(c: Config) -> None:
    """Make Formgrader show a submission on our page in place of its own."""
    c.HTMLExporter.template_name = "course-formgrade"
    c.HTMLExporter.extra_template_basedirs = [str(TEMPLATES)]
    c.HTMLExporter.filters = {"marking_page": "course.grading.pages.marking.marking_page"}
    _update_running_formgrader(c)


def _update_running_formgrader(c: Config) -> None:
    """Formgrader builds its exporter once, so "local" mode would keep the one that runs scripts."""
    module: Any = sys.modules.get("jupyter_server.serverapp")
    if not module or not module.ServerApp.initialized():
        return
    settings = getattr(getattr(module.ServerApp.instance(), "web_app", None), "settings", {})
    exporter = settings.get("nbgrader_exporter")
    if exporter and exporter.template_name != c.HTMLExporter.template_name:
        settings["nbgrader_exporter"] = type(exporter)(config=Config(HTMLExporter=c.HTMLExporter))
