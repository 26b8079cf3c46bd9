"""The one template environment. It escapes every value unless a filter here has made it safe."""

from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from course import markup
from course.checking.card import card_html
from course.grading.pages import TEMPLATES, inert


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
_ENVIRONMENT.globals["code_style"] = inert.CODE_STYLE
_ENVIRONMENT.filters.update(
    card=lambda result: Markup(card_html(result)),
    code=inert.code,
    markdown=inert.markdown,
    message=lambda text: Markup(markup.to_html(text)),
    output=inert.output,
    plain=inert.plain,
    points=points,
)


def render(template: str, **values: Any) -> str:
    # JSON lets a notebook hold half of a surrogate pair, which no file or response can.
    return _ENVIRONMENT.get_template(template).render(values).encode(errors="replace").decode()
