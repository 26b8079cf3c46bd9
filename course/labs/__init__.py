"""Interactive labs, one to a file. `learning_rate.py` is opened by `lab("learning-rate")`."""

import pkgutil
from importlib import import_module
from typing import TYPE_CHECKING, Any

from course.errors import CourseError

if TYPE_CHECKING:
    from course.labs.kit import Lab


def lab_names() -> list[str]:
    modules = pkgutil.iter_modules(__path__)
    return sorted(module.name.replace("_", "-") for module in modules if not module.ispkg)


def lab_class(name: str) -> "type[Lab[Any]]":
    if name not in lab_names():
        raise CourseError(
            f"There is no lab called {name!r}. Choose from: {', '.join(lab_names())}."
        )
    found: type[Lab[Any]] = import_module(f"{__name__}.{name.replace('-', '_')}").LAB
    return found


def lab(name: str, **inputs: Any) -> None:
    """Open a lab. `inputs` hand it anything of the notebook's that it works on."""
    from course.labs.kit.panel import open_panel

    open_panel(name, lab_class(name)(**inputs))
