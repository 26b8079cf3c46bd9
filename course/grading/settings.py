"""The `c.Grading` settings in nbgrader_config.py."""

from dataclasses import replace

from nbgrader.coursedir import CourseDirectory
from traitlets import Bool, Float, Int
from traitlets.config import Configurable

from course.execution.job import Limits, Setting
from course.execution.template import Template


class Grading(Configurable):
    """Set these as in `c.Grading.cell_seconds = 60`."""

    enabled = Bool(False, help="Whether nbgrader's own commands use the engine.").tag(config=True)
    cell_seconds = Float(None, allow_none=True, min=0.1).tag(config=True)
    total_seconds = Float(None, allow_none=True, min=0.1).tag(config=True)
    memory_mb = Int(None, allow_none=True, min=100).tag(config=True)
    disk_mb = Int(None, allow_none=True, min=32).tag(config=True)
    processes = Int(None, allow_none=True, min=1).tag(config=True)


def limits_for(coursedir: CourseDirectory, template: Template) -> Limits:
    grading = Grading(config=coursedir.config)
    chosen = {name: getattr(grading, name) for name in Limits.__dataclass_fields__}
    return replace(Limits.suiting(template.assignment), **{k: v for k, v in chosen.items() if v})


def setting_for(coursedir: CourseDirectory, template: Template) -> Setting:
    return template.setting(limits_for(coursedir, template), private=(coursedir.root,))
