"""The one template environment. It escapes every value unless a filter here has made it safe."""

from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from course.checking.card import card_html
from course.grading.pages import TEMPLATES, sanitise
from course.support import markup
from course.support.text import storable


def points(value: float | None) -> str:
    """A mark as people write it: 3, 2.5, or nothing at all."""
    return "" if value is None else f"{round(value, 2):g}"


_ENVIRONMENT = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.globals["code_style"] = sanitise.CODE_STYLE
_ENVIRONMENT.filters.update(
    card=lambda result: Markup(card_html(result)),
    code=sanitise.code,
    markdown=sanitise.markdown,
    message=lambda text: Markup(markup.to_html(text)),
    output=sanitise.output,
    plain=sanitise.plain,
    points=points,
)


def render(template: str, **values: Any) -> str:
    return storable(_ENVIRONMENT.get_template(template).render(values))
