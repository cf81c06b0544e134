"""The web server: live sessions at /, the file host at /embed/VIEW, and /healthz."""

import asyncio
import ctypes
import gzip
import hashlib
import logging
import platform
from collections.abc import Awaitable, Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

from bokeh.application.handlers.function import FunctionHandler
from bokeh.server.tornado import BokehTornado
from bokeh.settings import settings
from bokeh.util.token import generate_session_id
from panel.io.application import Application
from panel.io.resources import DIST_DIR, Resources
from panel.io.server import get_server, server_html_page_for_session
from tornado.ioloop import PeriodicCallback
from tornado.web import HTTPError, RequestHandler, StaticFileHandler

from . import file_host
from .live_page import fill
from .pieces import piece
from .state import State
from .views import VIEWS
from .worker import compute


class _Packed(NamedTuple):
    """A response that is compressed once and then sent as it is."""

    plain: bytes
    gzipped: bytes
    digest: str


def _pack(content: bytes) -> _Packed:
    return _Packed(content, gzip.compress(content, 6, mtime=0), hashlib.sha256(content).hexdigest()[:32])


class _PackedHandler(RequestHandler):
    def send(self, packed: _Packed, content_type: str, cache_control: str) -> None:
        zipped = "gzip" in self.request.headers.get("Accept-Encoding", "")
        self.set_header("Etag", f'"{packed.digest}{"-gzip" * zipped}"')
        self.set_header("Vary", "Accept-Encoding")
        self.set_header("Cache-Control", cache_control)
        if self.check_etag_header():
            self.set_status(304)
            return
        self.set_header("Content-Type", f"{content_type}; charset=utf-8")
        if zipped:
            self.set_header("Content-Encoding", "gzip")
        self.write(packed.gzipped if zipped else packed.plain)


def _once(build: Callable[[str], Awaitable[_Packed]]) -> Callable[[str], Awaitable[_Packed]]:
    """All who ask, also while it is being built, get the result of one build."""
    return cache(lambda name: asyncio.ensure_future(build(name)))


@_once
async def _embed(choice: str) -> _Packed:
    views, state = file_host.views_of(choice), State()
    for key in file_host.all_keys(views, state):
        await compute(piece, key, state)  # one at a time, so that live visitors get their turns
    return await asyncio.to_thread(lambda: _pack(file_host.page(views, state).encode()))


@_once
async def _script(path: str) -> _Packed:
    return await asyncio.to_thread(lambda: _pack(Path(path).read_bytes()))


class _Embed(_PackedHandler):
    async def get(self, choice: str) -> None:
        self.send(await _embed(choice), "text/html", "no-cache")

    head = get


class _Script(_PackedHandler):
    """Bokeh's and Panel's scripts, which their own handlers send uncompressed."""

    def initialize(self, paths: dict[str, Path]) -> None:
        self._paths = paths

    async def get(self, name: str) -> None:
        if name not in self._paths:
            raise HTTPError(404)
        versioned = f"max-age={StaticFileHandler.CACHE_MAX_AGE}" if self.get_argument("v", "") else "no-cache"
        self.send(await _script(str(self._paths[name])), "text/javascript", versioned)

    head = get


def _scripts_in(folder: Path) -> dict[str, Any]:
    return {"paths": {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.js")}}


class _Health(RequestHandler):
    """Builds what a visitor gets, because a server that answers may still have no widget to show."""

    async def get(self) -> None:
        application = cast(BokehTornado, self.application)
        session = await application.applications["/"].create_session_if_needed(generate_session_id())
        session.request_expiration()
        if not session.document.roots:
            raise HTTPError(500, "the page is empty")
        resources = Resources.from_bokeh(application.resources())
        server_html_page_for_session(session, resources, "", template=session.document.template)
        await warm_up()
        self.set_header("Cache-Control", "no-store")
        self.write("ok")

    head = get


def _return_memory() -> None:
    """glibc keeps what closed sessions have freed until it is told to hand it back."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


async def warm_up() -> None:
    """Builds the opening view, so that the first visitor does not wait for it."""
    await _embed(VIEWS[0])


def listen(port: int, address: str) -> int:
    """Starts serving on the running loop, and returns the port."""
    logging.getLogger("tornado.access").setLevel(logging.ERROR)  # a crawler's 404 is no news
    applications: Any = {"/": Application(FunctionHandler(fill))}
    server = get_server(
        applications,
        port=port,
        address=address,
        location=False,
        websocket_compression_level=1,
        websocket_compression_mem_level=4,
    )
    routes: list[Any] = [
        (rf"/embed/({'|'.join([*VIEWS, file_host.ALL])})", _Embed),
        (r"/healthz", _Health),
        (r"/static/js/(.+\.js)", _Script, _scripts_in(settings.bokehjs_path() / "js")),
        (r"/static/extensions/panel/(.+\.js)", _Script, _scripts_in(DIST_DIR)),
    ]
    # As `extra_patterns` these would come after Bokeh's own route for /static/, and never be reached.
    server._tornado.add_handlers(".*", routes)
    server.start()
    PeriodicCallback(_return_memory, 10_000).start()
    return server.port or port
