"""A whole class arriving in the same instant: failures, times, and the server's memory."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from statistics import median

from bokeh.server.tornado import DEFAULT_CHECK_UNUSED_MS, DEFAULT_UNUSED_LIFETIME_MS

from app.pieces import keys
from app.state import State

from ..servers import PRODUCT, Server, serving
from ..table import Row, amount, at_most
from ..visitor import Visitor, fetch

VISITORS = 300
# Until Bokeh has dropped the sessions, and the server has then handed their memory back.
EXPIRY_SECONDS = (DEFAULT_UNUSED_LIFETIME_MS + DEFAULT_CHECK_UNUSED_MS) / 1000 + 15


def measure() -> Iterator[Row]:
    with serving(PRODUCT) as server:
        yield from asyncio.run(_waves(server))


async def _waves(server: Server) -> list[Row]:
    pieces = list(keys("snr", State(), every=True))
    opening = set(keys("snr", State(), every=False))
    present: list[Visitor] = []

    async def embedded() -> None:
        await fetch(f"{server.url}embed/snr")

    async def live() -> None:
        visitor = Visitor()
        await visitor.arrive(server.url)
        present.append(visitor)
        await visitor.want(key for key in pieces if key not in opening)

    def all_leave() -> None:
        while present:
            present.pop().leave()

    await embedded()  # what is made once for everyone is no visitor's memory
    await live()
    embed_rows, _ = await _wave("on /embed/snr", embedded, server)
    empty = server.megabytes()
    first_rows, first = await _wave("on live sessions", live, server)
    all_leave()
    await asyncio.sleep(EXPIRY_SECONDS)
    left = server.megabytes()
    [second_row, _], second = await _wave("on live sessions, second wave", live, server)
    all_leave()
    course = f"empty {empty:.0f}, first wave {first:.0f}, all gone {left:.0f}, second wave {second:.0f} MB"
    held = at_most("memory still held after they leave", left - empty, "MB", (first - empty) / 4, course)
    return [*embed_rows, *first_rows, second_row, held]


async def _wave(place: str, visit: Callable[[], Awaitable[None]], server: Server) -> tuple[list[Row], float]:
    """Its rows, and the most megabytes that the server held."""

    async def timed() -> float:
        await visit()
        return time.perf_counter() - start

    start, memory = time.perf_counter(), [server.megabytes()]
    everyone = asyncio.gather(*(timed() for _ in range(VISITORS)), return_exceptions=True)
    while not everyone.done():
        await asyncio.wait([everyone], timeout=0.05)
        memory.append(server.megabytes())
    times = [outcome for outcome in everyone.result() if isinstance(outcome, float)]
    errors = [outcome for outcome in everyone.result() if isinstance(outcome, BaseException)]
    if not times:
        raise errors[0]
    outcome = f"{len(errors)} failed; median {median(times):.2f} s, last {max(times):.2f} s"
    cause = repr(errors[0]) if errors else ""
    return [
        Row(f"{VISITORS} visitors at once {place}", outcome, cause, target="none fails", met=not errors),
        Row(f"peak memory per visitor {place}", amount(1000 * (max(memory) - memory[0]) / VISITORS, "kB")),
    ], max(memory)
