"""The home page's addresses, behind Jupyter's own login and its XSRF check."""

import asyncio
import atexit
import inspect
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado import web

from course.errors import CourseError

if TYPE_CHECKING:
    from course.student.home.desk import Desk

PAGES = ("home", "hand-in", "manage", "practice", "recall")
ACTIONS = (
    *("answer", "compare", "rate", "review"),
    *("check", "check-again", "stop-check", "submit", "fetch-feedback"),
    *("update", "reset", "take", "download"),
    *("dismiss-news", "retry-install", "set-progress-aside"),
)
"""Each of these is a method of `Desk`. Only an action changes anything, and it must be posted."""

# Off the event loop, which carries the kernels' messages, and one at a time, so that two clicks
# cannot start two jobs.
_worker = ThreadPoolExecutor(1, "course-home")


@cache
def _desk_for(folder: Path) -> "Desk":
    from course.student.home.desk import (
        Desk,
    )  # It loads the lessons, which must not delay start-up.

    atexit.register((desk := Desk(folder)).close)
    return desk


def _respond(folder: Path, name: str, given: dict[str, Any]) -> tuple[int, str]:
    desk = _desk_for(folder)
    method = getattr(desk, name.replace("-", "_"))
    signature = inspect.signature(method)
    try:
        call = signature.bind(**{key: given[key] for key in signature.parameters if key in given})
    except TypeError as error:
        return 400, desk.trouble(f"The request is incomplete: {error}.")
    try:
        return 200, method(**call.arguments)
    except (CourseError, OSError) as error:
        return 400, desk.trouble(str(error))


class _Handler(JupyterHandler):
    auth_resource = "contents"

    async def respond(self, name: str) -> None:
        given: dict[str, Any] = {key: self.get_argument(key) for key in self.request.arguments}
        given.pop("upload", None)
        for upload in self.request.files.get("upload", ()):
            given |= {"upload": upload.body, "upload_name": upload.filename}
        folder = Path(self.serverapp.root_dir if self.serverapp else "")
        loop = asyncio.get_running_loop()
        status, page = await loop.run_in_executor(_worker, _respond, folder, name, given)
        self.set_status(status)
        self.set_header("Cache-Control", "no-store")
        self.finish(page.encode(errors="replace"))


class PageHandler(_Handler):
    @web.authenticated
    @authorized
    async def get(self, name: str) -> None:
        await self.respond(name)


class ActionHandler(_Handler):
    @web.authenticated
    @authorized
    async def post(self, name: str) -> None:
        await self.respond(name)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    root, lab = (url_path_join(server.base_url, name) for name in ("course", "lab"))
    routes: list[Any] = [
        (f"{root}/?", web.RedirectHandler, {"url": lab, "permanent": False}),
        (f"{root}/({'|'.join(PAGES)})", PageHandler),
        (f"{root}/({'|'.join(ACTIONS)})", ActionHandler),
    ]
    server.web_app.add_handlers(".*$", routes)
    # While the browser loads JupyterLab.
    _worker.submit(_respond, Path(server.root_dir), "home", {})
