"""All that this package knows of Bokeh's and Panel's unpublished names. A test checks that they exist."""

import gc
from typing import Any, ClassVar

from bokeh.server.tornado import BokehTornado
from bokeh.server.views.auth_request_handler import AuthRequestHandler
from panel.custom import JSComponent
from tornado.web import RequestHandler, authenticated


class MessagingComponent(JSComponent):
    """A component that exchanges messages with each page that shows it."""

    script: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls._esm = cls.script
        super().__init_subclass__()

    def receive(self, message: Any) -> None:
        raise NotImplementedError

    def send(self, message: Any) -> None:
        self._send_msg(message)

    def page_count(self) -> int:
        return len(self._models)

    def _handle_msg(self, data: Any) -> None:
        self.receive(data)


def server_of(server_context: Any) -> tuple[BokehTornado, str]:
    """The Tornado application behind `panel serve`, which no hook is given, and this app's path on it."""
    context = server_context.application_context
    servers = (each for each in gc.get_objects() if issubclass(type(each), BokehTornado))
    server = next(each for each in servers if context in each.applications.values())
    return server, f"{server.prefix}{context.url}".rstrip("/")


def behind_login(handler: type[RequestHandler]) -> type[RequestHandler]:
    """The handler, guarded by whatever login `panel serve` was given."""

    class Guarded(AuthRequestHandler, handler):  # type: ignore[misc, valid-type]
        async def prepare(self) -> None:
            await super().prepare()  # type: ignore[no-untyped-call]
            authenticated(lambda _: None)(self)

    return Guarded
