"""A TCP relay on loopback. Below HTTP, its delay and its count apply to websockets and compression alike."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Thread

from .servers import HOST, Server


class Proxy:
    def __init__(self, server: Server, round_trip: float) -> None:
        self._server, self._one_way = server, round_trip / 2
        self.url = ""
        self.bytes = 0

    @contextmanager
    def running(self) -> Iterator["Proxy"]:
        """In a thread of its own, since Playwright's calls block this one."""
        loop, stop = asyncio.new_event_loop(), asyncio.Event()
        listener = socket.create_server((HOST, 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or small messages wait 40 ms more
        self.url = self._server._replace(port=listener.getsockname()[1]).url

        def relay() -> None:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                server = runner.run(asyncio.start_server(self._connect, sock=listener))
                runner.run(stop.wait())
                server.close()

        thread = Thread(target=relay)
        thread.start()
        try:
            yield self
        finally:
            loop.call_soon_threadsafe(stop.set)
            thread.join()

    async def _connect(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.CancelledError):
            server_reader, server_writer = await asyncio.open_connection(HOST, self._server.port)
            await asyncio.gather(self._pass(reader, server_writer), self._pass(server_reader, writer))

    async def _pass(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        later = asyncio.get_running_loop().call_later

        def deliver(chunk: bytes) -> None:
            if not writer.is_closing():
                writer.write(chunk)

        with suppress(ConnectionError):
            while chunk := await reader.read(1 << 20):
                self.bytes += len(chunk)
                later(self._one_way, deliver, chunk)
        later(self._one_way, writer.close)
