"""The web server: live sessions at /, the file host at /embed/VIEW, and /healthz."""

import asyncio
import gzip
import hashlib
import signal
from collections.abc import Awaitable, Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

from bokeh.application.handlers.function import FunctionHandler
from bokeh.server.tornado import BokehTornado
from bokeh.settings import settings
from bokeh.util.token import generate_session_id
from panel.io.application import Application
from panel.io.resources import DIST_DIR
from panel.io.server import get_server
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

    def initialize(self, folder: Path) -> None:
        self._folder = folder

    async def get(self, name: str) -> None:
        path = (self._folder / name).resolve()
        if not path.is_file():
            raise HTTPError(404)
        versioned = f"max-age={StaticFileHandler.CACHE_MAX_AGE}" if self.get_argument("v", "") else "no-cache"
        self.send(await _script(str(path)), "text/javascript", versioned)


class _Health(RequestHandler):
    """Builds what a visitor gets, because a broken Panel app still answers 200 with a blank page."""

    async def get(self) -> None:
        context = cast(BokehTornado, self.application).applications["/"]
        session = await context.create_session_if_needed(generate_session_id())
        session.request_expiration()
        if not session.document.roots:
            raise HTTPError(500)
        await _embed(VIEWS[0])
        self.write("ok")


async def serve(port: int, address: str, announce: Callable[[int], None]) -> None:
    """Runs until SIGINT or SIGTERM."""
    script = r"((?:[\w-]+/)*[\w.-]+\.js)"
    routes: list[Any] = [
        (rf"/embed/({'|'.join([*VIEWS, file_host.ALL])})", _Embed),
        (r"/healthz", _Health),
        (rf"/static/js/{script}", _Script, {"folder": settings.bokehjs_path() / "js"}),
        (rf"/static/extensions/panel/{script}", _Script, {"folder": DIST_DIR}),
    ]
    server = get_server(
        {"/": Application(FunctionHandler(fill))},
        port=port,
        address=address,
        location=False,
        extra_patterns=routes,
        websocket_compression_level=1,
        websocket_compression_mem_level=4,
    )
    server.start()
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    await _embed(VIEWS[0])
    announce(server.port or port)
    await stop.wait()
