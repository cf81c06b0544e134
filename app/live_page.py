"""The page around a live session."""

from typing import Any

from bokeh.document import Document
from panel.io.resources import parse_template

from .assets import LANGUAGES, catalogue, read
from .explorer import Explorer

_TEMPLATE = parse_template(read("live.html"))


def fill(document: Document) -> None:
    document.template = _TEMPLATE
    # A reconnect would replace the working widget with a new session's; the page has its own notice instead.
    document.config.update(reconnect_session=False, notify_connection_status=False, notifications=None)
    document.on_event("document_ready", lambda _: _answer_without_delay(document))
    title = catalogue(LANGUAGES[0])["common"]["title"]
    # The page reads its own address, which Panel's Location would fill with history and choke on.
    Explorer(whole_page=True).__panel__().server_doc(document, title=title, location=False)


def _answer_without_delay(document: Document) -> None:
    """Bokeh sends a message as three frames, and Nagle's algorithm would hold the last two for 40 ms."""
    context: Any = document.session_context
    for connection in context.session._subscribed_connections:
        connection._socket.set_nodelay(True)
