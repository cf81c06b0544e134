"""A visitor without a browser, who sends a live session what the page sends."""

import asyncio
import json
import re
import time
from collections.abc import Iterable
from typing import Any
from urllib.parse import urljoin

from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import WebSocketClientConnection, websocket_connect

PATIENCE = 120


async def fetch(url: str, *, unpack: bool = False) -> bytes:
    request = HTTPRequest(url, headers={"Accept-Encoding": "gzip"}, decompress_response=unpack)
    request.connect_timeout = request.request_timeout = PATIENCE
    return (await AsyncHTTPClient(max_clients=1000).fetch(request)).body


class Visitor:
    _socket: WebSocketClientConnection

    async def arrive(self, url: str) -> float:
        """The seconds taken to fetch the page and its scripts, open the websocket and pull the document."""
        start = time.perf_counter()
        page = (await fetch(url, unpack=True)).decode()
        for script in re.findall(r'src="(static/[^"]+)"', page):
            await fetch(urljoin(url, script))
        [token] = re.findall(r'"token":\s*"([^"]+)"', page)
        request = HTTPRequest(f"ws{url.removeprefix('http')}ws")
        request.connect_timeout = request.request_timeout = PATIENCE
        self._socket = await websocket_connect(request, subprotocols=["bokeh", token], compression_options={})
        await self._receive("ACK")
        await self._send("PULL-DOC-REQ", {})
        [root] = (await self._receive("PULL-DOC-REPLY"))["doc"]["roots"]
        self._model = {"id": root["id"]}
        return time.perf_counter() - start

    async def want(self, keys: Iterable[str]) -> float:
        """The seconds taken to get these pieces. Like the page, it asks again for those not yet sent."""
        start, missing = time.perf_counter(), list(keys)
        while missing:
            values = _map(model=self._model, data=_map(want=missing, ask="benchmark"))
            event = {"type": "event", "name": "data_event", "values": values}
            sent = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
            await self._send("PATCH-DOC", {"events": [sent]})
            [reply] = (await self._receive("PATCH-DOC"))["events"]
            data = dict(reply["msg_data"]["values"]["entries"])["data"]
            pieces = json.loads(dict(data["entries"])["answer"])
            if not pieces.get(missing[0]):
                raise RuntimeError(f"the server did not give {missing[0]}")
            missing = [key for key in missing if key not in pieces]
        return time.perf_counter() - start

    def leave(self) -> None:
        self._socket.close()

    # In Bokeh's protocol a message is three texts: header, metadata and content.
    async def _send(self, kind: str, content: Any) -> None:
        for part in ({"msgid": "benchmark", "msgtype": kind}, {}, content):
            await self._socket.write_message(json.dumps(part))

    async def _receive(self, kind: str) -> Any:
        while True:
            header, _, content = [await self._read() for _ in range(3)]
            if header["msgtype"] == kind:
                return content
            if header["msgtype"] == "ERROR":
                raise RuntimeError(content["text"])

    async def _read(self) -> Any:
        text = await asyncio.wait_for(self._socket.read_message(), PATIENCE)
        if text is None:
            raise ConnectionError("the server closed the websocket")
        return json.loads(text)


def _map(**entries: Any) -> dict[str, Any]:
    return {"type": "map", "entries": list(entries.items())}
